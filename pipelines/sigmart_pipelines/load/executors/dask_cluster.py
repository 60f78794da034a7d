"""Runs tasks on a dask.distributed cluster."""

import logging
import time
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.dask_worker import (
    RemoteResult,
    RemoteTask,
    needs_this_machine,
    pack_with_files,
    run_remote_task,
)
from sigmart_pipelines.load.executors.local import (
    Results,
    Task,
    run_locally,
    task_name,
    task_origin,
)
from sigmart_pipelines.load.plan.discovery import FileTask, rejection
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.load.tasks.releases import ReleaseTask
from sigmart_pipelines.sources.files.entry import is_binary_or_data
from sigmart_pipelines.sources.index.errors import INTERRUPTED, fetch_problem
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Problem, Snapshot

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.client import Index

ANSWER_SECONDS = 15  # for the scheduler to answer
WORKER_SECONDS = 60  # for a cluster without workers to get one
_MAX_TASK_BYTES = 500_000_000  # it passes through the scheduler's memory
_SET_UP = "Install the same sigmart[dask] for the scheduler and every worker."
# What a client raises, according to how far it has come in closing.
_NO_SCHEDULER = (OSError, RuntimeError, AttributeError, CancelledError)


class _ClusterGone(Exception):
    pass


def run_on_cluster(
    tasks: Sequence[Task],
    lake: Lake,
    live: Sequence[Snapshot],
    settings: Settings,
    index: "Index | None",
    progress: Progress,
) -> Results:
    """Run the tasks on the cluster. If it goes away, the finished results are kept."""
    assert settings.scheduler
    progress(f"Connecting to {settings.scheduler}", 0, 0)
    with _connected(settings.scheduler) as client:
        dispatch = _Dispatch(client, tasks, lake, settings, index, progress)
        try:
            for number, result in dispatch.run():
                if result.is_damaged:  # only this machine knows the earlier snapshots
                    dispatch.kept.append(number)
                else:
                    yield number, result
        except _ClusterGone as gone:
            message = f"{gone}, so some inputs were not read. Start it, then run again."
            problem = Problem(settings.scheduler, "error", INTERRUPTED, message)
            for number in sorted(set(range(len(tasks))) - {*dispatch.finished, *dispatch.kept}):
                yield number, TaskResult(problems=[problem])
    kept = [tasks[number] for number in dispatch.kept]
    for place, result in run_locally(kept, lake, live, settings, index, progress):
        yield dispatch.kept[place], result


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        remedy = "Install sigmart with its dask extra, `sigmart[dask]`."
        raise SigmartError(address, "a cluster needs dask.distributed", remedy) from None
    dask: Any = distributed
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL)  # it logs tracebacks of what is reported here
    try:
        try:
            client = dask.Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            remedy = "Start `dask scheduler`, and give its address, such as tcp://host:8786."
            raise SigmartError(address, "no Dask scheduler answers there", remedy) from error
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                yield client
        finally:
            with suppress(OSError):
                client.close(timeout=ANSWER_SECONDS)
    finally:
        log.setLevel(level)


@dataclass
class _Dispatch:
    client: Any
    tasks: Sequence[Task]
    lake: Lake
    settings: Settings
    index: "Index | None"
    progress: Progress
    finished: list[int] = field(default_factory=list)
    kept: list[int] = field(default_factory=list)  # to be run by the coordinator
    _running: dict[Any, int] = field(default_factory=dict)  # the task's number, by its future
    _last_worker_seen: float = field(default_factory=time.monotonic)

    def run(self) -> Results:
        import distributed

        dask: Any = distributed
        waiting = deque(range(len(self.tasks)))
        while waiting or self._running:
            # Only a few at a time, since each may carry its files.
            room = 2 * max(self._threads(), 1)
            while waiting and len(self._running) < room:
                yield from self._submit(waiting.popleft())
            if self._running and not any(future.done() for future in self._running):
                with suppress(TimeoutError, CancelledError), self.client.as_current():
                    dask.wait(list(self._running), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in self._running if future.done()]:
                yield from self._collect(future, self._running.pop(future))

    def _threads(self) -> int:
        """How many tasks the cluster can run now."""
        try:
            ask = self.client.scheduler.ncores
            threads: int = sum(self.client.sync(ask, callback_timeout=ANSWER_SECONDS).values())
        except _NO_SCHEDULER:
            raise _ClusterGone("the scheduler is gone") from None
        if threads:
            self._last_worker_seen = time.monotonic()
        elif time.monotonic() - self._last_worker_seen > WORKER_SECONDS:
            raise _ClusterGone(f"the cluster has had no worker for {WORKER_SECONDS} seconds")
        return threads

    def _submit(self, number: int, sends_file: bool = False) -> Results:
        task = self.tasks[number]
        try:
            remote = self._to_remote(task, sends_file)
        except InputError as error:
            problem = fetch_problem(error) if isinstance(task, ReleaseTask) else rejection(error)
            self.finished.append(number)
            yield number, TaskResult(problems=[problem])
            return
        if remote is None:
            self.kept.append(number)
        elif self.client.status != "running":
            raise _ClusterGone("the scheduler is gone")
        else:
            self._running[self.client.submit(run_remote_task, remote, pure=False)] = number

    def _to_remote(self, task: Task, sends_file: bool) -> RemoteTask | None:
        """None for a task that is too large to send, or that only runs here."""
        limits, lake = self.settings.limits, self.lake if self.lake.store.is_shared else None
        if isinstance(task, FileTask):
            size = sum(
                entry.size
                for entry in task.bundle.entries
                if not is_binary_or_data(entry.path, entry.size)
            )
            if size > _MAX_TASK_BYTES or needs_this_machine(task, limits):
                return None
            return RemoteTask(pack_with_files(task), limits, lake)
        if not (sends_file or task.download.link.local_path):
            return RemoteTask(task, limits, lake)
        assert self.index
        path = self.index.obtain(task.download, limits)
        if task.download.alternatives:  # the worker names the file after the link
            link = replace(task.download.link, filename=path.name)
            task = replace(task, download=replace(task.download, link=link))
        is_small = path.stat().st_size <= _MAX_TASK_BYTES
        return RemoteTask(task, limits, lake, path.read_bytes()) if is_small else None

    def _collect(self, future: Any, number: int) -> Results:
        from distributed import KilledWorker

        task = self.tasks[number]
        try:
            reply: RemoteResult = future.result()
        except KilledWorker:
            message = "the workers that tried it died. Give them more memory, then run again."
            reply = RemoteResult(
                TaskResult(problems=[Problem(task_origin(task), "error", INTERRUPTED, message)])
            )
        except (*_NO_SCHEDULER, ImportError) as error:
            if future.status != "error":  # it is not the task that failed, but asking for it
                raise _ClusterGone("the scheduler is gone") from None
            cause = f"the cluster cannot run sigmart ({str(error).strip()[:200]})"
            raise SigmartError(self.settings.scheduler, cause, _SET_UP) from error
        if reply.result is None:
            yield from self._submit(number, sends_file=True)
            return
        for key, data in reply.files.items():
            self.lake.store.create(key, data)
        self.progress(f"Read {task_name(task)}", len(self.finished), len(self.tasks))
        self.finished.append(number)
        yield number, reply.result
