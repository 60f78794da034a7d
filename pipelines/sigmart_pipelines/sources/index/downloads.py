"""The download cache: files checked against their hashes, and shared by all of a user's homes."""

import hashlib
import os
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from sigmart_pipelines.sources.index.links import Link
from sigmart_pipelines.sources.index.transport import Transport, Unavailable, host_of
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.atomic_files import temporary_path_beside
from sigmart_warehouse.core.errors import InputError

if TYPE_CHECKING:
    import requests

_ALGORITHMS = (
    *("sha512", "sha384", "sha256", "sha224", "sha3_512", "sha3_384", "sha3_256", "sha3_224"),
    *("blake2b", "blake2s", "sha1", "md5"),
)


@dataclass(frozen=True)
class Download:
    """One chosen file of a release. It holds no credentials, so it can go to another machine."""

    pin: Pin
    version: str  # as the file spells it
    link: Link
    shelf: str  # its folder within the cache


def cache_folder() -> Path:
    if named := os.environ.get("SIGMART_CACHE"):
        return Path(named).expanduser().absolute()
    variable = "LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".cache") / "sigmart"


def cached_links(shelf: str) -> list[Link]:
    """The sound files on a shelf. Each lies in a folder named after its SHA-256."""
    links = []
    for path in sorted((cache_folder() / shelf).glob("*/[!.]*")):
        try:
            if _digest(path, "sha256") == path.parent.name:
                hashes = frozenset([f"sha256:{path.parent.name}"])
                links.append(Link(path.name, path.as_uri(), hashes, path.stat().st_size))
        except OSError:
            continue
    return links


def obtain(download: Download, transport: Transport, limits: Limits) -> Path:
    """The file on this machine."""
    try:
        if path := download.link.local_path:
            _verify(path, download)
            return path
        for link in cached_links(download.shelf):
            if link.hashes <= download.link.hashes and (path := link.local_path):
                return path
        return _download(download, transport, limits)
    except Unavailable as error:
        raise IndexUnreachable(download.pin, error.cause, error.remedy) from None
    except OSError as error:
        raise InputError(
            download.pin,
            f"{error.filename or download.link.filename} cannot be used ({error.strerror})",
            "Check its permissions and the free space. SIGMART_CACHE moves the download cache.",
        ) from error


def _download(download: Download, transport: Transport, limits: Limits) -> Path:
    link, shelf = download.link, cache_folder() / download.shelf
    shelf.mkdir(parents=True, exist_ok=True)
    temporary = temporary_path_beside(shelf / "download")

    def save(response: "requests.Response") -> bool:
        with temporary.open("wb") as file:
            # Raw, since some servers call a .tar.gz "gzip-encoded".
            for chunk in response.raw.stream(1 << 20, decode_content=False):
                file.write(chunk)
                limits.check("expanded_mb", file.tell() / 1e6, link.filename)
        return True

    try:
        if not transport.request(link.url, save):
            raise Unavailable(f"the index lists {link.filename}, but {host_of(link.url)} lacks it")
        _verify(temporary, download)
        if not (zipfile.is_zipfile(temporary) or tarfile.is_tarfile(temporary)):
            # Such as a proxy's login page, from an index that states no hashes.
            raise Unavailable(f"what {host_of(link.url)} sent as {link.filename} is no archive")
        path = shelf / _digest(temporary, "sha256") / link.filename
        path.parent.mkdir(exist_ok=True)
        os.replace(temporary, path)
        return path
    finally:
        temporary.unlink(missing_ok=True)


def _verify(path: Path, download: Download) -> None:
    for told_by, hashes in (("index", download.link.hashes), ("pin", download.pin.hashes)):
        algorithms = [e for e in _ALGORITHMS if any(h.startswith(f"{e}:") for h in hashes)]
        if algorithms and not any(f"{e}:{_digest(path, e)}" in hashes for e in algorithms):
            raise InputError(
                download.pin,
                f"{download.link.filename} does not have the hash that the {told_by} states",
                "Run again. If it recurs, the file was changed: ask whoever runs the index.",
            )


def _digest(path: Path, algorithm: str) -> str:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest()
