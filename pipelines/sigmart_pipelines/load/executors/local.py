"""Runs tasks on this machine's cores."""

import os
import re
import zipfile
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.process_pool import WorkerDied, Workers
from sigmart_pipelines.load.plan.copies import CopyTask
from sigmart_pipelines.load.plan.discovery import FileTask
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.load.tasks.copies import run_copy_task
from sigmart_pipelines.load.tasks.failures import (
    UNEXPECTED_ERRORS,
    unexpected_failure,
    worker_death,
)
from sigmart_pipelines.load.tasks.files import TaskResult, run_file_task
from sigmart_pipelines.load.tasks.releases import ReleaseTask, run_release_task
from sigmart_pipelines.readers.source.library import RECENT_OUTLINES
from sigmart_pipelines.sources.index.errors import fetch_problem
from sigmart_pipelines.sources.index.threads import map_in_batches
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.client import Index

Task = FileTask | ReleaseTask
Results = Generator[tuple[int, TaskResult], None, None]  # each with its task's number

# Work is counted in bytes of JSON, of which a core reads some 70 million a second.
_DENSE_FACTOR = 8  # for code and binary caches
_WORK_PER_TASK = 5_000_000
_WORK_WORTH_A_POOL = 200_000_000  # each process must first import polars
_COPIES_AT_ONCE = 4  # each holds a snapshot's tables in memory
_IS_READ = re.compile(r"^(?!.*/tests/).*\.pyi?$")


def task_name(task: Task) -> str:
    """Name a task for a progress message."""
    if isinstance(task, ReleaseTask):
        return str(task.download.pin)
    return os.path.basename(task.bundle.origin)


def task_origin(task: Task) -> str:
    """Name a task for an error message."""
    return str(task.download.pin) if isinstance(task, ReleaseTask) else task.bundle.origin


def earlier_snapshots(tasks: Iterable[Task], live: Sequence[Snapshot]) -> list[Snapshot]:
    """List the loaded snapshots that the tasks may add to. All of them would be long to send."""
    origins = {task.bundle.origin for task in tasks if isinstance(task, FileTask)}
    return [snapshot for snapshot in live if snapshot.origin in origins]


def run_task(task: Task, lake: Lake, live: Sequence[Snapshot], workers: Workers) -> TaskResult:
    """Run a task of either kind. Only a failure to write the lake is raised."""
    try:
        if isinstance(task, ReleaseTask):
            return run_release_task(task, lake, workers)
        return run_file_task(task, lake, live, workers)
    except WorkerDied:
        problem = worker_death(task_origin(task))
    except SigmartError:
        raise
    except UNEXPECTED_ERRORS as error:
        problem = unexpected_failure(task_origin(task), error)
    workers.close()  # the pool may be broken, or still busy with this task
    return TaskResult(problems=[problem])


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
) -> Results:
    """Run the tasks, and yield the number and result of each as it finishes."""
    done = 0

    def report(activity: str) -> None:
        progress(activity, done, len(tasks))

    with (
        closing(Workers(settings.limits, settings.workers)) as workers,
        closing(_ready_batches(tasks, index, workers, report)) as batches,
        closing(RECENT_OUTLINES),
    ):
        for batch in batches:
            for finished in _run_batch(batch, lake, live, workers, report):
                done += 1
                yield finished


def run_copies(tasks: Sequence[CopyTask], lake: Lake, progress: Progress) -> Results:
    """Copy snapshots in threads, since most of that is waiting for the network or the disk."""
    threads = ThreadPoolExecutor(_COPIES_AT_ONCE)
    try:
        for number, result in enumerate(threads.map(partial(run_copy_task, lake=lake), tasks)):
            progress(f"Copying {tasks[number].name}", number, len(tasks))
            yield number, result
    finally:
        threads.shutdown(cancel_futures=True)


def _ready_batches(
    tasks: Sequence[Task], index: "Index | None", workers: Workers, report: Callable[[str], None]
) -> Generator[Mapping[int, Task | InputError], None, None]:
    """Yield the tasks whose files are here, so that reading need not wait for every download."""
    numbered = dict(enumerate(tasks))
    if index is None:
        yield numbered
        return

    def with_file(task: Task) -> Task:
        if isinstance(task, FileTask):
            return task
        if not task.download.link.local_path:
            report(f"Fetching {task.download.link.filename}")
        return replace(task, path=index.obtain(task.download, workers.limits, report))

    # A smaller batch would leave cores idle until its largest task ends.
    yield from map_in_batches(with_file, numbered, smallest=2 * workers.count)


def _run_batch(
    batch: Mapping[int, Task | InputError],
    lake: Lake,
    live: Sequence[Snapshot],
    workers: Workers,
    report: Callable[[str], None],
) -> Results:
    tasks = {}
    for number, task in batch.items():
        if isinstance(task, InputError):
            yield number, TaskResult(problems=[fetch_problem(task)])
        else:
            tasks[number] = task
    work = {number: _estimate_work(task) for number, task in tasks.items()}
    parallel = set(_tasks_to_run_in_parallel(work, workers.count))
    for number, task in tasks.items():
        if number not in parallel:
            report(f"Reading {task_name(task)}")
            yield number, run_task(task, lake, live, workers)
    siblings = earlier_snapshots(tasks.values(), live)
    run = partial(run_in_worker, lake, siblings, workers.limits)
    # The largest go first, so that the cores finish together.
    ordered = sorted(parallel, key=lambda number: (-work[number], number))
    for number, result in _run_in_pool(run, {number: tasks[number] for number in ordered}, workers):
        report(f"Read {task_name(tasks[number])}")
        yield number, result


def _run_in_pool(
    run: Callable[[Task], TaskResult], tasks: dict[int, Task], workers: Workers
) -> Results:
    """A dead worker fails all running tasks, so each is retried alone to find the cause."""
    # Releases of one project share most files, which a worker parses only once. No task is queued
    # ahead, so the next one goes to the worker that has just finished.
    project = {number: re.split(r"==|-\d", task_name(task))[0] for number, task in tasks.items()}
    waiting = list(tasks)
    suspects: deque[int] = deque()
    running: dict[Future[TaskResult], int] = {}
    finished: list[tuple[int, TaskResult]] = []
    while waiting or suspects or running:
        if is_alone := bool(suspects) and not running:
            workers.close()
            number = suspects.popleft()
            running[workers.submit(run, tasks[number])] = number
        while waiting and not (suspects or is_alone) and len(running) < workers.count:
            begun = {project[number] for number, _ in finished}
            busy = {project[number] for number in running.values()}
            number = min(waiting, key=lambda n: (project[n] in busy, project[n] not in begun))
            waiting.remove(number)
            running[workers.submit(run, tasks[number])] = number
        yield from finished
        finished = []
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            number = running.pop(future)
            if not isinstance(future.exception(), BrokenProcessPool):
                finished.append((number, future.result()))
            elif is_alone:
                workers.close()
                problem = worker_death(task_origin(tasks[number]))
                finished.append((number, TaskResult(problems=[problem])))
            else:
                suspects.append(number)
    yield from finished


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
