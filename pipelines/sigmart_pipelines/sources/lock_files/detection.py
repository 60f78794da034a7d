"""Recognizes requirements files and lock files by their content, and reads them."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.sources.lock_files.text import decode_lines

if TYPE_CHECKING:
    from sigmart_pipelines.sources.pins import PinFile

_HEAD_BYTES = 16_384
_PIPFILE_LOCK = re.compile(r'\s*\{.*"pipfile-spec"\s*:', re.DOTALL)
_TOML_LOCK = re.compile(r"^\s*(\[\[packages?\]\]|lock-version\s*=)", re.MULTILINE)
_TOML_LOCK_NAME = re.compile(r"(uv|poetry|pdm)\.lock|pylock(\.[^.]+)?\.toml")
_JSON_LINE = re.compile(r"^\s*[\[{]", re.MULTILINE)
_REQUIREMENT_LINE = re.compile(
    r"^[ \t]*(?:-[rc] ?\S|--requirement\b|[A-Za-z0-9][\w.-]*(?:\[[^\]\n]*\])? *\(?[=<>~!]=+ *v?\d)",
    re.MULTILINE,
)
_REQUIREMENTS_NAME = re.compile(r"(requirements|constraints)[^/]*(/[^/]*)?\.(txt|in|lock)$", re.I)


def read_pins(path: str | os.PathLike[str]) -> "PinFile | None":
    """Read the releases that a file pins. None if it is not a requirements or lock file."""
    path = Path(path)
    if not (kind := _detect_format(path)):
        return None
    # Imported late, because even a run with nothing to do calls this for every input.
    from sigmart_pipelines.sources.lock_files import formats, requirements

    if kind == "requirements":
        return requirements.read(path)
    return formats.read_pipfile(path) if kind == "pipfile" else formats.read_toml(path)


def _detect_format(path: Path) -> str | None:
    try:
        if path.suffix in (".py", ".pyi") or not path.is_file():
            return None
        with path.open("rb") as file:
            head = decode_lines(file.read(_HEAD_BYTES))
    except OSError:
        return None
    if "\0" in head:
        return None
    if _PIPFILE_LOCK.match(head) or path.name == "Pipfile.lock":
        return "pipfile"
    if _TOML_LOCK.search(head) or _TOML_LOCK_NAME.fullmatch(path.name):
        return "toml"
    if _JSON_LINE.search(head):  # a dump, perhaps under a title
        return None
    is_requirements = _REQUIREMENT_LINE.search(head) or _REQUIREMENTS_NAME.search(path.as_posix())
    return "requirements" if is_requirements else None
