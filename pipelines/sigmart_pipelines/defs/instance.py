"""The Dagster instance in a sigmart home."""

import dagster as dg

from sigmart_warehouse.home import Home

_CONFIGURATION = """\
telemetry:
  enabled: false
nux:
  enabled: false
"""


def create_instance(home: Home) -> dg.DagsterInstance:
    # Two processes that set up one new instance at once can crash.
    with home.locked():
        home.dagster.mkdir(exist_ok=True)
        if not (configuration := home.dagster / "dagster.yaml").exists():
            configuration.write_text(_CONFIGURATION)
        return dg.DagsterInstance.from_config(str(home.dagster))


def open_instance(home: Home) -> dg.DagsterInstance:
    """The one that `serve` made, so that the run shows in its UI; else one in memory."""
    if home.dagster.exists():
        return create_instance(home)
    return dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}})
