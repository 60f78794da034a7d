"""Reads archives in place. No member is ever written to disk."""

import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache, partial

from sigmart_pipelines.inputs.entry import Entry
from sigmart_pipelines.inputs.limits import Limits
from sigmart_warehouse.errors import InputError

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError)


def expand(entry: Entry, limits: Limits) -> list[Entry]:
    """The members of a zip or tar archive; any other file as it is."""
    try:
        if entry.head.startswith(b"PK\x03\x04"):
            return list(_zip_members(entry, limits))
        if entry.head.startswith(b"\x1f\x8b") or entry.head[257:262] == b"ustar":
            return list(_tar_members(entry, limits))
    except _DAMAGE as error:
        raise _damaged(entry.path, error) from error
    return [entry]


def _damaged(path: str, error: Exception) -> InputError:
    return InputError(path, f"the archive is damaged ({error})", "Download or pack it again.")


@lru_cache(maxsize=4)
def _open_zip(path: str, modified: int, process: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _zip_members(archive: Entry, limits: Limits) -> Iterator[Entry]:
    members = _open_zip(archive.path, archive.modified, os.getpid()).infolist()
    limits.check("archive_members", len(members), archive.path)
    limits.check("expanded_mb", sum(each.file_size for each in members) / 1e6, archive.path)
    for each in members:
        if not each.is_dir():
            load = partial(_load_zip_member, archive.path, archive.modified, each.filename, limits)
            path = f"{archive.path}/{each.filename}"
            yield Entry(path, each.file_size, archive.modified, False, load)


def _load_zip_member(path: str, modified: int, name: str, limits: Limits, size: int) -> bytes:
    try:
        archive = _open_zip(path, modified, os.getpid())
        if size < 0:
            limits.check("file_mb", archive.getinfo(name).file_size / 1e6, f"{path}/{name}")
        with archive.open(name) as member:
            return member.read(size)
    except _DAMAGE as error:
        raise _damaged(f"{path}/{name}", error) from error


def _tar_members(archive: Entry, limits: Limits) -> Iterator[Entry]:
    # A compressed tar can only be read from its start, so the members are kept in memory.
    expanded = 0
    with tarfile.open(archive.path) as tar:
        for count, each in enumerate(tar, start=1):
            expanded += each.size
            path = f"{archive.path}/{each.name.removeprefix('./')}"
            limits.check("archive_members", count, archive.path)
            limits.check("expanded_mb", expanded / 1e6, archive.path)
            limits.check("file_mb", each.size / 1e6, path)
            if each.isfile() and (member := tar.extractfile(each)):
                load = partial(load_from_memory, member.read())
                yield Entry(path, each.size, archive.modified, False, load)


def load_from_memory(data: bytes, size: int) -> bytes:
    return data if size < 0 else data[:size]
