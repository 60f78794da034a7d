"""The workbench as a Dagster resource."""

from collections.abc import Callable, Iterator

import dagster as dg

from sigmart_pipelines.defs.writer import Workbench
from sigmart_warehouse.core.home import Home


def workbench_resource(home: Home, for_run: Callable[[], Workbench]) -> dg.ResourceDefinition:
    @dg.resource(description=f"The sigmart home at {home.root}")
    def workbench() -> Iterator[Workbench]:
        with for_run().held() as held:
            yield held

    return workbench
