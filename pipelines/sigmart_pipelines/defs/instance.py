"""The Dagster instance in a sigmart home."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError, writing
from sigmart_warehouse.core.home import Home

_CONFIGURATION = b"""\
telemetry:
  enabled: false
nux:
  enabled: false
freshness:
  enabled: false
auto_materialize:
  enabled: false
  use_sensors: false
retention:
  sensor:
    purge_after_days:
      skipped: 1
      success: 30
      failure: 1
  schedule:
    purge_after_days: 30
"""
KEPT_RUNS = 50  # each takes a little over 1 MB
COMMAND_TAG = "sigmart/command"  # marks a run that lives in the process of a sigmart command
_STARTED = [dg.DagsterRunStatus[status] for status in ("STARTING", "STARTED", "CANCELING")]

UNFINISHED_STATUSES = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED, *_STARTED]


def create_instance(home: Home) -> dg.DagsterInstance:
    """Open the home's Dagster instance, creating it if necessary."""
    with writing(home.dagster):
        home.dagster.mkdir(parents=True, exist_ok=True)
        # Two processes that set up one new instance at once can crash.
        with FileLock(home.dagster / "setup.lock"), _explained(home):
            if not (configuration := home.dagster / "dagster.yaml").exists():
                write_atomically(configuration, _CONFIGURATION)
            return dg.DagsterInstance.from_config(str(home.dagster))


@contextmanager
def open_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    """Open the instance that `serve` made, so that the run shows in its UI; else one in memory."""
    if home.dagster.exists():
        with _explained(home), create_instance(home) as instance:
            yield instance
            trim_history(instance)
    else:
        with dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}) as instance:
            yield instance


@contextmanager
def _explained(home: Home) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # SQLAlchemy and Dagster each wrap what SQLite raises.
        reason: BaseException | None = error
        while reason and not isinstance(reason, sqlite3.Error):
            reason = reason.__cause__
        if reason is None:
            raise
        raise SigmartError(
            home.dagster,
            f"the history of runs cannot be kept ({reason})",
            "Free some space and check the permissions, or delete this folder: it holds no data.",
        ) from error


def cancel_launched_runs(instance: dg.DagsterInstance, seconds: float) -> None:
    """Cancel the runs of the daemon and the UI, which would otherwise outlive them."""

    def launched() -> list[dg.DagsterRun]:
        runs = instance.get_runs(dg.RunsFilter(statuses=_STARTED))
        return [run for run in runs if COMMAND_TAG not in run.tags]

    stated = set()
    deadline = time.monotonic() + seconds
    while (runs := launched()) and time.monotonic() < deadline:
        for run in runs:
            if run.run_id not in stated:
                stated.add(run.run_id)
                with suppress(dg.DagsterError):  # it has ended, and so has its code server
                    instance.run_launcher.terminate(run.run_id)
        time.sleep(0.2)


def trim_history(instance: dg.DagsterInstance) -> None:
    """Delete the oldest finished runs of the home's own instance, with their events and logs."""
    for run in instance.get_runs()[KEPT_RUNS:]:
        if run.is_finished:
            instance.delete_run(run.run_id)
            # Dagster leaves these behind.
            root = Path(instance.root_directory)
            shutil.rmtree(root / "storage" / run.run_id, ignore_errors=True)
            for file in root.glob(f"history/runs/{run.run_id}.db*"):
                file.unlink(missing_ok=True)
            for index in root.glob("history/runs/index.db"):
                with closing(sqlite3.connect(index)) as connection, connection:
                    query = "DELETE FROM asset_check_executions WHERE run_id = ?"
                    connection.execute(query, [run.run_id])


def fail_dead_runs(instance: dg.DagsterInstance, home: Home, silent_since: float) -> None:
    """Mark killed runs as failed, or they would fill the queue. The lock must be free."""
    if instance.is_ephemeral or Path(instance.root_directory).resolve() != home.dagster:
        return  # a team's own instance, whose runs are not for sigmart to judge
    for record in instance.get_run_records(dg.RunsFilter(statuses=_STARTED)):
        if record.update_timestamp.timestamp() < silent_since:
            instance.report_run_failed(record.dagster_run, "Its process has ended.")
