"""Runs one job: reads its bundle and writes a folder of Parquet for each library in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from sigmart_pipelines.load.gc_tuning import collect_between_tasks, gc_paused
from sigmart_pipelines.load.plan.discovery import Job, rejection
from sigmart_pipelines.readers.interface import Context
from sigmart_pipelines.readers.records import Extract
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.transform.batches import flatten_extracts
from sigmart_pipelines.transform.frames import Frames, merge_partial
from sigmart_pipelines.transform.snapshot import SnapshotInfo, read_snapshot, write_snapshot
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import STDLIB, is_named, known_distribution
from sigmart_warehouse.core.versions import NO_VERSION, version_key
from sigmart_warehouse.lake.admission import Candidate
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Problem, Snapshot


@dataclass
class JobResult:
    candidates: list[Candidate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # what was rejected
    warnings: list[Problem] = field(default_factory=list)  # also in the snapshots' diagnostics


@dataclass(frozen=True)
class Label:
    """What the index says of a fetched file."""

    distribution: str
    version: str
    file: Path

    @property
    def folder(self) -> str:
        """Where the file happens to lie, which no row should tell."""
        return f"{self.file.parent.as_posix()}/"

    def shorten(self, origin: str) -> str:
        return origin.removeprefix(self.folder)


def run_job(
    job: Job, lake: Lake, live: Sequence[Snapshot], context: Context, label: Label | None = None
) -> JobResult:
    """Writes files but commits nothing, so it can run on any machine that reaches the lake."""
    result = JobResult()
    try:
        with gc_paused():
            collect_between_tasks()
            extracts = _wanted(job, list(READERS[job.source].read(job.bundle, context)))
            for extract, frames in flatten_extracts(extracts, context):
                _run_extract(job, extract, frames, lake, live, label, result)
    except InputError as error:
        result.problems.append(rejection(error))
    return result


def _wanted(job: Job, extracts: list[Extract]) -> list[Extract]:
    """Applies the user's --library and --version."""
    if job.library:
        named = [e for e in extracts if is_named(job.library, e.library, e.distribution)]
        # The distribution torch also holds functorch, which is another library.
        extracts = [e for e in named if is_named(job.library, e.library, e.library)] or named
    if job.version == NO_VERSION:
        for extract in extracts:
            extract.version = None
    elif job.version:
        labelled = [e for e in extracts if e.library != STDLIB] or extracts
        if len({each.distribution or each.library for each in labelled}) > 1:
            raise InputError(
                job.bundle.origin,
                f"it holds several libraries ({', '.join(e.library for e in labelled[:8])}), "
                f"which cannot all be version {job.version}",
                "Add --library to say which one is meant.",
            )
        for extract in labelled:
            extract.version = job.version
    return extracts


def _run_extract(
    job: Job,
    extract: Extract,
    frames: Frames,
    lake: Lake,
    live: Sequence[Snapshot],
    label: Label | None,
    result: JobResult,
) -> None:
    notable = frames["diagnostics"].filter(pl.col("severity") != "info")
    found = [
        Problem(*row) for row in notable.select("origin", "severity", "code", "message").iter_rows()
    ]
    if not frames["modules"]["is_read"].fill_null(True).any():
        # Nothing is left to publish, and nothing that was loaded before may give way to it.
        result.problems += found
        return
    result.problems += [each for each in found if each.severity == "error"]
    result.warnings += [each for each in found if each.severity == "warning"]
    frames["diagnostics"] = frames["diagnostics"].filter(pl.col("severity") != "error")
    heading = SnapshotInfo(
        library=extract.library,
        source=job.source,
        version=extract.version,
        origin=job.bundle.origin,
        distribution=extract.distribution or known_distribution(extract.library),
        is_complete=extract.is_complete,
        knows_defaults=extract.knows_defaults,
    )
    if label:
        distribution = extract.distribution or label.distribution
        heading = replace(
            heading, version=label.version, distribution=distribution, origin=label.file.name
        )
        shortened = pl.col("origin").str.strip_prefix(label.folder)
        frames["diagnostics"] = frames["diagnostics"].with_columns(shortened)
    if job.bundle.is_part:
        result.candidates.append(_add_to_earlier_parts(lake, live, heading, frames))
    else:
        result.candidates.append(Candidate(write_snapshot(lake, heading, frames)))


def _add_to_earlier_parts(
    lake: Lake, live: Sequence[Snapshot], heading: SnapshotInfo, frames: Frames
) -> Candidate:
    def release(version: str | None) -> str | None:
        return version and version_key(version)

    def added_to(earlier: Snapshot) -> Candidate:
        whole = merge_partial(read_snapshot(lake, earlier), frames)
        return Candidate(write_snapshot(lake, heading, whole), extends=earlier.snapshot_id)

    place = (heading.library, heading.source, heading.origin)
    siblings = {release(e.version): e for e in live if (e.library, e.source, e.origin) == place}
    if earlier := siblings.get(release(heading.version)) or siblings.get(None):
        return added_to(earlier)
    if heading.version is None:
        # A part of a labelled snapshot is nothing new. Anything else may be another release.
        for labelled in siblings.values():
            if (candidate := added_to(labelled)).snapshot.digest == labelled.digest:
                return candidate
    return Candidate(write_snapshot(lake, heading, frames))
