"""Detects that a folder or file given as an input is really part of a larger package."""

import os
import re
from itertools import islice
from pathlib import Path

_MAX_LEVELS = 3
_MAX_FILES = 20
_HEAD_BYTES = 20_000


def find_enclosing_package(path: Path) -> str | None:
    """Return the name of the package that contains the path. None if the path is top-level."""
    if os.path.isfile(path.parent / "__init__.py"):
        return path.parent.name
    # A namespace package has no `__init__`, so look at how the code is installed or imported.
    names: list[str] = []
    heads = _read_file_heads(path)
    for folder in islice(path.parents, _MAX_LEVELS):
        if not folder.name.isidentifier():
            break
        names.insert(0, folder.name)
        full_name = re.escape(".".join([*names, path.stem]))
        if (
            re.search(rf"^[ \t]*(?:from|import) +{full_name}\b", heads, re.MULTILINE)
            or (folder.parent.name in ("site-packages", "dist-packages"))
            or (folder.parent.name == "src" and _is_project(folder.parent.parent, folder))
        ):
            return ".".join(names)
    return None


def _is_project(root: Path, below: Path) -> bool:
    """Return whether `root` is the nearest project folder: `src` may also hold many projects."""
    marks = ("pyproject.toml", "setup.py", "setup.cfg")
    is_root, is_below = (any(os.path.isfile(folder / m) for m in marks) for folder in (root, below))
    return is_root and not is_below


def _read_file_heads(path: Path) -> str:
    """Read the beginnings of the first few Python files, where their imports are."""
    texts = []
    for file in sorted(path.glob("*.py"))[:_MAX_FILES] if os.path.isdir(path) else [path]:
        try:
            if file.is_file():
                with file.open("rb") as stream:
                    texts.append(stream.read(_HEAD_BYTES).decode(errors="replace"))
        except OSError:
            continue
    return "\n".join(texts)
