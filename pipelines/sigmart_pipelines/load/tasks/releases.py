"""Reads a fetched release, on whichever machine has its file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.plan.discovery import Job, rejection
from sigmart_pipelines.load.tasks.files import JobResult, Label, run_job
from sigmart_pipelines.readers.interface import Context
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.sources.files.archives import expand
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.lake import Lake

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.downloads import Download


@dataclass(frozen=True)
class Release:
    download: "Download"
    library: str | None
    path: Path | None = None  # None until it is downloaded


def run_release(release: Release, lake: Lake, context: Context) -> JobResult:
    assert release.path
    label = Label(release.download.pin.name, release.download.version, release.path)
    try:
        jobs, result = _source_jobs(release.path, release.library, context.limits), JobResult()
    except InputError as error:
        jobs, result = [], JobResult(problems=[rejection(error)])
    for job in jobs:
        read = run_job(job, lake, (), context, label)
        result.candidates += read.candidates
        result.problems += read.problems
        result.warnings += read.warnings
    for found in (result.problems, result.warnings):
        found[:] = [replace(each, origin=label.shorten(each.origin)) for each in found]
    return result


def _source_jobs(path: Path, library: str | None, limits: Limits) -> list[Job]:
    """A release stands for its code: dumps among its data files describe something else."""
    [archive] = list_files(str(path), limits)
    bundles = READERS["source"].claim(expand(archive, limits))
    return [Job("source", each, library, None) for each in bundles]
