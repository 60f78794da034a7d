"""pip's requirements files."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import PinFile, Sources, exact_pin
from sigmart_warehouse.core.errors import InputError

_COMMENT = re.compile(r"(^|\s)#.*")
_OPTION = re.compile(r"""(?:^|\s)(--[\w-]+|-\w)[=\s]*("[^"]*"|'[^']*'|[^\s-]\S*)?""")
_HASH = re.compile(r"--hash[=\s]+(\w+:[0-9a-fA-F]+)")
_NOT_A_NAME = re.compile(r"[/\\@]|^\.|\.(whl|zip|tgz|tar(\.\w+)?)(\[.*\])?\s*$")
_LONG_OPTIONS = (
    *("--requirement", "--editable", "--index-url", "--pypi-url", "--extra-index-url"),
    *("--find-links", "--no-index"),
)
_NOT_FROM_INDEX = "a folder, repository or address is not fetched. Give its wheel or folder."


def read(path: Path) -> PinFile:
    reading = _Reading()
    reading.add_file(path)
    # As for pip, an index option holds for the whole file, wherever it stands.
    pins = [replace(each, sources=reading.sources) for each in reading.found.pins]
    return PinFile(list(dict.fromkeys(pins)), reading.found.skipped)


@dataclass
class _Reading:
    found: PinFile = field(default_factory=PinFile)
    sources: Sources = field(default_factory=Sources)
    seen: set[Path] = field(default_factory=set)

    def add_file(self, path: Path) -> None:
        self.seen.add(path.resolve())
        for number, line in _logical_lines(read_text(path)):
            place = f"{path}:{number}"
            if line.startswith("-"):
                for option, value in _OPTION.findall(line):
                    self._add_option(_spelt_out(option), value.strip("\"'"), path.parent, place)
            else:
                self._add_requirement(line, place)

    def _add_option(self, option: str, value: str, folder: Path, place: str) -> None:
        sources = self.sources
        if option in ("-r", "--requirement"):
            self._include(value, folder, place)
        elif option in ("-e", "--editable"):
            self.found.skip(place, _NOT_FROM_INDEX)
        elif option in ("-i", "--index-url", "--pypi-url"):
            self.sources = replace(sources, index=value)
        elif option == "--extra-index-url":
            self.sources = replace(sources, extra_indexes=(*sources.extra_indexes, value))
        elif option in ("-f", "--find-links"):
            # pip looks beside the file, and then where it runs.
            link = str(folder / value) if os.path.exists(folder / value) else value
            self.sources = replace(sources, find_links=(*sources.find_links, link))
        elif option == "--no-index":
            self.sources = replace(sources, no_index=True)

    def _include(self, name: str, folder: Path, place: str) -> None:
        if "://" in name:
            self.found.skip(place, "a file at an address is not read. Download it first.")
        elif (folder / name).resolve() not in self.seen:
            try:
                self.add_file(folder / name)
            except InputError as error:
                self.found.skip(place, str(error), "error")

    def _add_requirement(self, line: str, place: str) -> None:
        # No message repeats the line, which may hold a password.
        text = re.split(r"\s-(?:-|C)", line, maxsplit=1)[0]
        if _NOT_A_NAME.search(text.partition(";")[0]):
            self.found.skip(place, _NOT_FROM_INDEX)
            return
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            self.found.skip(place, "not a requirement. Write it like pandas==2.2.3.", "error")
            return
        if pin := exact_pin(requirement):
            hashes = frozenset(each.lower() for each in _HASH.findall(line))
            self.found.pins.append(replace(pin, hashes=hashes))
        else:
            wanted = f"{requirement.name}{requirement.specifier}"
            self.found.skip(place, f"{wanted} is not pinned. Pin it, or run it by itself.")


def _spelt_out(option: str) -> str:
    """pip takes any start of an option that fits only one, such as --extra-index."""
    fitting = [each for each in _LONG_OPTIONS if each.startswith(option)]
    return fitting[0] if len(fitting) == 1 else option


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, joined where they end in a backslash, with their first line's number."""
    start, parts = 0, []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        line = _COMMENT.sub("", line.replace("\xa0", " ")).rstrip()
        start = start or number
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if joined := "".join(parts).strip():
                yield start, joined
            start, parts = 0, []
