"""Combines the pipeline, the report, the schedule and the sensor into Dagster definitions."""

import dagster as dg

from sigmart_dashboards.defs import report_asset
from sigmart_pipelines.defs.automation import schedule, sensor
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.pipeline import build_pipeline
from sigmart_pipelines.defs.resources import SigmartResource
from sigmart_warehouse.core.home import Home


def build_definitions(names: Names, home: Home, config: str | None) -> dg.Definitions:
    """Define everything that a Dagster deployment needs to keep a home loaded."""
    resource = SigmartResource(home=str(home.root), config=config)
    report = report_asset(home, names.asset("report"), names.asset("warehouse"), names.group)
    automation = dg.Definitions(
        schedules=[schedule(names, resource)], sensors=[sensor(names, resource)]
    )
    return dg.Definitions.merge(build_pipeline(names, resource, [report]), automation)
