"""Reads another home's lake: in a folder, on S3, or behind a static web server.

Nothing in it is trusted, and nothing outside it is opened.
"""

import glob
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.config.input_specs import is_address
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.errors import IndexUnreachable
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.core.home import cache_folder
from sigmart_warehouse.core.identity import select_named
from sigmart_warehouse.lake.lake import MANIFEST_FOLDERS, NEWEST_KEY, Lake, manifest_keys
from sigmart_warehouse.lake.manifest import USAGE, ListedRelease, Manifest, Snapshot
from sigmart_warehouse.lake.manifest_format import decode_manifest
from sigmart_warehouse.lake.s3 import S3Store
from sigmart_warehouse.lake.store import FolderStore

if TYPE_CHECKING:
    import requests

    from sigmart_pipelines.sources.index.transport import Transport

REPAIR = "If this is a copy, copy it again. Otherwise ask its owner to run `sigmart verify`."
_ID = re.compile(r"[0-9a-f]{12}")
_FOLDER = re.compile(r"snapshots/[\w-]+", re.ASCII)


def is_lake(location: str) -> bool:
    """Whether an input is a lake. Every address is taken for one."""
    if not os.path.isabs(location):
        return is_address(location)
    patterns = (f"{folder}/{'[0-9]' * 10}.json" for folder in MANIFEST_FOLDERS)
    return any(glob.glob(pattern, root_dir=location) for pattern in patterns)


@dataclass(frozen=True)
class OtherLake:
    """A lake that is only read. It keeps the manifest that it first saw, so use one per run."""

    location: str
    limits: Limits

    @cached_property
    def manifest(self) -> Manifest:
        """The newest manifest."""
        for key in manifest_keys(self._newest_number()):
            data = self.read(key)
            try:
                return _validated(decode_manifest(data or b"", self.location))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                continue  # there is a spare copy
            except SigmartError as error:
                raise InputError(self.location, error.cause, "Upgrade sigmart.") from None
        raise InputError(self.location, "its manifest is missing or damaged", REPAIR)

    def snapshots(self, library: str | None = None) -> list[Snapshot]:
        """List the snapshots, or a library's. Usage scans are private, and are left out."""
        found = [snapshot for snapshot in self.manifest.snapshots if snapshot.source != USAGE]
        return select_named(library, found) if library else found

    def read(self, key: str) -> bytes | None:
        """Read a file. Returns None if it is missing."""

        def check_size(size: int) -> None:
            self.limits.check("file_mb", size / 1e6, f"{self.location}/{key}")

        with self._explained():
            try:
                if self._is_on_web:
                    return self._download(key)
                if is_address(self.location):
                    return self._bucket.read(key, check_size)
                path = Path(os.path.realpath(f"{self.location}/{key}"))
                check_size(path.stat().st_size)
                if not (path.is_relative_to(os.path.realpath(self.location)) and path.is_file()):
                    raise InputError(self.location, f"{key} is not a file within it", REPAIR)
                return path.read_bytes()
            except FileNotFoundError:
                return None

    @property
    def _is_on_web(self) -> bool:
        return self.location.startswith(("http://", "https://"))

    @property
    def _bucket(self) -> S3Store:
        return S3Store(self.location, FolderStore(cache_folder()))  # it is never asked for a copy

    def _newest_number(self) -> int:
        if self._is_on_web:  # which cannot list a folder
            found = re.fullmatch(rb"\s*(\d{1,10})\s*", self.read(NEWEST_KEY) or b"")
            number = int(found[1]) if found else 0
        else:
            store = self._bucket if is_address(self.location) else FolderStore(Path(self.location))
            with self._explained():
                number = Lake(store).newest_number()
        if not number:
            remedy = f"Name the folder `lake` of a home. On the web it needs its file {NEWEST_KEY}."
            raise InputError(self.location, "there is no lake here", remedy)
        return number

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot be read ({error.strerror or error})"
            raise InputError(self.location, cause, "Check its permissions.") from None
        except InputError:
            raise
        except SigmartError as error:  # from S3
            raise IndexUnreachable(self.location, error.cause, error.remedy) from None

    @cached_property
    def _transport(self) -> "Transport":
        from sigmart_pipelines.sources.index.settings import read_settings
        from sigmart_pipelines.sources.index.transport import Transport

        return Transport(read_settings(), "server", follows_redirects=False)

    def _download(self, key: str) -> bytes | None:
        from sigmart_pipelines.sources.index.transport import Unavailable, read_chunks

        url, seconds = f"{self.location}/{key}", self.limits.download_seconds

        def receive(response: "requests.Response") -> bytes:
            if response.status_code >= 300:
                cause = "the server redirects to another address, which is not followed"
                raise InputError(self.location, cause, "Name the lake's final address.")
            too_slow = Unavailable(f"{key} did not arrive within download_seconds = {seconds}")
            data = bytearray()
            for chunk in read_chunks(response, time.monotonic() + seconds, too_slow, decode=True):
                data += chunk
                self.limits.check("file_mb", len(data) / 1e6, url)
            return bytes(data)

        try:
            return self._transport.request(url, receive)
        except Unavailable as error:
            remedy = "Check the address, the network, and the login in .netrc."
            raise IndexUnreachable(self.location, error.cause, remedy) from None


def _validated(manifest: Manifest) -> Manifest:
    """Raise ValueError unless all that is used of the manifest is as sigmart writes it."""
    from packaging.version import Version

    snapshots = manifest.snapshots
    listed = [release for releases in manifest.listings.values() for release in releases]
    for snapshot in snapshots:
        if not (_ID.fullmatch(snapshot.snapshot_id) and _FOLDER.fullmatch(snapshot.folder)):
            raise ValueError("a folder outside the lake")
    releases: list[Snapshot | ListedRelease] = [*snapshots, *listed]
    for release in releases:
        if release.version is not None:
            Version(release.version)
        if release.released_at is not None:
            datetime.fromisoformat(release.released_at)
    return manifest
