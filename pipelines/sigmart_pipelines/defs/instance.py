"""The Dagster instance in a sigmart home."""

from pathlib import Path

import dagster as dg
from filelock import FileLock

from sigmart_warehouse.files import write_atomically
from sigmart_warehouse.home import Home, write_failure

_CONFIGURATION = b"""\
telemetry:
  enabled: false
nux:
  enabled: false
retention:
  sensor:
    purge_after_days:
      skipped: 2
"""
_UNFINISHED = [dg.DagsterRunStatus[each] for each in ("STARTING", "STARTED", "CANCELING")]


def create_instance(home: Home) -> dg.DagsterInstance:
    try:
        home.dagster.mkdir(parents=True, exist_ok=True)
        # Two processes that set up one new instance at once can crash.
        with FileLock(home.dagster / "setup.lock"):
            if not (configuration := home.dagster / "dagster.yaml").exists():
                write_atomically(configuration, _CONFIGURATION)
            return dg.DagsterInstance.from_config(str(home.dagster))
    except OSError as error:
        raise write_failure(home.dagster, error) from error


def open_instance(home: Home) -> dg.DagsterInstance:
    """The one that `serve` made, so that the run shows in its UI; else one in memory."""
    if home.dagster.exists():
        return create_instance(home)
    return dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}})


def fail_dead_runs(instance: dg.DagsterInstance, home: Home, silent_since: float) -> None:
    """Only while the home's lock is free. Killed runs would fill Dagster's queue for good."""
    if instance.is_ephemeral or Path(instance.root_directory).resolve() != home.dagster:
        return  # a team's own instance, whose runs are not for sigmart to judge
    for record in instance.get_run_records(dg.RunsFilter(statuses=_UNFINISHED)):
        if record.update_timestamp.timestamp() < silent_since:
            instance.report_run_failed(record.dagster_run, "Its process has ended.")
