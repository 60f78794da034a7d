"""Holds a home's lock for the steps that one process runs. It does not import Dagster."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.summary import Progress, RunSummary, no_progress
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.early_copy import EarlyCopy
from sigmart_warehouse.publish.transaction import lock_for_writing


@dataclass
class WarehouseWriter:
    """A locked home, and where to report to.

    Steps hand over their data through the lake, so each may have a writer of its own.
    """

    home: Home
    lake: Lake
    settings: Settings
    progress: Progress | None = None  # None sends it to Dagster's log
    early_copy: EarlyCopy | None = None
    is_recorded: bool = True  # the run's metadata is kept where someone can see it
    # Not part of the run's configuration, which is stored: an index URL may hold a password.
    pins: dict[str, object] = field(default_factory=dict)
    summary: RunSummary = field(default_factory=RunSummary)  # for the CLI to print


_current: ContextVar[WarehouseWriter | None] = ContextVar("writer", default=None)


def current_writer(home: Home) -> WarehouseWriter | None:
    """Return the writer that this thread holds on the home, as the CLI does during its run."""
    writer = _current.get()
    return writer if writer and writer.home.root == home.root else None


@contextmanager
def open_writer(
    home: Home, settings: Settings, progress: Progress | None = None
) -> Iterator[WarehouseWriter]:
    """Wait for the home's lock, and hold it."""
    home = settings.apply_to(home)
    with lock_for_writing(home, lambda activity: (progress or no_progress)(activity, 0, 0)) as lake:
        writer = WarehouseWriter(home, lake, settings, progress)
        previous = _current.get()
        _current.set(writer)
        try:
            yield writer
        finally:
            _current.set(previous)
            if writer.early_copy:
                writer.early_copy.discard()
