"""Reads zip and tar archives and compressed files in place. No member is written to disk."""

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
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, KeyError, RuntimeError, OverflowError),
)
_CHUNK_BYTES = 8_000_000
_HEADER_BYTES = 16_000_000
_RAW_BYTES = 300_000_000  # so much of one archive is kept as it is, the rest compressed


def is_archive(entry: Entry) -> bool:
    return entry.head.startswith((*_ZIP, *_COMPRESSIONS)) or _is_tar(entry.head)


def without_compression_suffix(path: str) -> str:
    return _COMPRESSED_SUFFIX.sub("", path)


def expand(entry: Entry, limits: Limits) -> list[Entry]:
    """The members of an archive, or the content of a compressed file; any other file as it is."""
    if not is_archive(entry):
        return [entry]
    with _damage_reported(entry.path):
        members = _zip_members if entry.head.startswith(_ZIP) else _stream_members
        # Of two members with one name, unpacking would leave the later.
        return list({each.path: each for each in members(entry, limits)}.values())


@contextmanager
def _damage_reported(path: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = f"the archive is damaged or cut off ({error})"
        raise InputError(path, cause, "Download or pack it again.") from error
    except MemoryError as error:
        raise InputError(path, "it does not fit in memory", "Unpack it first.") from error


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _member_path(archive: Entry, name: str) -> str | None:
    """It is only a label, but it stays under the archive's. None for macOS's resource forks."""
    parts = [each for each in name.replace("\\", "/").split("/") if each not in ("", ".", "..")]
    if not parts or parts[0] == "__MACOSX" or parts[-1].startswith("._"):
        return None
    return "/".join([archive.path, *parts])


def _opened(archive: Entry) -> IO[bytes]:
    return open(archive.local_path, "rb") if archive.local_path else io.BytesIO(archive.read())


def _zip_members(archive: Entry, limits: Limits) -> Iterator[Entry]:
    local = archive.local_path
    if local:
        zip_ = _open_zip(local, archive.modified, os.getpid())
    else:
        zip_ = zipfile.ZipFile(_opened(archive))
    limits.check("archive_members", len(zip_.infolist()), archive.path)
    members = [each for each in zip_.infolist() if not each.filename.endswith(("/", "\\"))]
    unpacked = sum(each.file_size for each in members if not is_binary_or_data(each.filename))
    limits.check_expansion(unpacked, archive.size, archive.path)
    if any(each.flag_bits & 1 for each in members):
        raise InputError(archive.path, "the archive is encrypted", "Unpack it first.")
    keeper = _Keeper(archive, limits)
    for each in members:
        if not (path := _member_path(archive, each.filename)):
            continue
        if local:
            load = _ZipMember(local, archive.modified, each.filename, limits)
            yield Entry(path, each.file_size, archive.modified, False, load)
        else:
            with zip_.open(each) as member:
                yield keeper.keep(path, each.file_size, member)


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
        with _damage_reported(path):
            zip_ = _open_zip(self.archive, self.modified, os.getpid())
            if size < 0:
                # Asked for everything, zipfile would unpack more than the member declares.
                size = zip_.getinfo(self.name).file_size
                self.limits.check("file_mb", size / 1e6, path)
            with zip_.open(self.name) as member:
                return member.read(size)


def _decompressed(archive: Entry, file: IO[bytes]) -> IO[bytes]:
    openers = [each for magic, each in _COMPRESSIONS.items() if archive.head.startswith(magic)]
    return openers[0](file) if openers else file


def _stream_members(archive: Entry, limits: Limits) -> Iterator[Entry]:
    with _opened(archive) as file:
        stream = _decompressed(archive, file)
        is_tar = _is_tar(stream.read(512))
        stream.seek(0)
        if is_tar:
            yield from _tar_members(archive, stream, limits)
        else:
            yield _content(archive, stream, limits)


def _content(archive: Entry, stream: IO[bytes], limits: Limits) -> Entry:
    """Of one compressed file. Its size is not declared, so it is measured before it is kept."""
    size = 0
    while chunk := stream.read(_CHUNK_BYTES):
        size += len(chunk)
        limits.check("file_mb", size / 1e6, archive.path)
        limits.check_expansion(size, archive.size, archive.path)
    load = partial(_load_compressed, archive)
    return Entry(archive.path, size, archive.modified, archive.is_named, load)


def _load_compressed(archive: Entry, size: int) -> bytes:
    with _damage_reported(archive.path), _opened(archive) as file:
        return _decompressed(archive, file).read(size)


def _tar_members(archive: Entry, stream: IO[bytes], limits: Limits) -> Iterator[Entry]:
    keeper = _Keeper(archive, limits)
    unpacked = bulk = 0
    guarded: Any = _Guarded(stream)
    with tarfile.open(fileobj=guarded, mode="r:") as tar:
        for count, each in enumerate(tar, start=1):
            # Sizes come before contents, so a refusal comes before the work.
            unpacked += each.size
            bulk += each.size if is_binary_or_data(each.name) else 0
            limits.check("archive_members", count, archive.path)
            limits.check("expanded_mb", unpacked / 1e6, archive.path)
            limits.check_expansion(unpacked - bulk, archive.size, archive.path)
            path = _member_path(archive, each.name)
            if path and each.isfile() and (member := tar.extractfile(each)):
                guarded.room = each.size + _HEADER_BYTES
                yield keeper.keep(path, each.size, member)
            guarded.room = _HEADER_BYTES
    # tarfile takes a cut or a damaged header for the end, and stops short of the checksum.
    if guarded.last_read != bytes(tarfile.BLOCKSIZE):
        raise EOFError("it has no end mark")
    stream.read(_CHUNK_BYTES)


class _Guarded:
    """tarfile reads a long name whole, at once or in pieces, whatever length its header claims."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell = stream.seek, stream.tell
        self.last_read = b""
        self.room = _HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.room:
            raise tarfile.ReadError("a header is too long")
        self.last_read = self._stream.read(size)
        self.room -= len(self.last_read)
        return self.last_read


class _Keeper:
    """Holds members in memory, since a compressed stream can only be read from its start."""

    def __init__(self, archive: Entry, limits: Limits) -> None:
        self._archive = archive
        self._limits = limits
        self._room = _RAW_BYTES

    def keep(self, path: str, size: int, member: IO[bytes]) -> Entry:
        chunks = iter(partial(member.read, min(size, _CHUNK_BYTES)), b"")
        load: Callable[[int], bytes]
        if is_binary_or_data(path) or size / 1e6 > self._limits.file_mb:
            load = partial(_load_head_only, member.read(HEAD_BYTES), path, size, self._limits)
        elif size <= self._room:
            self._room -= size
            load = partial(load_from_memory, b"".join(chunks))
        else:
            packer = zlib.compressobj(1)
            load = partial(_load_packed, b"".join([*map(packer.compress, chunks), packer.flush()]))
        return Entry(path, size, self._archive.modified, False, load)


def _load_packed(packed: bytes, size: int) -> bytes:
    return zlib.decompressobj().decompress(packed, max(size, 0))


def _load_head_only(head: bytes, path: str, whole: int, limits: Limits, size: int) -> bytes:
    if size < 0 and whole > len(head):
        limits.check("file_mb", whole / 1e6, path)
        raise InputError(path, "such a file is not read from an archive", "Unpack it first.")
    return load_from_memory(head, size)
