"""Takes snapshots out of the warehouse, and deletes the files of those that are out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, write_failure
from sigmart_warehouse.core.libraries import is_named
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake, now
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Problem, Snapshot
from sigmart_warehouse.publish.transaction import Tell, install, require_home, tell_nobody, writing

_SHARED_GRACE_MS = 24 * 3600 * 1000  # for another machine to commit what it has written
_LISTED = 8


@dataclass(frozen=True)
class Selection:
    """Snapshot ids; or one library or origin, and perhaps a version."""

    words: Sequence[str]
    source: str | None = None
    every_release: bool = False

    def of(self, manifest: Manifest) -> list[Snapshot]:
        by_id = {each.snapshot_id: each for each in manifest.snapshots}
        if self.words and by_id.keys() >= set(self.words):
            return [by_id[each] for each in dict.fromkeys(self.words)]
        words = [part for word in self.words for part in word.split("==")]
        subject = " ".join(self.words) or "remove"
        if len(words) not in (1, 2):
            remedy = "Give LIBRARY [VERSION], or ids that `sigmart status` lists."
            raise SigmartError(subject, "these are not ids of loaded snapshots", remedy)
        named = [each for each in manifest.snapshots if self._is_of(each, words[0])]
        found = named
        if version := words[1:] and version_key(words[1]):
            found = [e for e in named if e.version and version_key(e.version) == version]
        if not found:
            remedy = f"There is {_listing(named)}." if named else "`sigmart status` lists them."
            raise SigmartError(subject, "no such snapshot is loaded", remedy)
        if len(found) > 1 and not version and not self.every_release:
            remedy = "Add a version or --source, give an id, or remove them all with --all."
            raise SigmartError(subject, f"has several snapshots: {_listing(found)}", remedy)
        return found

    def _is_of(self, snapshot: Snapshot, name: str) -> bool:
        if snapshot.source != self.source if self.source else snapshot.source == USAGE:
            return False
        is_origin = snapshot.origin == os.path.realpath(name).replace(os.sep, "/")
        return is_origin or is_named(name, snapshot.library, snapshot.distribution)


def _listing(snapshots: list[Snapshot]) -> str:
    labels = [f"{each.label} [{each.snapshot_id}]" for each in snapshots[:_LISTED]]
    return ", ".join(labels) + (", ..." if len(snapshots) > _LISTED else "")


def remove(
    home: Home, selection: Selection, tell: Tell = tell_nobody
) -> tuple[list[Snapshot], list[Problem]]:
    """Returns the snapshots, and warnings. Their files stay in the lake until it is pruned."""
    require_home(home)
    with writing(home, tell) as lake:
        manifest = lake.manifest()
        chosen = selection.of(manifest)
        kept_out = [replace(each, files={}) for each in chosen if each.source != USAGE]
        manifest = replace(
            manifest,
            snapshots=[each for each in manifest.snapshots if each not in chosen],
            retired=manifest.retired + chosen,
            removed=manifest.removed + kept_out,
        )
        return chosen, install(home, lake, manifest)


@dataclass(frozen=True)
class Waste:
    """Files of the lake that the warehouse does not need."""

    label: str | None
    reason: str
    folder: str
    size: int | None  # in bytes; only the manifest knows it


def prune(home: Home, *, dry_run: bool = False, tell: Tell = tell_nobody) -> list[Waste]:
    require_home(home)
    if dry_run:  # no lock and no mark, so that it writes nothing at all
        lake = Lake.of(home)
        return _waste(lake, lake.manifest())
    with writing(home, tell) as lake:
        waste = _waste(lake, lake.manifest())
        try:
            _delete(lake, waste)
        except OSError as error:
            raise write_failure(error.filename or home.lake, error) from error
    return waste


def _delete(lake: Lake, waste: list[Waste]) -> None:
    # The files go first: that frees a full disk, and a retired snapshot is never read.
    for each in waste:
        lake.delete_folder(each.folder)
    manifest = lake.commit(lambda latest: _without(latest, {each.folder for each in waste}))
    # Earlier manifests list files that are gone, so they are no longer a way back.
    for key, number in lake.manifest_numbers().items():
        if number < manifest.number:
            lake.store.delete(key)


def _without(manifest: Manifest, pruned: set[str]) -> Manifest:
    """An entry stays, with no files, while an unchanged input would otherwise load it again."""
    in_receipts = {each for receipt in manifest.receipts for each in receipt.snapshot_ids}
    needed = in_receipts - {each.snapshot_id for each in manifest.snapshots + manifest.removed}
    retired = [
        replace(each, files={}) if each.folder in pruned else each
        for each in manifest.retired
        if each.folder not in pruned or (each.version and each.snapshot_id in needed)
    ]
    return replace(manifest, retired=retired)


def _waste(lake: Lake, manifest: Manifest) -> list[Waste]:
    live = {each.folder for each in manifest.snapshots}
    removed = {each.folder for each in manifest.removed}
    waste = [
        Waste(
            each.label,
            "removed" if each.folder in removed or each.source == USAGE else "superseded",
            each.folder,
            sum(file.size for file in each.files.values()),
        )
        for each in manifest.retired
        if each.files and each.folder not in live
    ]
    return waste + [
        Waste(None, "unlisted", folder, None)
        for folder, begun in lake.unlisted(manifest).items()
        if not lake.store.is_shared or begun < now() - _SHARED_GRACE_MS
    ]
