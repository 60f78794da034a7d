"""The download cache. Files are verified by hash, and shared by all of a user's homes."""

import hashlib
import io
import os
import tarfile
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from sigmart_pipelines.sources.index.links import FileLink
from sigmart_pipelines.sources.index.transport import Transport, Unavailable, host_of, read_chunks
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.atomic_files import temporary_path_beside
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.home import cache_folder

if TYPE_CHECKING:
    import requests

REPORT_SECONDS = 3  # between two progress messages of one download
_TAIL_BYTES = (100_000, 4_000_000)  # the list of files is at the end of a zip archive
_ALGORITHMS = (
    *("sha512", "sha384", "sha256", "sha224", "sha3_512", "sha3_384", "sha3_256", "sha3_224"),
    *("blake2b", "blake2s", "sha1", "md5"),
)


@dataclass(frozen=True)
class Download:
    """The file chosen for a release. It has no credentials, so it can be sent to a worker."""

    pin: Pin
    version: str  # as spelled in the file name
    link: FileLink
    cache_key: str  # its folder within the cache
    released_at: str | None = None
    previous_version: str | None = None  # on the index
    # The release's other files, if only a download can tell which of them has a pinned hash.
    alternatives: tuple[FileLink, ...] = ()


class _NotPinned(InputError):
    """The file has none of the pin's hashes."""


def cached_links(cache_key: str) -> list[FileLink]:
    """List the intact cached files for a key. Each is in a folder named after its SHA-256."""
    links = []
    for path in sorted((cache_folder() / cache_key).glob("*/[!.]*")):
        try:
            if _digest(path, "sha256") == path.parent.name:
                hashes = frozenset([f"sha256:{path.parent.name}"])
                links.append(FileLink(path.name, path.as_uri(), hashes, path.stat().st_size))
        except OSError:
            continue
    return links


def obtain(
    download: Download, transport: Transport, limits: Limits, report: Callable[[str], None]
) -> Path:
    """Return the local path of a verified file, downloading it unless it is local or cached."""
    for link in (download.link, *download.alternatives):
        try:
            return _obtain_link(replace(download, link=link), transport, limits, report)
        except _NotPinned:
            if not download.alternatives:
                raise
    raise InputError(
        download.pin,
        "no file of this release has a hash that the pin states",
        "Regenerate the lock file. If it is right, a file was changed: tell the index's operator.",
    )


def list_remote_wheel(url: str, size: int, transport: Transport) -> list[str] | None:
    """List a wheel's files from a range request. None if the server does not answer one."""
    for length in _TAIL_BYTES:
        wanted = {"Range": f"bytes={max(size - length, 0)}-"}
        with suppress(Unavailable, zipfile.BadZipFile):
            if not (tail := transport.request(url, _read_tail, wanted)):
                break
            return zipfile.ZipFile(io.BytesIO(tail)).namelist()
    return None


def _read_tail(response: "requests.Response") -> bytes | None:
    is_partial = response.status_code == HTTPStatus.PARTIAL_CONTENT
    return response.raw.read(_TAIL_BYTES[-1]) if is_partial else None


def _obtain_link(
    download: Download, transport: Transport, limits: Limits, report: Callable[[str], None]
) -> Path:
    try:
        if path := download.link.local_path:
            _verify(path, download)
            return path
        for link in cached_links(download.cache_key):
            if link.hashes <= download.link.hashes and (path := link.local_path):
                return path
        return _download(download, transport, limits, report)
    except Unavailable as error:
        raise IndexUnreachable(download.pin, error.cause, error.remedy) from None
    except OSError as error:
        raise InputError(
            download.pin,
            f"{error.filename or download.link.filename} cannot be used ({error.strerror})",
            "Check permissions and free disk space, or set SIGMART_CACHE to another folder.",
        ) from error


def _download(
    download: Download, transport: Transport, limits: Limits, report: Callable[[str], None]
) -> Path:
    link, folder = download.link, cache_folder() / download.cache_key
    folder.mkdir(parents=True, exist_ok=True)
    temporary = temporary_path_beside(folder / "download")

    deadline = time.monotonic() + limits.download_seconds
    too_slow = Unavailable(
        f"{link.filename} did not arrive within download_seconds = {limits.download_seconds}",
        "Check the network, or raise that number under [limits] in sigmart.toml.",
    )

    def save(response: "requests.Response") -> bool:
        last_report = time.monotonic()
        with temporary.open("wb") as file:
            # Read raw bytes, because some servers label a .tar.gz as gzip-encoded.
            for chunk in read_chunks(response, deadline, too_slow, decode=False):
                file.write(chunk)
                limits.check("expanded_mb", file.tell() / 1e6, link.filename)
                if time.monotonic() - last_report >= REPORT_SECONDS:
                    last_report = time.monotonic()
                    total = f" of {link.size / 1e6:.1f}" if link.size else ""
                    report(f"Fetching {link.filename}: {file.tell() / 1e6:.1f}{total} MB")
        return True

    try:
        if not transport.request(link.url, save):
            host = host_of(link.url)
            raise Unavailable(f"the index lists {link.filename}, but {host} does not have it")
        _verify(temporary, download)
        if not (zipfile.is_zipfile(temporary) or tarfile.is_tarfile(temporary)):
            # If the index gives no hashes, this catches responses such as a proxy's login page.
            raise Unavailable(f"{link.filename} from {host_of(link.url)} is not an archive")
        path = folder / _digest(temporary, "sha256") / link.filename
        path.parent.mkdir(exist_ok=True)
        os.replace(temporary, path)
        return path
    finally:
        temporary.unlink(missing_ok=True)


def _verify(path: Path, download: Download) -> None:
    for stated_by, hashes in (("index", download.link.hashes), ("pin", download.pin.hashes)):
        algorithms = [name for name in _ALGORITHMS if any(h.startswith(f"{name}:") for h in hashes)]
        if algorithms and not any(f"{name}:{_digest(path, name)}" in hashes for name in algorithms):
            raise (_NotPinned if stated_by == "pin" else InputError)(
                download.pin,
                f"{download.link.filename} does not have the hash that the {stated_by} states",
                "Try again. If it fails again, the file was changed: contact the index's operator.",
            )


def _digest(path: Path, algorithm: str) -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest()
