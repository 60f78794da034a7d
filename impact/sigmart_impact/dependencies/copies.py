"""Reads the two sides of a change of versions: two lock files or pipes, or a git ref and now."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sigmart_impact.dependencies.version_files import (
    UNSUPPORTED_LOCKS,
    VERSION_FILES,
    find_own_names,
    find_version_files,
    read_version_file,
)
from sigmart_impact.project.files import display_path
from sigmart_pipelines.sources.git import Repository
from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import IndexOptions, PinFile
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.core.home import StrPath

_STDIN = "-"
# Version files, and the files that they may include.
_COPIED_SUFFIXES = (".lock", ".toml", ".txt", ".in", ".pip", ".yml", ".yaml", ".cfg", "setup.py")


class Sides(NamedTuple):
    """A project's version files before and after a change, each under its path in the project."""

    old: dict[Path, PinFile]
    new: dict[Path, PinFile]
    errors: Sequence[str] = ()  # the changed files that are malformed
    unread: Sequence[str] = ()  # whatever else has changed, and is not in `old` and `new`


def read_lock_pair(old: StrPath, new: StrPath, root: Path) -> Sides:
    """Read two lock or requirements files as those of all the code under `root`."""
    path = root / Path(new).name
    return Sides({path: _read_lock(old)}, {path: _read_lock(new)})


def _read_lock(path: StrPath) -> PinFile:
    if path == _STDIN or Path(path).is_fifo() or Path(path).is_char_device():
        return _read_stream(path)
    read_text(Path(path))  # says why, if the file cannot be read
    if (listed := read_pins(path)) is None:
        raise SigmartError(
            path,
            "not a lock or requirements file",
            "Give requirements with == pins, uv.lock, poetry.lock, pdm.lock, Pipfile.lock or "
            "pylock.toml.",
        )
    if listed.unpinned and not listed.pins:
        raise SigmartError(
            path,
            "pins no release, so the versions in use are unknown",
            "Resolve it first, for example with `uv pip compile`, or use --upgrade.",
        )
    return listed


def _read_stream(path: StrPath) -> PinFile:
    """Read a file that can be read only once. Its paths start at the working folder."""
    text = read_text(sys.stdin.buffer if path == _STDIN else Path(path))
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


def read_changes_since(
    base: str, folders: Sequence[Path], is_scanned: Callable[[Path], bool]
) -> Sides:
    """Read the version files at the merge base with a git ref, and in the working tree.

    As in `git diff`, `base` may be `REF...HEAD`, to take the new ones from a commit as well.
    """
    repository = Repository.containing(folders[0], "--base", "Use --lock instead.")
    root = repository.root
    ref, _, head = base.partition("...")
    inside = [folder.relative_to(root) for folder in folders if folder.is_relative_to(root)]
    with tempfile.TemporaryDirectory() as temporary:
        copies = Path(temporary).resolve()
        trees = _Trees(_Tree(copies / "old", ref), _Tree(copies / "new" if head else root, head))
        copied = _copy_files(
            repository, repository.find_merge_base(ref, head or "HEAD"), trees.old.root
        )
        if head:
            _copy_files(repository, head, trees.new.root)
        # A folder without code, such as docker/, may hold the versions of the code beside it.
        others = sorted({path.parent for path in copied if is_scanned(root / path)} - {*inside})
        paths = trees.find(inside) + [
            path for path in trees.find(others) if trees.has_both(path) and trees.differ(path)
        ]
        old, new, errors, _ = trees.read(paths, root)
        unsupported = trees.find(inside + others, UNSUPPORTED_LOCKS)
        unread = [
            f"{display_path(root / path)}: it has changed, and its format cannot be read. Name "
            "its bumps with --upgrade, or export both versions as requirements for --lock."
            for path in filter(trees.differ, unsupported)
        ]
    for side, where in ((old, f"at {ref}"), (new, f"at {head}" if head else "in the working tree")):
        if not (errors or unsupported or any(file.pins or file.unpinned for file in side.values())):
            cause = f"the project has no lock or requirements file {where}"
            raise SigmartError("--base", cause, "Commit one, or use --lock or --upgrade.")
    if head and repository.resolve(head) != repository.resolve("HEAD"):
        unread.append(f"the code at {head}: it is not checked out. The working tree was scanned.")
    return Sides(old, new, errors, unread)


class _Tree(NamedTuple):
    root: Path
    ref: str  # empty for the working tree


class _Trees(NamedTuple):
    """A repository's files before and after a change. Paths are relative to its root."""

    old: _Tree
    new: _Tree

    def find(self, folders: list[Path], patterns: Sequence[str] = VERSION_FILES) -> list[Path]:
        found = (
            path.relative_to(tree.root)
            for tree in self
            for path in find_version_files((tree.root / folder for folder in folders), patterns)
        )
        return list(dict.fromkeys(found))

    def has_both(self, path: Path) -> bool:
        return all((tree.root / path).is_file() for tree in self)

    def differ(self, path: Path) -> bool:
        return not self.has_both(path) or len({read_text(tree.root / path) for tree in self}) > 1

    def read(self, paths: list[Path], root: Path) -> Sides:
        """Read the files. One that is malformed is left out of both sides."""
        old, new, errors = {}, {}, []
        for path in paths:
            try:
                before, after = (_read_copy(tree, path, root) for tree in self)
            except InputError as error:
                errors += [str(error)] if self.differ(path) else []
            else:
                old[root / path], new[root / path] = before, after
        return Sides(old, new, errors)


def _read_copy(tree: _Tree, path: Path, root: Path) -> PinFile:
    if not (tree.root / path).is_file():
        return PinFile()
    prefix = f"{tree.ref}:" if tree.ref else ""
    try:
        listed = read_version_file(tree.root / path)
    except InputError as error:
        raise InputError(f"{prefix}{path}", error.cause, error.remedy) from error
    # A project's files are expected to have ranges and folders, so only errors are worth a message.
    listed.skipped = [
        replace(problem, origin=problem.origin.replace(f"{tree.root}{os.sep}", prefix))
        for problem in listed.skipped
        if problem.severity == "error"
    ]
    listed.own_names = find_own_names([listed])  # while the copy is still there
    return _relocate(listed, tree.root, root, root / path.parent)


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


def _copy_files(repository: Repository, ref: str, copy: Path) -> list[Path]:
    wanted = {
        name: entry
        for name, entry in repository.list_tree(repository.resolve(ref)).items()
        if entry.mode.startswith("100") and name.endswith(_COPIED_SUFFIXES)
        if (copy / name).resolve().is_relative_to(copy)
    }
    for name, data in repository.read_files(wanted):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data)
    return list(map(Path, wanted))
