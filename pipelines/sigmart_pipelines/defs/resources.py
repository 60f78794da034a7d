"""The Dagster resource that gives a step its locked sigmart home."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import dagster as dg
from pydantic import Field, PrivateAttr

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.load.summary import Progress, RunSummary, no_progress
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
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
    # Not part of the run's configuration, which is stored: an index URL may hold a password.
    pins: dict[str, object] = field(default_factory=dict)
    summary: RunSummary = field(default_factory=RunSummary)  # for the CLI to print


_current: ContextVar[WarehouseWriter | None] = ContextVar("writer", default=None)


def _current_writer(home: Home) -> WarehouseWriter | None:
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


class SigmartResource(dg.ConfigurableResource[Any]):
    """A sigmart home. A process holds the home's lock while it runs steps that use this."""

    home: str = Field(description="The folder with the lake and the DuckDB file.")
    config: str | None = Field(
        default=None,
        description="The path of sigmart.toml. Without it, the usual places are searched.",
    )
    _writer: WarehouseWriter = PrivateAttr()

    def settings(self) -> Settings:
        """Read the settings. Each tick and run does, so that an edit needs no restart."""
        if self.config:
            return Settings.read(Path(self.config))
        return Settings.find(Home.locate(self.home))

    def locate(self, settings: Settings) -> Home:
        """Return the home, with its lake where the settings put it."""
        return settings.apply_to(Home.locate(self.home))

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        """Hold the lock, unless the command that started this run already does."""
        home = Home.locate(self.home)
        held = _current_writer(home)
        with nullcontext(held) if held else open_writer(home, self.settings()) as writer:
            self._writer = writer
            yield self


def step_writer(context: dg.AssetExecutionContext, names: Names) -> WarehouseWriter:
    """Return the locked home of a step that requires the resource."""
    resource: SigmartResource = getattr(context.resources, names.resource)
    return resource._writer
