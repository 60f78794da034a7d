"""Reads a fetched release, on whichever machine has its file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.extraction import JobResult, Label, run_job
from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.inputs.walk import list_files
from sigmart_pipelines.jobs import Job, find_jobs, rejection
from sigmart_pipelines.reading import Context
from sigmart_warehouse.errors import InputError
from sigmart_warehouse.lake import Lake
from sigmart_warehouse.manifest import InputSpec, Problem

if TYPE_CHECKING:
    from sigmart_pipelines.fetch.downloads import Download


@dataclass(frozen=True)
class Release:
    download: "Download"
    library: str | None
    path: Path | None = None  # None until it is downloaded


def run_release(release: Release, lake: Lake, context: Context) -> JobResult:
    assert release.path
    label = Label(release.download.pin.name, release.download.version, release.path)
    try:
        jobs, problems = _source_jobs(release.path, release.library, context.limits)
    except InputError as error:
        jobs, problems = [], [rejection(error)]
    result = JobResult(problems=problems)
    for job in jobs:
        read = run_job(job, lake, (), context, label)
        result.candidates += read.candidates
        result.problems += read.problems
        result.warnings += read.warnings
    for found in (result.problems, result.warnings):
        found[:] = [replace(each, origin=label.shorten(each.origin)) for each in found]
    return result


def _source_jobs(
    path: Path, library: str | None, limits: Limits
) -> tuple[list[Job], list[Problem]]:
    """A release stands for its code: dumps among its data files describe something else."""
    spec = InputSpec(str(path), library)
    jobs, problems = find_jobs(spec, list_files(spec.location, limits), limits)
    # That a release holds no Python is for the caller to judge: in a lock file it is usual.
    errors = [e for e in problems if e.severity == "error" and "nothing to load" not in e.message]
    return [each for each in jobs if each.source == "source"], errors
