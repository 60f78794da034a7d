"""Runs the Dagster assets in this process, unless there is nothing to do."""

from collections.abc import Sequence

from sigmart_pipelines.fingerprints import current_receipts
from sigmart_pipelines.settings import Settings
from sigmart_pipelines.summary import Progress, Summary
from sigmart_warehouse.home import Home
from sigmart_warehouse.lake import Lake
from sigmart_warehouse.manifest import InputSpec
from sigmart_warehouse.stamp import is_published


def run(home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress) -> Summary:
    return idle_summary(home, specs, settings) or _materialize(home, specs, settings, progress)


def idle_summary(home: Home, specs: Sequence[InputSpec], settings: Settings) -> Summary | None:
    """None if there is work. Imports nothing heavy, since most runs end here."""
    manifest = Lake.of(home).manifest()
    if not is_published(home, manifest):
        return None
    receipts = current_receipts(manifest, specs, settings.limits)
    if receipts.keys() != set(specs):
        return None
    return Summary.of_unchanged(manifest, receipts.values())


def _materialize(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> Summary:
    progress("Starting", 0, 0)
    import dagster as dg

    from sigmart_pipelines.defs.assets import ASSETS, NothingLoaded
    from sigmart_pipelines.defs.automation import JOB
    from sigmart_pipelines.defs.instance import open_instance
    from sigmart_pipelines.defs.resources import Workbench

    workbench = Workbench(home, settings, progress)
    definitions = dg.Definitions(
        ASSETS, jobs=[JOB], resources={"workbench": workbench.as_resource()}
    )
    inputs = [{key: value for key, value in vars(each).items() if value} for each in specs]
    config = {
        "ops": {"ingest": {"config": {"inputs": inputs}}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    with open_instance(home) as instance:
        try:
            definitions.resolve_job_def(JOB.name).execute_in_process(config, instance=instance)
        except NothingLoaded:
            pass  # the summary says why
        except dg.DagsterUserCodeExecutionError as error:
            raise error.user_exception from None
        except dg.DagsterError as error:
            raise workbench.check_failure() or error from None
    return workbench.summary
