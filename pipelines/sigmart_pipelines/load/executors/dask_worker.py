"""What is sent to a Dask worker, and what the worker does with it. It commits nothing."""

import io
import os
import pickle
import tempfile
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors.local import Task, run_in_worker
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.load.plan.discovery import FileTask
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.load.tasks.releases import ReleaseTask
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.readers.versions import reader_versions
from sigmart_pipelines.sources.files.entry import Entry, is_binary_or_data, load_from_memory
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.store import FolderStore


@dataclass(frozen=True)
class RemoteTask:
    """A task with everything that a machine needs if it shares no disk with this one."""

    task: ReleaseTask | bytes = field(repr=False)  # a file task is pickled
    limits: Limits
    lake: Lake | None  # None if only the coordinator reaches it
    archive: bytes | None = field(default=None, repr=False)  # a release's file, if it is sent
    readers: str = field(default_factory=reader_versions)


@dataclass
class RemoteResult:
    """What a worker sends back."""

    result: TaskResult | None  # None if the worker could not fetch the release
    files: dict[str, bytes] = field(default_factory=dict)  # for the coordinator to put in the lake


def needs_this_machine(task: FileTask, limits: Limits) -> bool:
    """Whether the job's rows depend on more than its own files."""
    if task.bundle.is_part:  # it adds to a snapshot that is loaded
        return True
    if task.source != "mypy":
        return False
    # A cache takes versions from the packages installed here, and a database may have a log.
    if any(os.path.exists(f"{entry.path}-wal") for entry in task.bundle.entries):
        return True
    return any(extract.version for extract in READERS["mypy"].read(task.bundle, Workers(limits, 1)))


def pack_with_files(task: FileTask) -> bytes:
    """Pickle a task together with the contents of its files."""
    buffer = io.BytesIO()
    _Packer(buffer).dump(task)
    return buffer.getvalue()


class _Packer(pickle.Pickler):
    def reducer_override(self, entry: Any) -> Any:
        if not isinstance(entry, Entry):
            return NotImplemented
        try:
            load = partial(
                load_from_memory,
                entry.head if is_binary_or_data(entry.path, entry.size) else entry.read(),
            )
        except InputError as error:  # for the reader to deal with, as it would here
            load = partial(_fail, error)
        return Entry, (entry.path, entry.size, entry.modified, entry.is_named, load)


def _fail(error: InputError, size: int) -> bytes:
    raise error


def run_remote_task(remote: RemoteTask) -> RemoteResult:
    """Run a task on a worker."""
    if remote.readers != reader_versions():
        cause = "a worker has another release of sigmart, and would write other rows"
        raise SigmartError("cluster", cause, "Install the same one on every machine.")
    with tempfile.TemporaryDirectory(prefix="sigmart-", ignore_cleanup_errors=True) as folder:
        task: Task = pickle.loads(remote.task) if isinstance(remote.task, bytes) else remote.task
        if isinstance(task, ReleaseTask):
            if not (path := _file_of(task, remote, Path(folder))):
                return RemoteResult(None)
            task = replace(task, path=path)
        outbox = FolderStore(Path(folder, "lake"))
        result = run_in_worker(remote.lake or Lake(outbox), (), remote.limits, task)
        return RemoteResult(result, {key: outbox.read(key) for key in outbox.keys("snapshots")})


def _file_of(release: ReleaseTask, remote: RemoteTask, folder: Path) -> Path | None:
    from sigmart_pipelines.sources.index.client import Index

    if remote.archive is not None:
        path = folder / release.download.link.filename
        path.write_bytes(remote.archive)
        return path
    try:
        return Index().obtain(release.download, remote.limits)
    except InputError:
        return None
