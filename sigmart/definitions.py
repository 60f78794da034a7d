"""sigmart as a Dagster code location. It reads $SIGMART_HOME and $SIGMART_CONFIG."""

import dagster as dg

from sigmart_pipelines.defs.assets import ASSETS
from sigmart_pipelines.defs.automation import JOB, schedule
from sigmart_pipelines.defs.resources import Workbench
from sigmart_pipelines.settings import Settings
from sigmart_warehouse.home import Home

_home = Home.locate()
_settings = Settings.find(_home)

defs = dg.Definitions(
    assets=ASSETS,
    jobs=[JOB],
    schedules=[schedule(_settings)],
    resources={"workbench": Workbench(_home, _settings).as_resource()},
    executor=dg.in_process_executor,
)
