"""The Dagster resource that gives a step its locked sigmart home."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

import dagster as dg
from pydantic import Field, PrivateAttr

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.writer import WarehouseWriter, current_writer, open_writer
from sigmart_warehouse.core.home import Home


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
        held = current_writer(home)
        with nullcontext(held) if held else open_writer(home, self.settings()) as writer:
            self._writer = writer
            yield self


def step_writer(context: dg.AssetExecutionContext, names: Names) -> WarehouseWriter:
    """Return the locked home of a step that requires the resource."""
    resource: SigmartResource = getattr(context.resources, names.resource)
    return resource._writer
