"""Scans a project and commits its call sites to the lake, replacing its previous scan."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import polars as pl

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import CallOutcome
from sigmart_impact.project.documents import Project, Skipped
from sigmart_impact.project.files import find_files, printable_path
from sigmart_impact.scanner.scan import Scan, scan
from sigmart_impact.tables import call_frames, with_scan_columns
from sigmart_pipelines.transform.frames import Frames, content_digest
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.admission import Admission
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Snapshot
from sigmart_warehouse.publish.checks import check_new_files
from sigmart_warehouse.schema.usage_tables import USAGE_SCANS


def store_usage(
    home: Home, lake: Lake, paths: Sequence[str], against_id: str, keep_strings: bool = False
) -> tuple[Admission, list[Skipped]]:
    """Scan `paths` against a snapshot and commit the result. The caller holds the home's lock."""
    live = lake.manifest().snapshots
    against = next(
        (
            snapshot
            for snapshot in live
            if snapshot.snapshot_id == against_id and snapshot.source != USAGE
        ),
        None,
    )
    if against is None:
        raise SigmartError(
            against_id, "no such snapshot", "Run `sigmart status` to list the snapshots."
        )
    library = Library.read(home, [against_id])
    # Use absolute paths, so that a file shared by two projects can be counted once.
    scanned = scan(Project({path: printable_path(path) for path in find_files(paths)}), library)
    project = ", ".join(
        sorted({printable_path(os.path.realpath(os.path.expanduser(path))) for path in paths})
    )
    frames = call_frames(scanned, library, keep_strings) | {
        USAGE_SCANS.name: _build_totals(scanned, project, against)
    }
    digest = content_digest(against.library, f"{USAGE} {against.key}", frames)
    entry = replace(against, source=USAGE, origin=project, digest=digest)
    earlier = next((snapshot for snapshot in live if snapshot.key == entry.key), None)
    if earlier and earlier.digest == digest:
        return Admission("unchanged", earlier), scanned.skipped
    entry = _write_scan(lake, entry, frames)
    if failure := check_new_files(lake, [entry]).get(entry.snapshot_id):
        cause = f"its scan failed a check ({failure})"
        raise SigmartError(project, cause, "Please report this as a bug in sigmart.")
    lake.commit(lambda manifest: _replace_entry(manifest, entry))
    return Admission("superseded" if earlier else "added", entry, earlier), scanned.skipped


def _build_totals(scanned: Scan, project: str, against: Snapshot) -> pl.DataFrame:
    totals = {
        "project": project,
        "against_source": against.source,
        "files": scanned.files,
        "skipped": len(scanned.skipped),
        **{f"{outcome}_calls": scanned.calls[outcome] for outcome in CallOutcome},
    }
    schema = USAGE_SCANS.polars_schema()
    return pl.DataFrame([totals], schema={name: schema[name] for name in totals})


def _write_scan(lake: Lake, entry: Snapshot, frames: Frames) -> Snapshot:
    now = datetime.now(UTC).replace(tzinfo=None)
    entry = replace(
        entry,
        snapshot_id=hashlib.sha256(entry.digest.encode()).hexdigest()[:12],
        loaded_at=now.isoformat(timespec="seconds"),
    )
    frames = with_scan_columns(frames, vars(entry))
    totals = frames[USAGE_SCANS.name].with_columns(scanned_at=now)
    frames[USAGE_SCANS.name] = totals.select(USAGE_SCANS.column_names)
    folder, files = lake.write_frames(entry.snapshot_id, frames)
    return replace(entry, folder=folder, files=files)


def _replace_entry(manifest: Manifest, entry: Snapshot) -> Manifest:
    kept = [snapshot for snapshot in manifest.snapshots if snapshot.key != entry.key]
    outdated = [snapshot for snapshot in manifest.snapshots if snapshot.key == entry.key]
    return replace(manifest, snapshots=[*kept, entry], retired=[*manifest.retired, *outdated])
