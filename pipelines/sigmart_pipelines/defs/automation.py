"""The job, and what starts it when nobody is there."""

import dagster as dg

from sigmart_pipelines.defs.assets import GROUP
from sigmart_pipelines.settings import Settings

JOB = dg.define_asset_job(
    "sigmart_refresh",
    selection=dg.AssetSelection.groups(GROUP),
    # The steps share one lock and one staged file. Work is spread within a step.
    executor_def=dg.in_process_executor,
    description="Reads the inputs and publishes the warehouse.",
)


def schedule(settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        name="sigmart_schedule",
        job=JOB,
        cron_schedule=settings.cron,
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def tick() -> dg.RunRequest | dg.SkipReason:
        """Loads the inputs that sigmart.toml lists."""
        return dg.RunRequest() if settings.inputs else dg.SkipReason("sigmart.toml has no inputs.")

    return tick
