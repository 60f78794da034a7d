"""Removes snapshots from the warehouse, and deletes the files that are no longer needed."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError, writing
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.identity import select_named
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake, now_ms
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Problem, Snapshot
from sigmart_warehouse.publish.transaction import (
    StatusCallback,
    check_and_commit,
    lock_for_writing,
    no_status,
    require_home,
)

_SHARED_GRACE_MS = 24 * 3600 * 1000  # for another machine to commit what it has written
_LISTED = 8


@dataclass(frozen=True)
class Selection:
    """The snapshots to remove: ids, or one library or origin with an optional version."""

    words: Sequence[str]
    source: str | None = None
    every_release: bool = False

    def of(self, manifest: Manifest) -> list[Snapshot]:
        """Find the selected snapshots. Raises an error if none match or the choice is unclear."""
        by_id = {snapshot.snapshot_id: snapshot for snapshot in manifest.snapshots}
        if self.words and by_id.keys() >= set(self.words):
            return [by_id[word] for word in dict.fromkeys(self.words)]
        words = [part for word in self.words for part in word.split("==")]
        subject = " ".join(self.words) or "remove"
        if len(words) not in (1, 2):
            remedy = "Give LIBRARY [VERSION], or ids that `sigmart status` lists."
            raise SigmartError(subject, "these are not ids of loaded snapshots", remedy)
        named = self._named(manifest, words[0])
        found = named
        if version := words[1:] and version_key(words[1]):
            found = [
                snapshot
                for snapshot in named
                if snapshot.version and version_key(snapshot.version) == version
            ]
        if not found:
            remedy = f"There is {_listing(named)}." if named else "`sigmart status` lists them."
            raise SigmartError(subject, "no such snapshot is loaded", remedy)
        if len(found) > 1 and not version and not self.every_release:
            remedy = "Add a version or --source, give an id, or remove them all with --all."
            raise SigmartError(subject, f"has several snapshots: {_listing(found)}", remedy)
        return found

    def _named(self, manifest: Manifest, name: str) -> list[Snapshot]:
        allowed = [
            snapshot
            for snapshot in manifest.snapshots
            if (snapshot.source == self.source if self.source else snapshot.source != USAGE)
        ]
        origin = os.path.realpath(name).replace(os.sep, "/")
        from_origin = [snapshot for snapshot in allowed if snapshot.origin == origin]
        return from_origin + [one for one in select_named(name, allowed) if one.origin != origin]


def _listing(snapshots: list[Snapshot]) -> str:
    labels = [f"{snapshot.label} [{snapshot.snapshot_id}]" for snapshot in snapshots[:_LISTED]]
    return ", ".join(labels) + (", ..." if len(snapshots) > _LISTED else "")


def remove(
    home: Home, selection: Selection, report_status: StatusCallback = no_status
) -> tuple[list[Snapshot], list[Problem]]:
    """Remove snapshots, and return them with any warnings.

    A usage scan is erased at once. The files of any other snapshot stay until they are pruned.
    """
    require_home(home)
    with lock_for_writing(home, report_status) as lake:
        manifest = lake.manifest()
        chosen = selection.of(manifest)
        kept_out = [replace(snapshot, files={}) for snapshot in chosen if snapshot.source != USAGE]
        manifest = replace(
            manifest,
            snapshots=[snapshot for snapshot in manifest.snapshots if snapshot not in chosen],
            retired=manifest.retired + chosen,
            removed=manifest.removed + kept_out,
        )
        return chosen, check_and_commit(home, lake, manifest)


class PrunableFolder(NamedTuple):
    """A folder of the lake that the warehouse does not need."""

    snapshot: str | None
    reason: str
    bytes: int | None  # only the manifest knows it
    folder: str


def prune(
    home: Home, *, dry_run: bool = False, report_status: StatusCallback = no_status
) -> list[PrunableFolder]:
    """Delete the folders of removed, superseded and uncommitted snapshots."""
    require_home(home)
    if dry_run:  # no lock and no mark, so that it writes nothing at all
        lake = Lake.of(home)
        return _prunable_folders(lake, lake.manifest())
    with lock_for_writing(home, report_status) as lake:
        prunable = _prunable_folders(lake, lake.manifest())
        with writing(home.lake):
            _delete(lake, prunable)
    return prunable


def _delete(lake: Lake, prunable: list[PrunableFolder]) -> None:
    # The files go first: that frees a full disk, and a retired snapshot is never read.
    for folder in prunable:
        lake.delete_folder(folder.folder)
    manifest = lake.commit(lambda latest: _without(latest, {folder.folder for folder in prunable}))
    # Earlier manifests list files that are gone, so they are no longer a way back.
    for key, number in lake.manifest_numbers().items():
        if number < manifest.number:
            lake.store.delete(key)


def _without(manifest: Manifest, pruned: set[str]) -> Manifest:
    """Drop pruned entries, but keep one, with no files, if its input would be loaded again."""
    recorded_ids = {
        snapshot_id for record in manifest.records for snapshot_id in record.snapshot_ids
    }
    needed = recorded_ids - {
        snapshot.snapshot_id for snapshot in manifest.snapshots + manifest.removed
    }
    retired = [
        replace(snapshot, files={}) if snapshot.folder in pruned else snapshot
        for snapshot in manifest.retired
        if snapshot.folder not in pruned or (snapshot.version and snapshot.snapshot_id in needed)
    ]
    return replace(manifest, retired=retired)


def _prunable_folders(lake: Lake, manifest: Manifest) -> list[PrunableFolder]:
    live = {snapshot.folder for snapshot in manifest.snapshots}
    removed = {snapshot.folder for snapshot in manifest.removed}
    prunable = [
        PrunableFolder(
            snapshot.label,
            "removed" if snapshot.folder in removed else "superseded",
            sum(file.size for file in snapshot.files.values()),
            snapshot.folder,
        )
        for snapshot in manifest.retired
        if snapshot.files and snapshot.folder not in live
    ]
    return prunable + [
        PrunableFolder(None, "unlisted", None, folder)
        for folder, created in lake.unlisted(manifest).items()
        if not lake.store.is_shared or created < now_ms() - _SHARED_GRACE_MS
    ]
