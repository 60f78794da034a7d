"""Detects that a folder or file given as an input is really part of a larger package."""

import os
import re
from itertools import islice, takewhile
from pathlib import Path

_MAX_LEVELS = 3
_MAX_FILES = 20
_HEAD_BYTES = 20_000


def find_top_package(path: Path) -> Path | None:
    """Return the outermost package folder that contains the path. None if it is top-level."""
    packages = list(takewhile(_is_package, path.parents))
    # Code that imports itself by its own name is top-level, whatever lies beside it.
    return packages[-1] if packages and not _imports(_read_file_heads(path), path.stem) else None


def find_namespace(path: Path) -> list[str]:
    """List the namespace packages around the path, from the outermost."""
    # A namespace package has no `__init__`, so look at how the code is installed or imported.
    names: list[str] = []
    heads = _read_file_heads(path)
    for folder in islice(path.parents, _MAX_LEVELS):
        if not folder.name.isidentifier():
            break
        names.insert(0, folder.name)
        if (
            _imports(heads, ".".join([*names, path.stem]))
            or (folder.parent.name in ("site-packages", "dist-packages"))
            or (
                folder.parent.name == "src"
                and _is_project(folder.parent.parent)
                and not _is_project(folder)
            )
        ):
            return names
    return []


def _is_package(folder: Path) -> bool:
    """Return False also for a project's root or `src` folder that has a stray `__init__.py`."""
    is_root = folder.name == "src" or not folder.name.isidentifier() or _is_project(folder)
    return os.path.isfile(folder / "__init__.py") and not is_root


def _is_project(folder: Path) -> bool:
    return any(
        os.path.isfile(folder / name) for name in ("pyproject.toml", "setup.py", "setup.cfg")
    )


def _imports(code: str, module: str) -> bool:
    return bool(re.search(rf"^[ \t]*(?:from|import) +{re.escape(module)}\b", code, re.MULTILINE))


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
