"""Reads zip archives, tar archives and compressed files without unpacking them to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import IO, Any

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.files.entry import (
    HEAD_BYTES,
    Entry,
    is_binary_or_data,
    load_from_memory,
)
from sigmart_warehouse.core.errors import InputError

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz)$", re.IGNORECASE)
_CORRUPTION_ERRORS = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, KeyError, RuntimeError, OverflowError),
)
_CHUNK_BYTES = 8_000_000
_HEADER_BYTES = 16_000_000
_RAW_BYTES = 300_000_000  # per archive; members beyond this are cached compressed


def is_archive(entry: Entry) -> bool:
    """Check by its first bytes whether a file is an archive or is compressed."""
    return entry.head.startswith((*_ZIP, *_COMPRESSIONS)) or _is_tar(entry.head)


def without_compression_suffix(path: str) -> str:
    """Remove a suffix such as `.gz` from a path."""
    return _COMPRESSED_SUFFIX.sub("", path)


def expand(entry: Entry, limits: Limits) -> list[Entry]:
    """List an archive's members or a compressed file's content. Other files are unchanged."""
    if not is_archive(entry):
        return [entry]
    with _translate_errors(entry.path):
        members = _zip_members if entry.head.startswith(_ZIP) else _stream_members
        # If two members have the same name, keep the later one, as unpacking would.
        return list({member.path: member for member in members(entry, limits)}.values())


@contextmanager
def _translate_errors(path: str) -> Iterator[None]:
    try:
        yield
    except _CORRUPTION_ERRORS as error:
        cause = f"the archive is damaged or cut off ({error})"
        raise InputError(path, cause, "Download or pack it again.") from error
    except MemoryError as error:
        raise InputError(path, "the archive does not fit in memory", "Unpack it first.") from error


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _member_path(archive: Entry, name: str) -> str | None:
    """Build a member's display path under the archive's. None for macOS resource forks."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    if not parts or parts[0] == "__MACOSX" or parts[-1].startswith("._"):
        return None
    return "/".join([archive.path, *parts])


def _open_archive(archive: Entry) -> IO[bytes]:
    return open(archive.local_path, "rb") if archive.local_path else io.BytesIO(archive.read())


def _zip_members(archive: Entry, limits: Limits) -> Iterator[Entry]:
    local = archive.local_path
    if local:
        zip_ = _open_zip(local, archive.modified, os.getpid())
    else:
        zip_ = zipfile.ZipFile(_open_archive(archive))
    limits.check("archive_members", len(zip_.infolist()), archive.path)
    members = [info for info in zip_.infolist() if not info.filename.endswith(("/", "\\"))]
    unpacked = sum(
        info.file_size for info in members if not is_binary_or_data(info.filename, info.file_size)
    )
    limits.check_expansion(unpacked, archive.size, archive.path)
    if any(member.flag_bits & 1 for member in members):
        raise InputError(archive.path, "the archive is encrypted", "Unpack it first.")
    cache = _MemberCache(archive, limits)
    for info in members:
        if not (path := _member_path(archive, info.filename)):
            continue
        if local:
            load = _ZipMember(local, archive.modified, info.filename, limits)
            yield Entry(path, info.file_size, archive.modified, False, load)
        else:
            with zip_.open(info) as member:
                yield cache.add(path, info.file_size, member)


@lru_cache(maxsize=4)
def _open_zip(path: str, modified: int, process: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


@dataclass(frozen=True)
class _ZipMember:
    archive: str
    modified: int
    name: str
    limits: Limits

    def __call__(self, size: int) -> bytes:
        path = f"{self.archive}/{self.name}"
        with _translate_errors(path):
            zip_ = _open_zip(self.archive, self.modified, os.getpid())
            if size < 0:
                # Without an explicit size, zipfile could unpack more than the member declares.
                size = zip_.getinfo(self.name).file_size
                self.limits.check("file_mb", size / 1e6, path)
            with zip_.open(self.name) as member:
                return member.read(size)


def _decompress(archive: Entry, file: IO[bytes]) -> IO[bytes]:
    openers = [opener for magic, opener in _COMPRESSIONS.items() if archive.head.startswith(magic)]
    return openers[0](file) if openers else file


def _stream_members(archive: Entry, limits: Limits) -> Iterator[Entry]:
    with _open_archive(archive) as file:
        stream = _decompress(archive, file)
        is_tar = _is_tar(stream.read(512))
        stream.seek(0)
        if is_tar:
            yield from _tar_members(archive, stream, limits)
        else:
            yield _compressed_entry(archive, stream, limits)


def _compressed_entry(archive: Entry, stream: IO[bytes], limits: Limits) -> Entry:
    """Build the entry for a compressed file, first measuring its size against the limits."""
    size = 0
    while chunk := stream.read(_CHUNK_BYTES):
        size += len(chunk)
        limits.check("file_mb", size / 1e6, archive.path)
        limits.check_expansion(size, archive.size, archive.path)
    load = partial(_load_compressed, archive)
    return Entry(archive.path, size, archive.modified, archive.is_named, load)


def _load_compressed(archive: Entry, size: int) -> bytes:
    with _translate_errors(archive.path), _open_archive(archive) as file:
        return _decompress(archive, file).read(size)


def _tar_members(archive: Entry, stream: IO[bytes], limits: Limits) -> Iterator[Entry]:
    cache = _MemberCache(archive, limits)
    unpacked = binary_size = 0
    reader: Any = _BoundedReader(stream)
    with tarfile.open(fileobj=reader, mode="r:") as tar:
        for count, info in enumerate(tar, start=1):
            # A header precedes its content, so limits are checked before anything is unpacked.
            unpacked += info.size
            binary_size += info.size if is_binary_or_data(info.name, info.size) else 0
            limits.check("archive_members", count, archive.path)
            limits.check("expanded_mb", unpacked / 1e6, archive.path)
            limits.check_expansion(unpacked - binary_size, archive.size, archive.path)
            path = _member_path(archive, info.name)
            if path and info.isfile() and (member := tar.extractfile(info)):
                reader.budget = info.size + _HEADER_BYTES
                yield cache.add(path, info.size, member)
            reader.budget = _HEADER_BYTES
    # tarfile treats a truncated or damaged header as the end of the archive, and does not read as
    # far as the compression checksum.
    if reader.last_read != bytes(tarfile.BLOCKSIZE):
        raise EOFError("the end-of-archive marker is missing")
    stream.read(_CHUNK_BYTES)


class _BoundedReader:
    """Limits how much tarfile may read, since it trusts the name length that a header claims."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell = stream.seek, stream.tell
        self.last_read = b""
        self.budget = _HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.budget:
            raise tarfile.ReadError("a header is too long")
        self.last_read = self._stream.read(size)
        self.budget -= len(self.last_read)
        return self.last_read


class _MemberCache:
    """Caches members in memory, since a compressed stream can only be read from its start."""

    def __init__(self, archive: Entry, limits: Limits) -> None:
        self._archive = archive
        self._limits = limits
        self._budget = _RAW_BYTES

    def add(self, path: str, size: int, member: IO[bytes]) -> Entry:
        chunks = iter(partial(member.read, min(size, _CHUNK_BYTES)), b"")
        load: Callable[[int], bytes]
        if is_binary_or_data(path, size) or size / 1e6 > self._limits.file_mb:
            load = partial(_load_head_only, member.read(HEAD_BYTES), path, size, self._limits)
        elif size <= self._budget:
            self._budget -= size
            load = partial(load_from_memory, b"".join(chunks))
        else:
            packer = zlib.compressobj(1)
            load = partial(_load_packed, b"".join([*map(packer.compress, chunks), packer.flush()]))
        return Entry(path, size, self._archive.modified, False, load)


def _load_packed(packed: bytes, size: int) -> bytes:
    return zlib.decompressobj().decompress(packed, max(size, 0))


def _load_head_only(head: bytes, path: str, full_size: int, limits: Limits, size: int) -> bytes:
    if size < 0 and full_size > len(head):
        limits.check("file_mb", full_size / 1e6, path)
        cause = "binary and data files are not read from inside an archive"
        raise InputError(path, cause, "Unpack the archive first.")
    return load_from_memory(head, size)
