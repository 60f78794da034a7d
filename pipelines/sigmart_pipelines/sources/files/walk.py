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
_MARKERS = {"pyvenv.cfg", "conda-meta", *_HOME_MARKERS}  # of an environment or a sigmart home
_OF_HOME = re.compile(r"(lake|lake-copies|dagster|set-aside|report\.html)$|warehouse\.|\.tmp-")


def list_files(location: str, limits: Limits) -> list[Entry]:
    """The file itself, or all files in the folder, hidden ones included.

    A subfolder that cannot be listed is an entry whose path ends in a slash.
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
    return [_entry(location, status, limits, is_named=True)]


def _walk(top: str, limits: Limits) -> Iterator[Entry]:
    # The folders above count as seen, so that a link to one of them does not widen the input.
    seen = {(status.st_dev, status.st_ino) for status in map(os.stat, _above(top))}
    folders = [top]
    links: list[str] = []  # followed last, so that a file goes by its real path where it can
    while folders or links:
        folder = (folders or links).pop()
        try:
            children = _children(folder, seen, is_top=folder == top)
        except OSError:
            if folder == top:
                raise
            yield Entry(f"{folder}/".replace(os.sep, "/"), 0, 0, False, DiskFile(folder, 0, limits))
            continue
        inner: list[str] = []
        for child in children:
            try:
                status = child.stat()
            except OSError:  # a link to nothing, or a file deleted just now
                continue
            if stat.S_ISREG(status.st_mode):
                yield _entry(child.path, status, limits, is_named=False)
            elif stat.S_ISDIR(status.st_mode) and child.name not in _SKIPPED_FOLDERS:
                (links if child.is_symlink() else inner).append(child.path)
        folders += reversed(inner)


def _children(folder: str, seen: set[tuple[int, int]], is_top: bool) -> list[os.DirEntry[str]]:
    status = os.stat(folder)
    if status.st_ino and (status.st_dev, status.st_ino) in seen:  # ends symlink loops
        return []
    seen.add((status.st_dev, status.st_ino))
    with os.scandir(folder) as scan:
        children = {child.name: child for child in scan}
    if not is_top and not _MARKERS.isdisjoint(children):
        return []
    is_home = not _HOME_MARKERS.isdisjoint(children)
    return [children[name] for name in sorted(children) if not (is_home and _OF_HOME.match(name))]


def _above(folder: str) -> Iterator[str]:
    folder = os.path.realpath(folder)
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _entry(path: str, status: os.stat_result, limits: Limits, is_named: bool) -> Entry:
    load = DiskFile(path, status.st_size, limits)
    return Entry(path.replace(os.sep, "/"), status.st_size, status.st_mtime_ns, is_named, load)
