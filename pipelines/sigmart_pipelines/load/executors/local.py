"""Runs tasks on this machine's cores."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.load.plan.discovery import FileTask
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.load.tasks.files import TaskResult, run_file_task
from sigmart_pipelines.load.tasks.releases import ReleaseTask, run_release_task
from sigmart_pipelines.sources.index.errors import fetch_problem
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.client import Index

Task = FileTask | ReleaseTask

# Work is counted in bytes of JSON, of which a core reads some 70 million a second.
_DENSE_FACTOR = 8  # for code and binary caches
_WORK_PER_TASK = 5_000_000
_WORK_WORTH_A_POOL = 200_000_000  # each process must first import polars
_IS_READ = re.compile(r"^(?!.*/tests/).*\.pyi?$")


def task_name(task: Task) -> str:
    """Name a task for a progress message."""
    if isinstance(task, ReleaseTask):
        return str(task.download.pin)
    return os.path.basename(task.bundle.origin)


def run_task(task: Task, lake: Lake, live: Sequence[Snapshot], workers: Workers) -> TaskResult:
    """Run a task of either kind."""
    if isinstance(task, ReleaseTask):
        return run_release_task(task, lake, workers)
    return run_file_task(task, lake, live, workers)


def run_in_worker(lake: Lake, live: Sequence[Snapshot], limits: Limits, task: Task) -> TaskResult:
    """Run a task on one core, in a process that is already one of several."""
    return run_task(task, lake, live, Workers(limits, 1))


def run_locally(
    tasks: Sequence[Task],
    lake: Lake,
    live: Sequence[Snapshot],
    settings: Settings,
    index: "Index | None",
    progress: Progress,
) -> list[TaskResult]:
    """Run the tasks, and return their results in the same order."""
    ready = dict(enumerate(tasks))
    results: dict[int, TaskResult] = {}
    if index:
        for number, got in _download_releases(tasks, index, settings.limits, progress):
            if isinstance(got, InputError):
                results[number] = TaskResult(problems=[fetch_problem(got)])
                del ready[number]
            else:
                ready[number] = got
    with closing(Workers(settings.limits, settings.workers)) as workers:
        work = {number: _estimate_work(task) for number, task in ready.items()}
        shared = _tasks_to_run_in_parallel(work, workers.count)
        alone = [number for number in ready if number not in shared]
        for done, number in enumerate(alone):
            progress(f"Reading {task_name(ready[number])}", done, len(ready))
            results[number] = run_task(ready[number], lake, live, workers)
        # Only a part of a cache looks at what is loaded, and the list is long to send.
        origins = {
            task.bundle.origin
            for task in tasks
            if isinstance(task, FileTask) and task.bundle.is_part
        }
        run = partial(
            run_in_worker,
            lake,
            [snapshot for snapshot in live if snapshot.origin in origins],
            settings.limits,
        )
        # One by one and the largest first, so that the cores finish together.
        total = sum(work[number] for number in shared)
        shared.sort(key=lambda number: -work[number])
        started = {number: workers.map(run, [ready[number]], total) for number in shared}
        for done, (number, finished) in enumerate(started.items(), start=len(alone)):
            progress(f"Reading {task_name(ready[number])}", done, len(ready))
            results[number] = next(finished)
    return [results[number] for number in range(len(tasks))]


def _download_releases(
    tasks: Sequence[Task], index: "Index", limits: Limits, progress: Progress
) -> Iterator[tuple[int, ReleaseTask | InputError]]:
    from sigmart_pipelines.sources.index.threads import map_in_threads

    def download(release: ReleaseTask) -> ReleaseTask:
        return replace(release, path=index.obtain(release.download, limits))

    releases = {number: task for number, task in enumerate(tasks) if isinstance(task, ReleaseTask)}
    finished = map_in_threads(download, list(releases.values()))
    for done, (number, release) in enumerate(releases.items()):
        if not release.download.link.local_path:
            progress(f"Fetching {release.download.link.filename}", done, len(releases))
        yield number, next(finished)


def _tasks_to_run_in_parallel(work: dict[int, int], cores: int) -> list[int]:
    """Choose the tasks that get one core each. A very large one is split over all cores."""
    shared, total = dict(work), sum(work.values())
    for number in sorted(work, key=lambda key: -work[key]):
        if work[number] <= 1.25 * total / cores:
            break
        total -= shared.pop(number)
    return list(shared) if cores > 1 and total >= _WORK_WORTH_A_POOL else []


def _estimate_work(task: Task) -> int:
    if isinstance(task, ReleaseTask):
        sizes = _member_sizes(task)
    else:
        sizes = {entry.path: entry.size for entry in task.bundle.entries}
        if task.source != "source":
            binary = sum(size for path, size in sizes.items() if path.endswith((".ff", ".db")))
            return _WORK_PER_TASK + sum(sizes.values()) + _DENSE_FACTOR * binary
    code = sum(size for path, size in sizes.items() if _IS_READ.search(path))
    return _WORK_PER_TASK + _DENSE_FACTOR * code


def _member_sizes(release: ReleaseTask) -> dict[str, int]:
    assert release.path
    try:
        with zipfile.ZipFile(release.path) as wheel:
            return {member.filename: member.file_size for member in wheel.infolist()}
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return {"all.py": release.download.link.size or 0}  # a tar has no list to look at
