"""sigmart as a Dagster code location of its own. It reads $SIGMART_HOME and $SIGMART_CONFIG."""

import dagster as dg

from sigmart import dagster_definitions

defs = dg.Definitions.merge(
    dagster_definitions(),
    # The steps follow one another, so a process for each would only add start-up time.
    dg.Definitions(executor=dg.in_process_executor),
)
