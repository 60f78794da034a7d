"""The schedule and the sensor that start the refresh job."""

import time

import dagster as dg

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.assets.ingest import ingest_config
from sigmart_pipelines.defs.catch_up import catch_up
from sigmart_pipelines.defs.instance import UNFINISHED_STATUSES, fail_dead_runs
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.partitions import request_partition
from sigmart_pipelines.defs.resources import SigmartResource
from sigmart_pipelines.defs.ticks import Watcher, scheduled_work
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import InputSpec
from sigmart_warehouse.publish.stamp import digest_of, file_state

_START_SECONDS = 300  # after this, a run that does not hold the lock is taken to be dead


def check_cron(settings: Settings) -> None:
    """Refuse a cron line that Dagster cannot parse, or that matches no date."""
    cron = settings.schedule.cron
    try:
        windows = dg.TimeWindowPartitionsDefinition(cron_schedule=cron, start="2020", fmt="%Y")
        windows.get_first_partition_window()
    except (dg.DagsterInvalidDefinitionError, ValueError):
        raise SigmartError(
            settings.path,
            f"schedule.cron is not valid, or matches no date ({cron})",
            'Give minute, hour, day, month and weekday: "0 6 * * *" is 06:00 every day.',
        ) from None


def schedule(names: Names, resource: SigmartResource) -> dg.ScheduleDefinition:
    """Build the schedule, which looks for new releases."""
    at_start = resource.settings()
    check_cron(at_start)

    @dg.schedule(
        name=names.prefixed("schedule"),
        description="Asks the package index for new releases, and loads whatever else has changed.",
        job_name=names.prefixed("refresh"),
        cron_schedule=at_start.schedule.cron,
        execution_timezone=at_start.schedule.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def tick(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        settings = resource.settings()
        home = resource.locate(settings)
        runs = scheduled_work(home, settings, time.time()).runs
        requests = [
            _request(context.instance, names, home, specs, run_key=str(number))
            for number, specs in enumerate(runs)
        ]
        return requests or dg.SkipReason("Nothing is new.")

    return tick


def sensor(names: Names, resource: SigmartResource) -> dg.SensorDefinition:
    """Build the sensor, which watches files and folders."""

    @dg.sensor(
        name=names.prefixed("sensor"),
        description="Loads inputs once they have stopped changing, and retries what failed.",
        job_name=names.prefixed("refresh"),
        minimum_interval_seconds=resource.settings().sensor.interval_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def tick(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        try:
            settings = resource.settings()
            return _evaluate_sensor(context, names, resource.locate(settings), settings)
        except SigmartError as error:
            if context.cursor != str(error):  # log it once, not on every tick
                context.log.error(str(error))
                context.update_cursor(str(error))
            return dg.SkipReason(str(error))

    return tick


def _evaluate_sensor(
    context: dg.SensorEvaluationContext, names: Names, home: Home, settings: Settings
) -> dg.RunRequest | dg.SkipReason:
    now, instance = time.time(), context.instance
    # The lock is free before a run's first step, and between steps in separate processes.
    active = dg.RunsFilter(job_name=names.prefixed("refresh"), statuses=UNFINISHED_STATUSES)
    ages = [
        now - record.update_timestamp.timestamp() for record in instance.get_run_records(active)
    ]
    if min(ages, default=_START_SECONDS) < _START_SECONDS or home.is_locked():
        return dg.SkipReason("A run is under way.")
    fail_dead_runs(instance, home, silent_since=now - _START_SECONDS)
    watcher = Watcher(context.cursor)
    # Catching up reads the warehouse, which is too costly for every tick.
    state = digest_of([file_state(home.database), list(map(ascii, settings.inputs))])
    if watcher.reported != state and catch_up(instance, names, home, settings):
        watcher.reported = state
    work = watcher.poll(home, settings, now)
    context.update_cursor(watcher.cursor)
    if work.runs:
        return _request(instance, names, home, work.runs[0])
    if watcher.waiting:
        return dg.SkipReason("Waiting for inputs to stop changing, or for the next retry.")
    return dg.SkipReason("Nothing is new.")


def _request(
    instance: dg.DagsterInstance,
    names: Names,
    home: Home,
    specs: list[InputSpec],
    run_key: str | None = None,
) -> dg.RunRequest:
    return dg.RunRequest(
        run_key,
        run_config={"ops": ingest_config(names, specs, is_tick=True)},
        partition_key=request_partition(instance, names, home, specs),
    )
