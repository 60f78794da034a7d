"""sigmart as a Dagster code location. It reads $SIGMART_HOME and $SIGMART_CONFIG."""

import dagster as dg

from sigmart_dashboards.defs import report_asset
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.assets import ASSETS
from sigmart_pipelines.defs.automation import JOB, schedule, sensor
from sigmart_pipelines.defs.resources import writer_resource
from sigmart_pipelines.defs.usage import USAGE_JOB
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_warehouse.core.home import Home

_home = Home.locate()


def _settings() -> Settings:
    """Read for each tick and run, so that an edit needs no restart."""
    return Settings.find(_home)


defs = dg.Definitions(
    assets=[*ASSETS, report_asset(_home)],
    jobs=[JOB, USAGE_JOB],
    schedules=[schedule(_home, _settings)],
    sensors=[sensor(_home, _settings)],
    resources={"writer": writer_resource(_home, lambda: WarehouseWriter(_home, _settings()))},
    executor=dg.in_process_executor,
)
