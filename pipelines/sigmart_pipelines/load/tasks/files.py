"""Reads a bundle of files, and writes a folder of Parquet for each library in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from sigmart_pipelines.config.release_dates import supplied_date
from sigmart_pipelines.load.gc_tuning import collect_between_tasks, gc_paused
from sigmart_pipelines.load.plan.discovery import FileTask, rejection
from sigmart_pipelines.readers.interface import Context
from sigmart_pipelines.readers.records import Extract
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.transform.batches import flatten_extracts
from sigmart_pipelines.transform.frames import Frames, merge_partial
from sigmart_pipelines.transform.snapshot import SnapshotInfo, read_snapshot, write_snapshot
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.identity import select_named
from sigmart_warehouse.core.libraries import STDLIB, known_distribution
from sigmart_warehouse.core.versions import NO_VERSION, version_key
from sigmart_warehouse.lake.admission import Candidate
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Problem, Snapshot

_DAMAGE_CODES = ("unreadable_module", "skipped_file")


@dataclass
class TaskResult:
    """The snapshots that a task wrote, and its problems."""

    candidates: list[Candidate] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # what was rejected
    warnings: list[Problem] = field(default_factory=list)  # also in the snapshots' diagnostics
    is_damaged: bool = False  # earlier snapshots of the input fill its gaps


@dataclass(frozen=True)
class FetchedFile:
    """What the package index says about a downloaded file."""

    distribution: str
    version: str
    file: Path
    released_at: str | None
    previous_version: str | None

    @property
    def folder(self) -> str:
        """The download folder, which must not appear in any row."""
        return f"{self.file.parent.as_posix()}/"

    def shorten(self, origin: str) -> str:
        """Remove the download folder from a path."""
        return origin.removeprefix(self.folder)


def run_file_task(
    task: FileTask,
    lake: Lake,
    live: Sequence[Snapshot],
    context: Context,
    label: FetchedFile | None = None,
) -> TaskResult:
    """Read the files and write Parquet. It commits nothing, so it can run on any machine."""
    result = TaskResult()
    try:
        with gc_paused():
            collect_between_tasks()
            extracts = _apply_options(task, list(READERS[task.source].read(task.bundle, context)))
            for extract, frames in flatten_extracts(extracts, context):
                _run_extract(task, extract, frames, lake, live, label, result)
    except InputError as error:
        result.problems.append(rejection(error))
    return result


def _apply_options(task: FileTask, extracts: list[Extract]) -> list[Extract]:
    """Apply the user's --library and --version."""
    if task.library:
        extracts = select_named(task.library, extracts)
    if task.version and len({extract.library for extract in extracts}) < len(extracts):
        return _select_version(task, task.version, extracts)
    if task.version == NO_VERSION:
        for extract in extracts:
            extract.version = None
    elif task.version:
        labelled = [extract for extract in extracts if extract.library != STDLIB] or extracts
        if len({extract.distribution or extract.library for extract in labelled}) > 1:
            libraries = ", ".join(extract.library for extract in labelled[:8])
            raise InputError(
                task.bundle.origin,
                f"it holds several libraries ({libraries}), which cannot all be version "
                f"{task.version}",
                "Add --library to say which one is meant.",
            )
        for extract in labelled:
            extract.version = task.version
    return extracts


def _select_version(task: FileTask, version: str, extracts: list[Extract]) -> list[Extract]:
    """Keep one version of a catalog that describes several."""
    wanted = version_key(version)
    if chosen := [one for one in extracts if one.version and version_key(one.version) == wanted]:
        return chosen
    stated = ", ".join(dict.fromkeys(extract.version or "none" for extract in extracts))
    cause = f"it describes several versions ({stated}), and {version} is not among them"
    raise InputError(task.bundle.origin, cause, "Leave out --version, or name one of them.")


def _run_extract(
    task: FileTask,
    extract: Extract,
    frames: Frames,
    lake: Lake,
    live: Sequence[Snapshot],
    label: FetchedFile | None,
    result: TaskResult,
) -> None:
    notable = frames["diagnostics"].filter(pl.col("severity") != "info")
    found = [
        Problem(*row) for row in notable.select("origin", "severity", "code", "message").iter_rows()
    ]
    # Code that does not parse is a fact about a library. A record that does not is a damaged file.
    damage = [] if task.source == "source" else [one for one in found if one.code in _DAMAGE_CODES]
    found = [replace(one, severity="error") if one in damage else one for one in found]
    result.is_damaged |= bool(damage)
    if not frames["modules"]["is_read"].fill_null(True).any():
        # Nothing is left to publish, and it must not replace what was loaded before.
        result.problems += found
        return
    result.problems += [problem for problem in found if problem.severity == "error"]
    result.warnings += [problem for problem in found if problem.severity == "warning"]
    frames["diagnostics"] = frames["diagnostics"].with_columns(
        pl.col("severity").replace("error", "warning")
    )
    heading = SnapshotInfo(
        library=extract.library,
        source=task.source,
        version=extract.version,
        origin=task.bundle.origin,
        distribution=extract.distribution or known_distribution(extract.library),
        is_complete=extract.is_complete,
        knows_defaults=extract.knows_defaults,
        python_version=extract.python_version,
    )
    if label:
        distribution = extract.distribution or label.distribution
        heading = replace(
            heading,
            version=label.version,
            distribution=distribution,
            origin=label.file.name,
            released_at=label.released_at,
            previous_version=label.previous_version,
        )
        shortened = pl.col("origin").str.strip_prefix(label.folder)
        frames["diagnostics"] = frames["diagnostics"].with_columns(shortened)
    if heading.library != STDLIB and (date := supplied_date(task.released, heading.version)):
        heading = replace(heading, released_at=date)
    if task.bundle.is_part or damage:  # what a damaged file held before stays loaded
        result.candidates.append(
            _add_to_earlier_parts(lake, live, heading, frames, task.bundle.is_part)
        )
    else:
        result.candidates.append(Candidate(write_snapshot(lake, heading, frames)))


def _add_to_earlier_parts(
    lake: Lake, live: Sequence[Snapshot], heading: SnapshotInfo, frames: Frames, is_part: bool
) -> Candidate:
    def release(version: str | None) -> str | None:
        return version and version_key(version)

    def added_to(earlier: Snapshot) -> Candidate:
        whole = merge_partial(read_snapshot(lake, earlier), frames)
        dated = replace(heading, released_at=heading.released_at or earlier.released_at)
        return Candidate(write_snapshot(lake, dated, whole), extends=earlier.snapshot_id)

    place = (heading.library, heading.source, heading.origin)
    siblings = {
        release(snapshot.version): snapshot
        for snapshot in live
        if (snapshot.library, snapshot.source, snapshot.origin) == place
    }
    if earlier := siblings.get(release(heading.version)) or (is_part and siblings.get(None)):
        return added_to(earlier)
    if heading.version is None and is_part:
        # A part of a labelled snapshot is nothing new. Anything else may be another release.
        for labelled in siblings.values():
            if (candidate := added_to(labelled)).snapshot.digest == labelled.digest:
                return candidate
    return Candidate(write_snapshot(lake, heading, frames))
