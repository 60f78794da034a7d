"""Reads pip's requirements files."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import (
    NOT_FROM_INDEX,
    PASS_LOCAL_COPY,
    IndexOptions,
    PinFile,
    exact_pin,
)
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name

_COMMENT = re.compile(r"(^|\s)#.*")
_OPTION = re.compile(r"""(?:^|\s)(--[\w-]+|-\w)[=\s]*("[^"]*"|'[^']*'|[^\s-]\S*)?""")
_HASH = re.compile(r"--hash[=\s]+(\w+:[0-9a-fA-F]+)")
_NOT_A_NAME = re.compile(r"[/\\@]|^\.|\.(whl|zip|tgz|tar(\.\w+)?)(\[.*\])?\s*$")
_DIRECT_NAME = re.compile(r"^([\w.-]+)(?:\[.*\])?\s*@|#egg=([\w.-]+)|([\w.]+)-\d[^/]*\.whl")
_LONG_OPTIONS = (
    *("--requirement", "--editable", "--index-url", "--pypi-url", "--extra-index-url"),
    *("--find-links", "--no-index"),
)
_NOT_FETCHED = f"{NOT_FROM_INDEX} is not fetched. {PASS_LOCAL_COPY}"


def read(path: Path) -> PinFile:
    """Read the pins in a requirements file and in the files that it includes."""
    parser = _Parser()
    parser.add_file(path)
    # As in pip, an index option applies to the whole file, wherever it appears.
    pins = [replace(pin, index_options=parser.index_options) for pin in parser.found.pins]
    return replace(parser.found, pins=list(dict.fromkeys(pins)), index_options=parser.index_options)


@dataclass
class _Parser:
    found: PinFile = field(default_factory=PinFile)
    index_options: IndexOptions = field(default_factory=IndexOptions)
    seen: set[Path] = field(default_factory=set)

    def add_file(self, path: Path) -> None:
        self.seen.add(path.resolve())
        for number, line in _logical_lines(read_text(path)):
            place = f"{path}:{number}"
            if line.startswith("-"):
                for option, value in _OPTION.findall(line):
                    self._add_option(_expand_option(option), value.strip("\"'"), path.parent, place)
            else:
                self._add_requirement(line, path.parent, place)

    def _add_option(self, option: str, value: str, folder: Path, place: str) -> None:
        index_options = self.index_options
        if option in ("-r", "--requirement"):
            self._include(value, folder, place)
        elif option in ("-e", "--editable"):
            self._skip_direct(value, folder, place)
        elif option in ("-i", "--index-url", "--pypi-url"):
            self.index_options = replace(index_options, index=value)
        elif option == "--extra-index-url":
            self.index_options = replace(
                index_options, extra_indexes=(*index_options.extra_indexes, value)
            )
        elif option in ("-f", "--find-links"):
            # pip looks next to the file first, and then in the working folder.
            link = str(folder / value) if os.path.exists(folder / value) else value
            self.index_options = replace(
                index_options, find_links=(*index_options.find_links, link)
            )
        elif option == "--no-index":
            self.index_options = replace(index_options, no_index=True)

    def _skip_direct(self, text: str, folder: Path, place: str) -> None:
        self.found.skip(place, _NOT_FETCHED)
        if named := _DIRECT_NAME.search(text):
            self.found.add_direct(named[1] or named[2] or named[3], text)
        # pip starts at the working folder, which is usually the project's root.
        root = folder.parent if folder.name == "requirements" else folder
        local = root / re.split(r"[\[;#]", text.removeprefix("file:"))[0].strip()
        if os.path.isdir(local):
            self.found.own_folders.add(local)

    def _include(self, name: str, folder: Path, place: str) -> None:
        if "://" in name:
            self.found.skip(place, "URLs are not supported after -r. Download the file first.")
        elif (folder / name).resolve() not in self.seen:
            try:
                self.add_file(folder / name)
            except InputError as error:
                self.found.skip(place, str(error), "error")

    def _add_requirement(self, line: str, folder: Path, place: str) -> None:
        # Messages never quote the line, because it may contain a password.
        text = re.split(r"\s-(?:-|C)", line, maxsplit=1)[0]
        if _NOT_A_NAME.search(text.partition(";")[0]):
            self._skip_direct(text, folder, place)
            return
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            self.found.skip(place, "not a valid requirement. Write it like pandas==2.2.3.", "error")
            return
        if pin := exact_pin(requirement):
            hashes = frozenset(digest.lower() for digest in _HASH.findall(line))
            self.found.pins.append(replace(pin, hashes=hashes))
        else:
            wanted = f"{requirement.name}{requirement.specifier}"
            self.found.unpinned[normalize_name(requirement.name)] = wanted
            self.found.skip(
                place, f"{wanted} is not pinned. Pin it with ==, or load it separately."
            )


def _expand_option(option: str) -> str:
    """Expand an abbreviated option such as --extra-index, as pip does if it is unambiguous."""
    matches = [name for name in _LONG_OPTIONS if name.startswith(option)]
    return matches[0] if len(matches) == 1 else option


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield (line number, text), with comments removed and continued lines joined."""
    start, parts = 0, []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        line = _COMMENT.sub("", line.replace("\xa0", " ")).rstrip()
        start = start or number
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if joined := "".join(parts).strip():
                yield start, joined
            start, parts = 0, []
