"""`sigmart.dagster_definitions`"""

import re
from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from sigmart_dashboards.defs import report_asset
from sigmart_impact.defs import usage_definitions
from sigmart_pipelines.defs.automation import schedule, sensor
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.pipeline import build_pipeline
from sigmart_pipelines.defs.resources import SigmartResource
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath


def dagster_definitions(
    home: StrPath | None = None,
    config: StrPath | None = None,
    key_prefix: str | Sequence[str] = "sigmart",
) -> dg.Definitions:
    """Return sigmart's assets, checks, jobs, schedule and sensor, to merge into your own project.

    `config` is the path of sigmart.toml. Every key and name starts with `key_prefix`, and no
    executor is set.
    """
    prefix = tuple(key_prefix.split("/") if isinstance(key_prefix, str) else key_prefix)
    if not prefix or not all(re.fullmatch(r"\w+", part, re.ASCII) for part in prefix):
        cause = f"{key_prefix!r} cannot be part of a Dagster name"
        raise SigmartError("key_prefix", cause, "Use letters, digits and underscores.")
    path = None if config is None else str(Path(config).expanduser().resolve())
    names, located = Names(prefix), Home.locate(home)
    resource = SigmartResource(home=str(located.root), config=path)
    report = report_asset(located, names.asset("report"), names.asset("warehouse"), names.group)
    return dg.Definitions.merge(
        build_pipeline(names, resource, [report]),
        usage_definitions(names),
        dg.Definitions(schedules=[schedule(names, resource)], sensors=[sensor(names, resource)]),
    )
