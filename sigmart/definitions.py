"""sigmart as a Dagster code location of its own. It reads $SIGMART_HOME and $SIGMART_CONFIG."""

import dagster as dg

from sigmart.workflows.code_location import build_definitions
from sigmart_pipelines.defs.naming import Names
from sigmart_warehouse.core.home import Home

defs = dg.Definitions.merge(
    build_definitions(Names(), Home.locate(), None),
    # The steps follow one another, so a process for each would only add start-up time.
    dg.Definitions(executor=dg.in_process_executor),
)
