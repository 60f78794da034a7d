"""The lake: Parquet files that never change, and numbered manifests that list them."""

import hashlib
import io
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_warehouse.core.atomic_files import TEMPORARY_PREFIX, write_atomically
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Snapshot, TableFile
from sigmart_warehouse.lake.manifest_format import decode_manifest, encode_manifest
from sigmart_warehouse.lake.migrations import format_version
from sigmart_warehouse.lake.s3 import S3Store
from sigmart_warehouse.lake.store import FolderStore
from sigmart_warehouse.schema.tables import TABLES

if TYPE_CHECKING:
    import polars as pl

# Each manifest is written to both, so that the loss of one file costs nothing.
MANIFEST_FOLDERS = ("manifests", "spare")
# The newest manifest's number, for readers that cannot list a folder. No other file ever changes.
NEWEST_KEY = "newest.txt"
_MANIFEST_KEY = re.compile(r"\w+/(\d{10})\.json")
_FOLDER = re.compile(r"snapshots/\w+-(\d+)-\w+")
_KEPT_MANIFESTS = 10
# Of Parquet and of DuckDB. Equal, small groups are compressed on all cores as they are loaded;
# still smaller ones make the file much larger.
ROW_GROUP_SIZE = 65_536
_WRITERS = 4  # one file is encoded while another waits for the disk or the network


class LakeDamage(SigmartError):
    """A file of the lake is missing or has changed since it was written."""

    def __init__(self, subject: object, cause: str, remedy: str = "") -> None:
        super().__init__(subject, cause, remedy or "Run `sigmart rebuild` to restore it.")


@dataclass(frozen=True)
class Lake:
    """Reads and writes the lake's Parquet files and manifests."""

    store: FolderStore | S3Store

    @classmethod
    def of(cls, home: Home) -> "Lake":
        """Open the lake of a home."""
        if home.lake_address is None:
            return cls(FolderStore(home.lake))
        return cls(S3Store(home.lake_address.rstrip("/"), FolderStore(home.root / "lake-copies")))

    def manifest(self) -> Manifest:
        """Read the newest manifest. A new lake has an empty one."""
        while number := self.newest_number():
            for key in manifest_keys(number):
                if manifest := self.read_manifest(key):
                    return manifest
            if number == self.newest_number():  # else it was pruned just now
                raise LakeDamage(
                    self.store.describe(manifest_keys(number)[0]), "the manifest is damaged"
                )
        return Manifest()

    def read_manifest(self, key: str) -> Manifest | None:
        """Read one manifest file. Returns None if it is missing or damaged."""
        try:
            return _parsed(self.store.read(key), self.store.describe(key))
        except (FileNotFoundError, ValueError):
            return None
        except OSError as error:
            raise self._unreadable(key, error) from error

    def manifest_numbers(self) -> dict[str, int]:
        """Map the key of each stored manifest file to its number."""
        keys = (key for folder in MANIFEST_FOLDERS for key in self.store.keys(folder))
        return {key: int(match[1]) for key in keys if (match := _MANIFEST_KEY.fullmatch(key))}

    def newest_number(self) -> int:
        """Return the number of the newest manifest, or 0 if there is none."""
        return max(self.manifest_numbers().values(), default=0)

    def commit(self, change: Callable[[Manifest], Manifest]) -> Manifest:
        """Apply `change` to the newest manifest, and again if another writer got there first."""
        while True:
            current = self.manifest()
            changed = change(current)
            if changed == current:
                return current
            # A snapshot that the user has loaded again no longer counts as removed.
            known = {snapshot.folder for snapshot in current.snapshots}
            back = [
                changed.removal_of(snapshot)
                for snapshot in changed.snapshots
                if snapshot.folder not in known
            ]
            removed = [snapshot for snapshot in changed.removed if snapshot not in back]
            changed = replace(changed, number=current.number + 1, removed=removed)
            if self.append(changed):
                return changed

    def append(self, manifest: Manifest) -> bool:
        """Store a new manifest. Returns False if its number is already taken."""
        if manifest.format_version != format_version():
            cause = f"is still in format {manifest.format_version}"
            raise SigmartError(
                self.store.describe("manifests"), cause, "Run `sigmart rebuild` to upgrade."
            )
        data = encode_manifest(manifest)
        key, spare_key = manifest_keys(manifest.number)
        if not self.store.create(key, data):
            return False
        self.store.create(spare_key, data)
        return True

    def write_frames(
        self, snapshot_id: str, frames: "Mapping[str, pl.DataFrame]"
    ) -> tuple[str, dict[str, TableFile]]:
        """Write tables to a new folder. Nothing reads it until a manifest lists it."""
        folder = _new_folder(snapshot_id)

        def write(table: str) -> TableFile:
            buffer = io.BytesIO()
            frames[table].write_parquet(buffer, row_group_size=ROW_GROUP_SIZE)
            data = buffer.getvalue()
            self.store.create(f"{folder}/{table}.parquet", data)
            return TableFile(frames[table].height, len(data), hashlib.sha256(data).hexdigest())

        with ThreadPoolExecutor(_WRITERS) as pool:
            return folder, dict(zip(frames, pool.map(write, frames), strict=True))

    def write_files(self, snapshot_id: str, files: Mapping[str, bytes]) -> str:
        """Write finished Parquet files, by table, to a new folder."""
        folder = _new_folder(snapshot_id)
        for table, data in files.items():
            self.store.create(f"{folder}/{table}.parquet", data)
        return folder

    def rewrite(self, snapshot: Snapshot, frames: "Mapping[str, pl.DataFrame]") -> Snapshot:
        """Write a snapshot's tables again, to a new folder."""
        folder, files = self.write_frames(snapshot.snapshot_id, frames)
        return replace(snapshot, folder=folder, files=files)

    def read_frame(self, snapshot: Snapshot, table: str) -> "pl.DataFrame":
        """Read one table of a snapshot."""
        import polars as pl

        return pl.read_parquet(self.read_checked(snapshot, table))

    def read_table(
        self, snapshot: Snapshot, table: str, columns: Sequence[str] = ()
    ) -> "pl.DataFrame":
        """Read a table with today's columns, which are NULL if the snapshot predates them."""
        import polars as pl

        [declared] = [candidate for candidate in TABLES if candidate.name == table]
        parts = [pl.DataFrame(schema=declared.polars_schema())]
        if table in snapshot.files:
            data = self.read_checked(snapshot, table)
            stored = [name for name in pl.read_parquet_schema(data) if name in columns]
            parts.append(pl.read_parquet(data, columns=stored or None))
        if columns:
            parts[0] = parts[0].select(columns)
        return pl.concat(parts, how="diagonal")

    def read_checked(self, snapshot: Snapshot, table: str) -> bytes:
        """Read a Parquet file and verify its hash, since Parquet has no checksums of its own."""
        key = snapshot.file_key(table)
        try:
            data = self.store.read(key)
        except (FileNotFoundError, NotADirectoryError):
            raise LakeDamage(
                self.store.describe(key), f"this file of {snapshot.label} is missing"
            ) from None
        except OSError as error:
            raise self._unreadable(key, error) from error
        if not snapshot.files[table].matches(data):
            raise LakeDamage(self.store.describe(key), f"this file of {snapshot.label} is damaged")
        return data

    def checked_paths(self, snapshots: Sequence[Snapshot], table: str) -> list[Path]:
        """Return local paths of the snapshots' files of one table, after verifying each."""
        keys = [snapshot.file_key(table) for snapshot in snapshots]
        try:
            paths = self.store.local_paths(keys)
            damaged = [
                (snapshot, path)
                for snapshot, path in zip(snapshots, paths, strict=True)
                if not snapshot.files[table].matches(path.read_bytes())
            ]
        except OSError:
            for snapshot in snapshots:
                self.read_checked(snapshot, table)  # says which file it is
            raise
        for other, path in damaged:
            # This raises, unless the path was only a copy and the lake's own file is intact.
            write_atomically(path, self.read_checked(other, table))
        return paths

    def damage(self, snapshot: Snapshot) -> dict[str, LakeDamage]:
        """Verify a snapshot's files, and return the error for each table that is damaged."""
        found = {}
        for table in snapshot.files:
            try:
                self.read_checked(snapshot, table)
            except LakeDamage as error:
                found[table] = error
        return found

    def unlisted(self, manifest: Manifest) -> dict[str, int]:
        """Find the folders that the manifest does not list, each with its creation time."""
        if isinstance(self.store, FolderStore):  # quicker, and it finds empty folders too
            folders = {f"snapshots/{path.name}" for path in self.store.root.glob("snapshots/*")}
        else:
            folders = {key.rpartition("/")[0] for key in self.store.keys("snapshots")}
        folders -= {snapshot.folder for snapshot in manifest.snapshots + manifest.retired}
        return {
            folder: int(match[1])
            for folder in sorted(folders)
            if (match := _FOLDER.fullmatch(folder))
        }

    def delete_folder(self, folder: str) -> None:
        """Delete a snapshot's folder and its files."""
        for key in self.store.keys(folder):
            self.store.delete(key)
        if isinstance(self.store, FolderStore):
            with suppress(FileNotFoundError):
                (self.store.root / folder).rmdir()

    def sweep(self, since: int) -> None:
        """Delete uncommitted folders written after `since`. The caller holds the lock.

        An older folder is left to `prune`, because it may be unlisted only since a manifest was
        lost.
        """
        manifest = self._erase_retired_scans()
        self._repair_copies(manifest.number)
        if manifest.number and manifest.format_version == format_version():
            self.store.create(NEWEST_KEY, b"%d\n" % manifest.number, overwrite=True)
        for key, number in self.manifest_numbers().items():
            kept = _KEPT_MANIFESTS if key.startswith(MANIFEST_FOLDERS[0]) else 1
            if number <= manifest.number - kept:
                self.store.delete(key)
        if self.store.is_shared:
            return  # another machine may be about to commit its folders
        for folder, created in self.unlisted(manifest).items():
            if created >= since:
                self.delete_folder(folder)
        for key in (key for folder in MANIFEST_FOLDERS for key in self.store.keys(folder)):
            if TEMPORARY_PREFIX in key:
                self.store.delete(key)

    def _erase_retired_scans(self) -> Manifest:
        """Delete a removed or superseded scan without waiting for `prune`: it may hold secrets."""
        manifest = self.manifest()
        live = {snapshot.folder for snapshot in manifest.snapshots}
        scans = {scan.folder for scan in manifest.retired if scan.source == USAGE} - live
        if not scans or manifest.format_version != format_version():
            return manifest
        for folder in scans:
            self.delete_folder(folder)
        return self.commit(
            lambda latest: replace(
                latest, retired=[other for other in latest.retired if other.folder not in scans]
            )
        )

    def _repair_copies(self, number: int) -> None:
        keys = manifest_keys(number)
        if intact := [key for key in keys if self.read_manifest(key)]:
            for key in set(keys) - set(intact):
                self.store.delete(key)
                self.store.create(key, self.store.read(intact[0]))

    def _unreadable(self, key: str, error: OSError) -> SigmartError:
        cause = f"cannot be read ({error.strerror or error})"
        return SigmartError(self.store.describe(key), cause, "Check its permissions and the disk.")


_last_parsed: dict[bytes, Manifest] = {}


def _parsed(data: bytes, subject: object) -> Manifest:
    """Cache the last manifest: a run reads it many times, and a large one is slow to parse."""
    manifest = _last_parsed.get(data)
    # One of another format must be migrated or refused each time, so it is not cached.
    if manifest is None or manifest.format_version != format_version():
        manifest = decode_manifest(data, subject)
        _last_parsed.clear()
        if manifest.format_version == format_version():
            _last_parsed[data] = manifest
    return manifest


def manifest_keys(number: int) -> list[str]:
    """Return the keys of both copies of a manifest."""
    return [f"{folder}/{number:010}.json" for folder in MANIFEST_FOLDERS]


def _new_folder(snapshot_id: str) -> str:
    return f"snapshots/{snapshot_id}-{now_ms()}-{os.urandom(3).hex()}"


def now_ms() -> int:
    """Return the time in milliseconds, as it appears in the names of folders."""
    return time.time_ns() // 1_000_000
