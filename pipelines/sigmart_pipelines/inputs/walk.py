"""Lists the files of an input without opening them."""

import os
import stat
from collections.abc import Iterator
from functools import partial

from sigmart_pipelines.inputs.entry import Entry
from sigmart_pipelines.inputs.limits import Limits
from sigmart_warehouse.errors import InputError

_SKIPPED_FOLDERS = {".git", ".hg", "__pycache__", "node_modules"}
# A folder with one of these is a virtual environment or a sigmart home.
_MARKERS = {"pyvenv.cfg", "conda-meta", "warehouse.stamp"}


def list_files(location: str, limits: Limits) -> list[Entry]:
    """The file itself, or all files in the folder, hidden ones included."""
    try:
        status = os.stat(location)
        if stat.S_ISDIR(status.st_mode):
            return list(_walk(location, {(status.st_dev, status.st_ino)}, limits, is_top=True))
    except FileNotFoundError:
        raise InputError(location, "no such file or folder", "Check the path.") from None
    except OSError as error:
        raise InputError(
            location, f"cannot be read ({error.strerror})", "Check the path and its permissions."
        ) from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError(location, "not a regular file", "Save its content to a file first.")
    return [_entry(location, status, limits, is_named=True)]


def _walk(
    folder: str, seen: set[tuple[int, int]], limits: Limits, is_top: bool = False
) -> Iterator[Entry]:
    with os.scandir(folder) as scan:
        children = sorted(scan, key=lambda child: (child.is_symlink(), child.name))
    if not is_top and any(child.name in _MARKERS for child in children):
        return
    for child in children:
        try:
            status = child.stat()
        except OSError:  # a link to nothing, or a file deleted just now
            continue
        identity = (status.st_dev, status.st_ino)
        if stat.S_ISREG(status.st_mode):
            yield _entry(child.path, status, limits, is_named=False)
        elif (
            stat.S_ISDIR(status.st_mode)
            and child.name not in _SKIPPED_FOLDERS
            and identity not in seen  # ends symlink loops
        ):
            seen.add(identity)
            yield from _walk(child.path, seen, limits)


def _entry(path: str, status: os.stat_result, limits: Limits, is_named: bool) -> Entry:
    load = partial(_load, path, status.st_size, limits)
    return Entry(path.replace(os.sep, "/"), status.st_size, status.st_mtime_ns, is_named, load)


def _load(path: str, file_size: int, limits: Limits, size: int) -> bytes:
    if size < 0:
        limits.check("file_mb", file_size / 1e6, path)
    with open(path, "rb") as file:
        return file.read(size)
