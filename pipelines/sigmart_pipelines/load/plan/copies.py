"""Chooses the snapshots to copy from another lake: all of an input, or one release of a mirror."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sigmart_pipelines.load.plan.ingest_cache import OWN_INDEX
from sigmart_pipelines.readers.versions import are_current, reader_versions
from sigmart_pipelines.sources.lakes import OtherLake
from sigmart_warehouse.core.identity import select_named
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import Snapshot

if TYPE_CHECKING:
    from sigmart_pipelines.sources.pins import Pin

# A checkout may state the version of a release that it differs from.
_BUILT_FILE = re.compile(r"\.(whl|zip|tar\.gz|tar\.bz2)(/|$)")
_NO_RELEASE = " not for a mirror"


@dataclass(frozen=True)
class CopyTask:
    """Snapshots to copy from another lake."""

    lake: OtherLake
    snapshots: tuple[Snapshot, ...]
    is_current: bool = True  # whether today's readers made them
    is_release: bool = True  # whether the lake could provide them as a mirror

    @property
    def name(self) -> str:
        """Its name in messages."""
        return ", ".join(snapshot.label for snapshot in self.snapshots)

    @property
    def fingerprint(self) -> str:
        """The task's key in the manifest, from which a reader of this lake learns the same."""
        readers = reader_versions(snapshot.source for snapshot in self.snapshots)
        mark = "" if self.is_release else _NO_RELEASE
        return f"{readers if self.is_current else 'other'} {self.snapshots[0].folder}{mark}"


def copy_tasks(lake: OtherLake, library: str | None) -> list[CopyTask]:
    """Make a task for each snapshot of the lake, or of one library in it."""
    made_by = defaultdict(list)
    for record in lake.manifest.records:
        for fingerprint, ids in record.tasks.items():
            for snapshot_id in ids:
                made_by[snapshot_id].append(fingerprint)

    def is_current(snapshot: Snapshot) -> bool:
        return any(are_current(by, [snapshot.source]) for by in made_by[snapshot.snapshot_id])

    whole = {
        snapshot.snapshot_id
        for release, snapshots in mirrored_releases(lake).items()
        if not (release.library or release.has_own_index)
        for snapshot in snapshots
    }
    return [
        CopyTask(lake, (snapshot,), is_current(snapshot), snapshot.snapshot_id in whole)
        for snapshot in lake.snapshots(library)
    ]


class Release(NamedTuple):
    """A release, as an input asked for it."""

    name: str
    version_key: str
    has_own_index: bool  # a lock file's own index may have another project of the same name
    library: str | None  # if the input took only one


def mirrored_releases(lake: OtherLake) -> dict[Release, list[Snapshot]]:
    """Find the releases in a lake that fetching and reading them here would give too."""
    built = {
        snapshot.snapshot_id: snapshot
        for snapshot in lake.snapshots()
        if snapshot.source == "source" and _BUILT_FILE.search(snapshot.origin)
    }
    releases: dict[Release, list[Snapshot]] = {}
    for record in lake.manifest.records:
        found = defaultdict(list)
        for key, ids in record.tasks.items():
            is_usable = are_current(key, ["source"]) and not key.endswith(_NO_RELEASE)
            for one in map(built.__getitem__, ids) if is_usable and built.keys() >= {*ids} else ():
                if one.distribution and one.version:
                    pin = normalize_name(one.distribution), version_key(one.version)
                    found[Release(*pin, key.endswith(OWN_INDEX), record.input.library)].append(one)
        if record.input.version is None:  # a label may not be the version of the file
            releases.update(found)
    return releases


def find_release(
    releases: dict[Release, list[Snapshot]], pin: "Pin", library: str | None
) -> tuple[Snapshot, ...]:
    """Look up the snapshots of a release, or of one library in it."""
    whole = Release(pin.name, version_key(pin.version), pin.has_own_index, None)
    snapshots = releases.get(whole) or releases.get(whole._replace(library=library), [])
    return tuple(select_named(library, snapshots) if library else snapshots)
