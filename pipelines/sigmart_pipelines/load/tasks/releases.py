"""Reads a fetched release, on whichever machine has its file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.plan.discovery import FileTask, rejection
from sigmart_pipelines.load.tasks.files import FetchedFile, TaskResult, run_file_task
from sigmart_pipelines.readers.interface import Context
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.sources.files.archives import expand
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.lake import Lake

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.downloads import Download


@dataclass(frozen=True)
class ReleaseTask:
    """A release to download and read."""

    download: "Download"
    library: str | None
    path: Path | None = None  # None until it is downloaded
    released: tuple[str, ...] = ()


def run_release_task(release: ReleaseTask, lake: Lake, context: Context) -> TaskResult:
    """Read a downloaded wheel or source archive and write Parquet."""
    assert release.path
    download = release.download
    label = FetchedFile(
        download.pin.name,
        download.version,
        release.path,
        download.released_at,
        download.previous_version,
    )
    try:
        tasks, result = _source_tasks(release.path, release.library, context.limits), TaskResult()
    except InputError as error:
        tasks, result = [], TaskResult(problems=[rejection(error)])
    for task in tasks:
        read = run_file_task(replace(task, released=release.released), lake, (), context, label)
        result.candidates += read.candidates
        result.problems += read.problems
        result.warnings += read.warnings
    for found in (result.problems, result.warnings):
        found[:] = [replace(problem, origin=label.shorten(problem.origin)) for problem in found]
    return result


def _source_tasks(path: Path, library: str | None, limits: Limits) -> list[FileTask]:
    """Read only the code, since any dumps among a release's data files describe something else."""
    [archive] = list_files(str(path), limits)
    bundles = READERS["source"].claim(expand(archive, limits))
    return [FileTask("source", bundle, library, None) for bundle in bundles]
