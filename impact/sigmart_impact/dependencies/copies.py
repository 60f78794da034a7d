"""Reads lock files that are not on disk: from a pipe, or as they were at a git ref."""

import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sigmart_impact.dependencies.version_files import (
    find_version_files,
    read_version_file,
)
from sigmart_pipelines.sources.git import Repository
from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import IndexOptions, PinFile
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.core.home import StrPath

STDIN = "-"
# Version files, and the files that they may include.
_COPIED_SUFFIXES = (".lock", ".toml", ".txt", ".in", ".pip", ".yml", ".yaml", ".cfg", "setup.py")


def is_stream(path: StrPath) -> bool:
    """Check for standard input or a pipe, which can be read only once."""
    return path == STDIN or Path(path).is_fifo() or Path(path).is_char_device()


def read_stream(path: StrPath) -> PinFile:
    """Read a lock or requirements file from a stream. Its paths start at the working folder."""
    text = read_text(sys.stdin.buffer if path == STDIN else Path(path))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "piped")
        copy.write_text(text, encoding="utf-8")
        try:
            listed = read_pins(copy)
        except InputError as error:
            raise InputError(path, error.cause, error.remedy) from error
    if listed is None or not listed.pins:
        cause = "not a lock or requirements file that pins releases" if text else "it is empty"
        raise InputError(path, cause, "Check the command that writes to the pipe.")
    listed.skipped = [
        replace(problem, origin=problem.origin.replace(str(copy), os.fspath(path)))
        for problem in listed.skipped
    ]
    return _relocate(listed, Path(folder), Path.cwd(), Path.cwd())


def read_changes_since(ref: str, folders: Sequence[Path]) -> tuple[PinFile, PinFile]:
    """Read the folders' version files at a git ref and in the working tree, which is untouched."""
    repository = Repository.containing(folders[0], "--base", "Use --lock instead.")
    root = repository.root
    inside = [folder.relative_to(root) for folder in folders if folder.is_relative_to(root)]
    news = {
        path.relative_to(root): read_version_file(path)
        for path in find_version_files(root / folder for folder in inside)
    }
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary).resolve()
        _copy_files(repository, ref, copy)
        olds = {
            path.relative_to(copy): _read_copy(path, copy, root, ref)
            for path in find_version_files(copy / folder for folder in inside)
        }
    for side, where in ((olds, f"at {ref}"), (news, "in the working tree")):
        if not any(listed.pins or listed.unpinned for listed in side.values()):
            cause = f"the project has no lock or requirements file {where}"
            raise SigmartError("--base", cause, "Commit one, or use --lock or --upgrade.")
    same = [path for path in news if path in olds and _entries(olds[path]) == _entries(news[path])]
    unchanged = _merge(news[path] for path in same)
    old, new = (_merge(side[path] for path in side if path not in same) for side in (olds, news))
    # A file that did not change must not hide a bump in another, but it does keep a package there.
    for merged in (old, new):
        pinned = {pin.name for pin in merged.pins}
        merged.pins += [pin for pin in unchanged.pins if pin.name not in pinned]
        merged.unpinned = unchanged.unpinned | merged.unpinned
    return old, new


def _entries(listed: PinFile) -> tuple[set[str], dict[str, str]]:
    return set(map(str, listed.pins)), listed.unpinned


def _merge(files: Iterable[PinFile]) -> PinFile:
    merged = PinFile()
    for listed in files:
        merged.pins += listed.pins
        merged.skipped += [problem for problem in listed.skipped if problem.severity == "error"]
        merged.unpinned = listed.unpinned | merged.unpinned
    return merged


def _read_copy(path: Path, copy: Path, root: Path, ref: str) -> PinFile:
    try:
        listed = read_version_file(path)
    except InputError as error:
        raise InputError(f"{ref}:{path.relative_to(copy)}", error.cause, error.remedy) from error
    listed.skipped = [
        replace(problem, origin=problem.origin.replace(f"{copy}{os.sep}", f"{ref}:"))
        for problem in listed.skipped
    ]
    return _relocate(listed, copy, root, root / path.parent.relative_to(copy))


def _relocate(listed: PinFile, copy: Path, original: Path, folder: Path) -> PinFile:
    """Point the folders of wheels that a copied file names back at the real ones."""

    def locate(place: str) -> str:
        place = place.replace(str(copy), str(original), 1)
        return str(folder / place) if os.path.exists(folder / place) else place

    def move(options: IndexOptions) -> IndexOptions:
        index = options.index and locate(options.index)
        return replace(options, index=index, find_links=tuple(map(locate, options.find_links)))

    pins = [replace(pin, index_options=move(pin.index_options)) for pin in listed.pins]
    return replace(listed, pins=pins)


def _copy_files(repository: Repository, ref: str, copy: Path) -> None:
    wanted = {
        name: entry
        for name, entry in repository.list_tree(repository.find_tree(ref)).items()
        if entry.mode.startswith("100") and name.endswith(_COPIED_SUFFIXES)
        if (copy / name).resolve().is_relative_to(copy)
    }
    for name, data in repository.read_files(wanted):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data)
