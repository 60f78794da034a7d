"""Decides how newly read snapshots enter the manifest: added, superseding or unchanged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sigmart_warehouse.lake.manifest import Manifest, Snapshot

Outcome = Literal["added", "labelled", "superseded", "extended", "unchanged"]


@dataclass(frozen=True)
class Candidate:
    """A snapshot whose files are written, but which no manifest lists yet."""

    snapshot: Snapshot
    extends: str | None = None  # id of the earlier snapshot whose other modules it includes


@dataclass(frozen=True)
class Admission:
    """What happened to a candidate, and which snapshot it replaced."""

    outcome: Outcome
    snapshot: Snapshot  # the loaded snapshot that holds the candidate's rows
    replaced: Snapshot | None = None


def admit(manifest: Manifest, candidates: Sequence[Candidate]) -> tuple[Manifest, list[Admission]]:
    """Add the candidates to the manifest, and return it with the outcome for each."""
    live = {snapshot.key: snapshot for snapshot in manifest.snapshots}
    # Outdated content goes first, so that no candidate is taken for a copy of it.
    newest = {candidate.snapshot.key: candidate.snapshot.digest for candidate in candidates}
    outdated = {
        key: live.pop(key)
        for key, digest in newest.items()
        if key in live and live[key].digest != digest
    }
    admissions = []
    for candidate in candidates:
        new = candidate.snapshot
        earlier = outdated.pop(new.key, None) or live.get(new.key)
        admissions.append(_admit_one(live, candidate, earlier))

    kept = {snapshot.folder for snapshot in live.values()}
    known = [*manifest.snapshots, *(admission.snapshot for admission in admissions)]
    retired = {
        snapshot.folder: snapshot
        for snapshot in [*manifest.retired, *known]
        if snapshot.folder not in kept
    }
    return replace(manifest, snapshots=[*live.values()], retired=[*retired.values()]), admissions


def _admit_one(
    live: dict[tuple[str, str, str], Snapshot], candidate: Candidate, earlier: Snapshot | None
) -> Admission:
    new = candidate.snapshot
    duplicates = [
        snapshot
        for snapshot in live.values()
        if snapshot.digest == new.digest and snapshot.may_be_same_project(new)
    ]
    for duplicate in duplicates:
        is_same_release = duplicate.release_key == new.release_key
        if is_same_release and new.released_at not in (None, duplicate.released_at):
            del live[duplicate.key]
            live[new.key] = new
            return Admission("labelled", new, duplicate)
        if new.version is None or is_same_release:
            if earlier is None or earlier is duplicate:
                return Admission("unchanged", duplicate)
            live.pop(earlier.key, None)
            return Admission("superseded", duplicate, earlier)

    extended = [snapshot for snapshot in live.values() if snapshot.snapshot_id == candidate.extends]
    unlabelled = [
        snapshot for snapshot in duplicates + extended if snapshot.version is None and new.version
    ]
    for snapshot in unlabelled:
        live.pop(snapshot.key, None)
    live[new.key] = new
    if earlier:
        is_part = earlier.snapshot_id == candidate.extends
        return Admission("extended" if is_part else "superseded", new, earlier)
    if unlabelled:
        return Admission("labelled", new, unlabelled[0])
    return Admission("added", new)
