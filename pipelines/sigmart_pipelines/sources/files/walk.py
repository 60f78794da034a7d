"""Lists the files of an input without opening them."""

import os
import re
import stat
from collections.abc import Iterator

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.files.entry import DiskFile, Entry
from sigmart_warehouse.core.errors import InputError

_SKIPPED_FOLDERS = {".git", ".hg", "__pycache__", "node_modules", "__MACOSX"}
_HOME_MARKERS = {"warehouse.stamp", "warehouse.lock"}
# Of a virtual environment or a sigmart home.
_MARKERS = {"pyvenv.cfg", "conda-meta", *_HOME_MARKERS}
_HOME_FILES = re.compile(r"(lake|lake-copies|dagster|set-aside|report\.html)$|warehouse\.|\.tmp-")


def list_files(location: str, limits: Limits) -> list[Entry]:
    """List the file at `location`, or every file below that folder, including hidden ones.

    A subfolder that cannot be listed becomes an entry whose path ends in a slash.
    """
    try:
        status = os.stat(location)
        if stat.S_ISDIR(status.st_mode):
            return list(_walk(location, limits))
    except FileNotFoundError:
        raise InputError(location, "no such file or folder", "Check the path.") from None
    except OSError as error:
        raise InputError(
            location, f"cannot be read ({error.strerror})", "Check the path and its permissions."
        ) from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError(location, "not a regular file", "Save its content to a file first.")
    return [_build_entry(location, status, limits, is_named=True)]


def _walk(top: str, limits: Limits) -> Iterator[Entry]:
    # Mark the parent folders as seen, so that a symlink to one does not pull in its files.
    seen = {(status.st_dev, status.st_ino) for status in map(os.stat, _parents_of(top))}
    folders = [top]
    links: list[str] = []  # followed last, so that files are found by their real paths first
    while folders or links:
        folder = (folders or links).pop()
        try:
            children = _list_children(folder, seen, is_top=folder == top)
        except OSError:
            if folder == top:
                raise
            yield Entry(f"{folder}/".replace(os.sep, "/"), 0, 0, False, DiskFile(folder, 0, limits))
            continue
        inner: list[str] = []
        for child in children:
            try:
                status = child.stat()
            except OSError:  # a broken symlink, or a file that was just deleted
                continue
            if stat.S_ISREG(status.st_mode):
                yield _build_entry(child.path, status, limits, is_named=False)
            elif stat.S_ISDIR(status.st_mode) and child.name not in _SKIPPED_FOLDERS:
                (links if child.is_symlink() else inner).append(child.path)
        folders += reversed(inner)


def _list_children(folder: str, seen: set[tuple[int, int]], is_top: bool) -> list[os.DirEntry[str]]:
    status = os.stat(folder)
    if status.st_ino and (status.st_dev, status.st_ino) in seen:  # ends symlink loops
        return []
    seen.add((status.st_dev, status.st_ino))
    with os.scandir(folder) as scan:
        children = {child.name: child for child in scan}
    if not is_top and not _MARKERS.isdisjoint(children):
        return []
    is_home = not _HOME_MARKERS.isdisjoint(children)
    return [
        children[name] for name in sorted(children) if not (is_home and _HOME_FILES.match(name))
    ]


def _parents_of(folder: str) -> Iterator[str]:
    folder = os.path.realpath(folder)
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _build_entry(path: str, status: os.stat_result, limits: Limits, is_named: bool) -> Entry:
    load = DiskFile(path, status.st_size, limits)
    return Entry(path.replace(os.sep, "/"), status.st_size, status.st_mtime_ns, is_named, load)
