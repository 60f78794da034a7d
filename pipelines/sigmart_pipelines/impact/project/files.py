"""Finds a project's Python files and notebooks, leaving out what git ignores and environments."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from sigmart_warehouse.core.errors import SigmartError

SUFFIXES = (".py", ".pyw", ".ipynb")
_NEVER_ENTERED = {
    *(".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".venv", ".ipynb_checkpoints"),
    *("__pycache__", "__pypackages__", "__MACOSX", "node_modules"),
    *("site-packages", "dist-packages"),
}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class _Rules(NamedTuple):
    """One ignore file, and the folder that its patterns start from."""

    folder: Path
    spec: GitIgnoreSpec


def find_files(paths: Sequence[str]) -> dict[Path, str]:
    """Each file's real path, and its name for people. A path that is named is never left out."""
    found: dict[Path, str] = {}
    for given in paths:
        path = Path(os.path.abspath(os.path.expanduser(given)))
        if not path.exists():
            raise SigmartError(given, "no such file or folder", "Check the path.")
        for file in _walk(path, _inherited_rules(path)) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), shown_path(file))
    if not found:
        raise SigmartError(
            ", ".join(paths) or "PATH",
            "holds no Python file or notebook",
            "Check the path. Environments and what .gitignore lists are left out.",
        )
    return found


def shown_path(path: Path) -> str:
    """Relative to the working folder if it is inside it, as CI annotations need."""
    here = Path.cwd()
    return readable(path.relative_to(here) if path.is_relative_to(here) else path)


def readable(path: Path | str) -> str:
    """Text that can be stored and printed, even if the name on disk is not UTF-8."""
    return os.fsencode(Path(path).as_posix()).decode(errors="replace")


def _walk(folder: Path, rules: list[_Rules]) -> Iterator[Path]:
    rules = rules + _read_rules(folder, ".gitignore")
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder  # reading it fails too, and that is reported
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
    marks = (folder / name for name in _ENVIRONMENT_MARKS)
    return folder.name in _NEVER_ENTERED or any(map(os.path.exists, marks))


def _is_ignored(path: Path, rules: list[_Rules], *, is_folder: bool) -> bool:
    for folder, spec in reversed(rules):  # the nearest file has the last word
        name = path.relative_to(folder).as_posix() + "/" * is_folder
        if (verdict := spec.check_file(name).include) is not None:
            return verdict
    return False


def _inherited_rules(folder: Path) -> list[_Rules]:
    """Those of the repository around the folder, unless they ignore the folder itself."""
    root = next((each for each in [folder, *folder.parents] if (each / ".git").exists()), None)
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
    """git passes over a malformed line; pathspec would refuse the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
