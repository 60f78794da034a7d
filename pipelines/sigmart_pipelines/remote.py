"""What is sent to a cluster's worker, and what it does with it. A worker commits nothing."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sigmart_pipelines.extraction import JobResult
from sigmart_pipelines.fingerprints import readers_digest
from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.jobs import Job
from sigmart_pipelines.releases import Release
from sigmart_pipelines.spreading import Task, run_alone
from sigmart_warehouse.errors import InputError, SigmartError
from sigmart_warehouse.lake import Lake


@dataclass(frozen=True)
class Parcel:
    """A task with all that a machine needs that shares no disk with this one."""

    task: Task
    limits: Limits
    lake: Lake | None  # None if only the coordinator reaches it
    archive: bytes | None = field(default=None, repr=False)  # a release's file, if it is sent
    readers: str = field(default_factory=readers_digest)


@dataclass
class Reply:
    result: JobResult | None  # None if the worker could not fetch the release
    files: dict[str, bytes] = field(default_factory=dict)  # for the coordinator to put in the lake


def with_contents(job: Job) -> Job:
    """The job with its files in memory."""
    entries = tuple(replace(e, load=partial(_start_of, e.read())) for e in job.bundle.entries)
    return replace(job, bundle=replace(job.bundle, entries=entries))


def _start_of(data: bytes, size: int) -> bytes:
    return data if size < 0 else data[:size]


def work_on(parcel: Parcel) -> Reply:
    if parcel.readers != readers_digest():
        cause = "a worker has another release of sigmart, and would write other rows"
        raise SigmartError("cluster", cause, "Install the same one on every machine.")
    outbox = _Outbox()
    with tempfile.TemporaryDirectory(prefix="sigmart-") as folder:
        task = parcel.task
        if isinstance(task, Release):
            if not (path := _file_of(task, parcel, Path(folder))):
                return Reply(None)
            task = replace(task, path=path)
        return Reply(run_alone(parcel.lake or Lake(outbox), (), parcel.limits, task), outbox.files)


def _file_of(release: Release, parcel: Parcel, folder: Path) -> Path | None:
    from sigmart_pipelines.fetch.index import Index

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
