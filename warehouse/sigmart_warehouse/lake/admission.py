"""What becomes of freshly read snapshots: added, labelled, superseding or unchanged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sigmart_warehouse.lake.manifest import Manifest, Snapshot

Outcome = Literal["added", "labelled", "superseded", "extended", "unchanged"]


@dataclass(frozen=True)
class Candidate:
    snapshot: Snapshot
    extends: str | None = None  # id of the snapshot whose other modules it took over


@dataclass(frozen=True)
class Admission:
    outcome: Outcome
    snapshot: Snapshot  # the one that now stands for the candidate's content
    replaced: Snapshot | None = None


def admit(manifest: Manifest, candidates: Sequence[Candidate]) -> tuple[Manifest, list[Admission]]:
    """The manifest with the candidates in it, and the outcome for each of them."""
    live = {snapshot.key: snapshot for snapshot in manifest.snapshots}
    # Outdated content goes first, so that no candidate is taken for a copy of it.
    newest = {each.snapshot.key: each.snapshot.digest for each in candidates}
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
    known = [*manifest.snapshots, *(each.snapshot for each in admissions)]
    retired = {each.folder: each for each in [*manifest.retired, *known] if each.folder not in kept}
    return replace(manifest, snapshots=[*live.values()], retired=[*retired.values()]), admissions


def _admit_one(
    live: dict[tuple[str, str, str], Snapshot], candidate: Candidate, earlier: Snapshot | None
) -> Admission:
    new = candidate.snapshot
    twins = [each for each in live.values() if each.digest == new.digest]
    for twin in twins:
        if new.version is None or twin.key == new.key:
            if earlier is None or earlier is twin:
                return Admission("unchanged", twin)
            live.pop(earlier.key, None)
            return Admission("superseded", twin, earlier)

    extended = [each for each in live.values() if each.snapshot_id == candidate.extends]
    unlabelled = [each for each in twins + extended if each.version is None and new.version]
    for each in unlabelled:
        live.pop(each.key, None)
    live[new.key] = new
    if earlier:
        is_part = earlier.snapshot_id == candidate.extends
        return Admission("extended" if is_part else "superseded", new, earlier)
    if unlabelled:
        return Admission("labelled", new, unlabelled[0])
    return Admission("added", new)
