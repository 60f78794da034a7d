"""Reads the text of a lock file or requirements file."""

import re
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.text import decode_text

_MAX_BYTES = 64_000_000


def read_text(path: Path | BinaryIO) -> str:
    """Read and decode a file. Raises InputError if it is unreadable or too large."""
    try:
        with path.open("rb") if isinstance(path, Path) else nullcontext(path) as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror})", "Check the path.") from error
    if len(data) > _MAX_BYTES:
        cause = "the file is too large to be a lock file or requirements file"
        raise InputError(path, cause, "Check that you named the right file.")
    return decode_lines(data)


def decode_lines(data: bytes) -> str:
    """Decode text and normalize its line endings."""
    # Replacing bad bytes is safe, because characters outside ASCII occur only in comments.
    return re.sub(r"\r\n?", "\n", decode_text(data, errors="replace"))
