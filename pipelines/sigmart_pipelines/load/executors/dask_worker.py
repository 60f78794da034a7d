"""What is sent to a cluster's worker, and what it does with it. A worker commits nothing."""

import io
import os
import pickle
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.executors.local import Task, run_alone
from sigmart_pipelines.load.executors.process_pool import Workers
from sigmart_pipelines.load.plan.discovery import Job
from sigmart_pipelines.load.plan.ingest_cache import readers_digest
from sigmart_pipelines.load.tasks.files import JobResult
from sigmart_pipelines.load.tasks.releases import Release
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.sources.files.entry import Entry, is_binary_or_data, load_from_memory
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.lake.lake import Lake


@dataclass(frozen=True)
class Parcel:
    """A task with all that a machine needs that shares no disk with this one."""

    task: Release | bytes = field(repr=False)  # a job comes packed
    limits: Limits
    lake: Lake | None  # None if only the coordinator reaches it
    archive: bytes | None = field(default=None, repr=False)  # a release's file, if it is sent
    readers: str = field(default_factory=readers_digest)


@dataclass
class Reply:
    result: JobResult | None  # None if the worker could not fetch the release
    files: dict[str, bytes] = field(default_factory=dict)  # for the coordinator to put in the lake


def needs_this_machine(job: Job, limits: Limits) -> bool:
    """Whether the job's rows depend on more than its own files."""
    if job.bundle.is_part:  # it adds to a snapshot that is loaded
        return True
    if job.source != "mypy":
        return False
    # A cache takes versions from the packages installed here, and a database may have a log.
    if any(os.path.exists(f"{each.path}-wal") for each in job.bundle.entries):
        return True
    return any(each.version for each in READERS["mypy"].read(job.bundle, Workers(limits, 1)))


def packed(job: Job) -> bytes:
    """The job with the contents of its files, wherever in its bundle a reader has put them."""
    buffer = io.BytesIO()
    _Packer(buffer).dump(job)
    return buffer.getvalue()


class _Packer(pickle.Pickler):
    def reducer_override(self, entry: Any) -> Any:
        if not isinstance(entry, Entry):
            return NotImplemented
        try:
            load = partial(
                load_from_memory, entry.head if is_binary_or_data(entry.path) else entry.read()
            )
        except InputError as error:  # for the reader to deal with, as it would here
            load = partial(_fail, error)
        return Entry, (entry.path, entry.size, entry.modified, entry.is_named, load)


def _fail(error: InputError, size: int) -> bytes:
    raise error


def work_on(parcel: Parcel) -> Reply:
    if parcel.readers != readers_digest():
        cause = "a worker has another release of sigmart, and would write other rows"
        raise SigmartError("cluster", cause, "Install the same one on every machine.")
    outbox = _Outbox()
    with tempfile.TemporaryDirectory(prefix="sigmart-", ignore_cleanup_errors=True) as folder:
        task: Task = pickle.loads(parcel.task) if isinstance(parcel.task, bytes) else parcel.task
        if isinstance(task, Release):
            if not (path := _file_of(task, parcel, Path(folder))):
                return Reply(None)
            task = replace(task, path=path)
        return Reply(run_alone(parcel.lake or Lake(outbox), (), parcel.limits, task), outbox.files)


def _file_of(release: Release, parcel: Parcel, folder: Path) -> Path | None:
    from sigmart_pipelines.sources.index.client import Index

    if parcel.archive is not None:
        path = folder / release.download.link.filename
        path.write_bytes(parcel.archive)
        return path
    try:
        return Index().obtain(release.download, parcel.limits)
    except InputError:
        return None


@dataclass
class _Outbox:
    """A store in memory."""

    files: dict[str, bytes] = field(default_factory=dict)
    is_shared = False

    def read(self, key: str) -> bytes:
        return self.files[key]

    def create(self, key: str, data: bytes) -> bool:
        return self.files.setdefault(key, data) is data

    def keys(self, prefix: str) -> list[str]:
        return sorted(key for key in self.files if key.startswith(f"{prefix}/"))

    def delete(self, key: str) -> None:
        self.files.pop(key, None)

    def local_path(self, key: str) -> Path:
        raise FileNotFoundError(key)

    def local_paths(self, keys: Sequence[str]) -> list[Path]:
        return [self.local_path(key) for key in keys]

    def describe(self, key: str) -> str:
        return key
