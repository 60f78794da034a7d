"""The lake: Parquet files that never change, and numbered manifests that list them."""

import hashlib
import io
import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.files import TEMPORARY_PREFIX
from sigmart_warehouse.home import Home
from sigmart_warehouse.manifest import FORMAT_VERSION, Manifest, Snapshot, TableFile
from sigmart_warehouse.store import FolderStore, Store

if TYPE_CHECKING:
    import polars as pl

_MANIFEST_KEY = re.compile(r"manifests/\d{10}\.json")


@dataclass(frozen=True)
class Lake:
    store: Store

    @classmethod
    def of(cls, home: Home) -> "Lake":
        return cls(FolderStore(home.lake))

    def manifest(self) -> Manifest:
        """The newest manifest; an empty one for a new lake."""
        keys = [key for key in self.store.keys("manifests") if _MANIFEST_KEY.fullmatch(key)]
        if not keys:
            return Manifest()
        try:
            document = json.loads(self.store.read(keys[-1]))
            if document["format_version"] > FORMAT_VERSION:
                raise SigmartError(
                    self.store.local_path(keys[-1]),
                    f"has format {document['format_version']}, and this sigmart reads up to "
                    f"{FORMAT_VERSION}",
                    "Upgrade sigmart, or choose another --home.",
                )
            return Manifest.from_document(document)
        except (ValueError, KeyError, TypeError) as error:
            raise SigmartError(
                self.store.local_path(keys[-1]),
                "the manifest is damaged",
                "Delete this file to go back to the manifest before it, then run again.",
            ) from error

    def commit(self, change: Callable[[Manifest], Manifest]) -> Manifest:
        """Apply `change` to the newest manifest, and again if another writer got there first."""
        while True:
            current = self.manifest()
            changed = change(current)
            if changed == current:
                return current
            changed = replace(changed, number=current.number + 1)
            if self.store.create(f"manifests/{changed.number:010}.json", changed.to_json()):
                return changed

    def write_frames(
        self, snapshot_id: str, frames: "Mapping[str, pl.DataFrame]"
    ) -> tuple[str, dict[str, TableFile]]:
        """Write a new folder. Nothing reads it until a manifest lists it."""
        folder = f"snapshots/{snapshot_id}-{os.urandom(4).hex()}"
        files = {}
        for table, frame in frames.items():
            buffer = io.BytesIO()
            frame.write_parquet(buffer)
            data = buffer.getvalue()
            self.store.create(f"{folder}/{table}.parquet", data)
            files[table] = TableFile(frame.height, len(data), hashlib.sha256(data).hexdigest())
        return folder, files

    def read_frame(self, snapshot: Snapshot, table: str) -> "pl.DataFrame":
        import polars as pl

        return pl.read_parquet(self.store.read(snapshot.file_key(table)))

    def sweep(self, manifest: Manifest) -> None:
        """Delete what no manifest came to list. Only for the holder of the home's lock."""
        if not manifest.number:
            return  # with its manifests lost, a lake's files are all that is left
        listed = {each.folder for each in manifest.snapshots + manifest.retired}
        for key in self.store.keys("snapshots"):
            if key.rpartition("/")[0] not in listed:
                self.store.delete(key)
        for key in self.store.keys("manifests"):
            if TEMPORARY_PREFIX in key:
                self.store.delete(key)
