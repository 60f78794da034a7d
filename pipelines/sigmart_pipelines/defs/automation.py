"""The job, and the schedule and sensor that start it."""

import time
from collections.abc import Callable

import dagster as dg

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.assets import GROUP, ingest_config
from sigmart_pipelines.defs.instance import fail_dead_runs
from sigmart_pipelines.defs.partitions import catch_up
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec

JOB = dg.define_asset_job(
    "sigmart_refresh",
    selection=dg.AssetSelection.groups(GROUP),
    # The steps share one lock and one staged file. Work is spread within a step.
    executor_def=dg.in_process_executor,
    description="Reads the inputs and publishes the warehouse.",
)
_ABOUT_TO_RUN = [dg.DagsterRunStatus[status] for status in ("QUEUED", "NOT_STARTED", "STARTING")]
_START_SECONDS = 300


def _request(specs: list[InputSpec], run_key: str | None = None) -> dg.RunRequest:
    return dg.RunRequest(run_key, run_config={"ops": ingest_config(specs, is_tick=True)})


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


def schedule(home: Home, read_settings: Callable[[], Settings]) -> dg.ScheduleDefinition:
    """Build the schedule, which looks for new releases."""
    at_start = read_settings()
    check_cron(at_start)

    @dg.schedule(
        name="sigmart_schedule",
        description="Asks the package index for new releases, and loads whatever else has changed.",
        job=JOB,
        cron_schedule=at_start.schedule.cron,
        execution_timezone=at_start.schedule.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def tick() -> list[dg.RunRequest] | dg.SkipReason:
        from sigmart_pipelines.defs.ticks import scheduled_work

        settings = read_settings()
        work = scheduled_work(settings.apply_to(home), settings, time.time())
        requests = [_request(specs, str(place)) for place, specs in enumerate(work.runs)]
        return requests or dg.SkipReason("Nothing is new.")

    return tick


def sensor(home: Home, read_settings: Callable[[], Settings]) -> dg.SensorDefinition:
    """Build the sensor, which watches files and folders."""

    @dg.sensor(
        name="sigmart_sensor",
        description="Loads inputs once they have stopped changing, and retries what failed.",
        job=JOB,
        minimum_interval_seconds=read_settings().sensor.interval_seconds,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def tick(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        try:
            settings = read_settings()
            return _evaluate_sensor(context, settings.apply_to(home), settings)
        except SigmartError as error:
            if context.cursor != str(error):  # said once, not on every tick
                context.log.error(str(error))
                context.update_cursor(str(error))
            return dg.SkipReason(str(error))

    return tick


def _evaluate_sensor(
    context: dg.SensorEvaluationContext, home: Home, settings: Settings
) -> dg.RunRequest | dg.SkipReason:
    from sigmart_pipelines.defs.ticks import Watcher

    now = time.time()
    starting = context.instance.get_run_records(
        dg.RunsFilter(job_name=JOB.name, statuses=_ABOUT_TO_RUN)
    )
    is_starting = any(
        now - record.create_timestamp.timestamp() < _START_SECONDS for record in starting
    )
    if is_starting or home.is_locked():
        return dg.SkipReason("A run is under way.")
    fail_dead_runs(context.instance, home, silent_since=now - _START_SECONDS)
    catch_up(context.instance, Lake.of(home).manifest())
    watcher = Watcher(context.cursor)
    work = watcher.poll(home, settings, now)
    context.update_cursor(watcher.cursor)
    if work.runs:
        return _request(work.runs[0])
    if watcher.waiting:
        return dg.SkipReason("Waiting for inputs to stop changing, or for the next retry.")
    return dg.SkipReason("Nothing is new.")
