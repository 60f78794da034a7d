"""The warehouse writer as a Dagster resource."""

from collections.abc import Callable, Iterator

import dagster as dg

from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_warehouse.core.home import Home


def writer_resource(home: Home, for_run: Callable[[], WarehouseWriter]) -> dg.ResourceDefinition:
    """Build the resource that holds the home's lock during a run."""

    @dg.resource(description=f"The sigmart home at {home.root}")
    def writer() -> Iterator[WarehouseWriter]:
        with for_run().locked() as held:
            yield held

    return writer
