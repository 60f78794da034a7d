"""Tells requirements and lock files from other files, by their content."""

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
_LISTING_LINE = re.compile(
    r"^[ \t]*(?:-[rc] ?\S|--requirement\b|[A-Za-z0-9][\w.-]*(?:\[[^\]\n]*\])? *\(?[=<>~!]=+ *v?\d)",
    re.MULTILINE,
)
_LISTING_NAME = re.compile(r"(requirements|constraints)[^/]*(/[^/]*)?\.(txt|in|lock)$", re.I)


def read_pins(path: str | os.PathLike[str]) -> "PinFile | None":
    """The releases that a file pins. None if it is neither a requirements nor a lock file."""
    path = Path(path)
    if not (kind := _kind(path)):
        return None
    # Only now, since every idle run comes here with every file that it was given.
    from sigmart_pipelines.sources.lock_files import formats, requirements

    if kind == "requirements":
        return requirements.read(path)
    return formats.read_pipfile(path) if kind == "pipfile" else formats.read_toml(path)


def _kind(path: Path) -> str | None:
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
    is_listing = _LISTING_LINE.search(head) or _LISTING_NAME.search(path.as_posix())
    return "requirements" if is_listing else None
