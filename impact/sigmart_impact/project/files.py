"""Finds a project's Python files and notebooks, skipping environments and git-ignored files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from sigmart_warehouse.core.errors import SigmartError

SUFFIXES = (".py", ".pyw", ".ipynb")
_SKIPPED_FOLDERS = {
    *(".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".venv", ".ipynb_checkpoints"),
    *("__pycache__", "__pypackages__", "__MACOSX", "node_modules"),
    *("site-packages", "dist-packages"),
}
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


class _Rules(NamedTuple):
    """The patterns of one ignore file, and the folder that they are relative to."""

    folder: Path
    spec: GitIgnoreSpec


def find_files(paths: Sequence[str]) -> dict[Path, str]:
    """Map the real path of each file to scan to its display name.

    A path that the user names is always included, even if git ignores it.
    """
    found: dict[Path, str] = {}
    for given in paths:
        path = Path(os.path.abspath(os.path.expanduser(given)))
        if not path.exists():
            raise SigmartError(given, "no such file or folder", "Check the path.")
        for file in _walk(path, _inherited_rules(path)) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), display_path(file))
    if not found:
        raise SigmartError(
            ", ".join(paths) or "PATH",
            "no Python file or notebook was found",
            "Check the path. Virtual environments and files listed in .gitignore are skipped.",
        )
    return found


def display_path(path: Path) -> str:
    """Format a path relative to the working folder if possible, as CI annotations require."""
    here = Path.cwd()
    return printable_path(path.relative_to(here) if path.is_relative_to(here) else path)


def printable_path(path: Path | str) -> str:
    """Convert a path to text that can be stored and printed, even if it is not valid UTF-8."""
    return os.fsencode(Path(path).as_posix()).decode(errors="replace")


def _walk(folder: Path, rules: list[_Rules]) -> Iterator[Path]:
    rules = rules + _read_rules(folder, ".gitignore")
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder  # reading it will fail too, which reports the problem
        return
    for entry in entries:
        path = folder / entry.name
        if entry.is_dir(follow_symlinks=False):
            if not _is_environment(path) and not _is_ignored(path, rules, is_folder=True):
                yield from _walk(path, rules)
        elif _is_code(entry) and not _is_ignored(path, rules, is_folder=False):
            yield path


def _is_code(entry: os.DirEntry[str]) -> bool:
    is_macos_metadata = entry.name.startswith("._")
    return entry.name.lower().endswith(SUFFIXES) and not is_macos_metadata and entry.is_file()


def _is_environment(folder: Path) -> bool:
    markers = (folder / name for name in _ENVIRONMENT_MARKERS)
    return folder.name in _SKIPPED_FOLDERS or any(map(os.path.exists, markers))


def _is_ignored(path: Path, rules: list[_Rules], *, is_folder: bool) -> bool:
    for folder, spec in reversed(rules):  # the nearest ignore file takes precedence
        name = path.relative_to(folder).as_posix() + "/" * is_folder
        if (verdict := spec.check_file(name).include) is not None:
            return verdict
    return False


def _inherited_rules(folder: Path) -> list[_Rules]:
    """Read the enclosing repository's ignore rules. Return none if they ignore `folder`."""
    root = next(
        (parent for parent in [folder, *folder.parents] if (parent / ".git").exists()), None
    )
    if root is None:
        return []
    rules = _read_rules(root, ".git/info/exclude")
    for parent in reversed(folder.parents):
        if parent.is_relative_to(root):
            rules += _read_rules(parent, ".gitignore")
    return [] if folder != root and _is_ignored(folder, rules, is_folder=True) else rules


def _read_rules(folder: Path, name: str) -> list[_Rules]:
    try:
        lines = (folder / name).read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        return []
    return [_Rules(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))]


def _is_pattern(line: str) -> bool:
    """Check a line. git skips a malformed pattern, but pathspec would reject the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
