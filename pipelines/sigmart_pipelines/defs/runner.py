"""Runs the Dagster assets in this process, unless there is nothing to do."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation
from sigmart_pipelines.load.plan.configured_inputs import expand_globs, loose_end, with_outdated
from sigmart_pipelines.load.plan.ingest_cache import current_receipts
from sigmart_pipelines.load.summary import Progress, Summary
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec

if TYPE_CHECKING:
    from sigmart_pipelines.defs.writer import Workbench


def run(home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress) -> Summary:
    home = settings.applied_to(home)
    manifest = Lake.of(home).manifest()
    found = expand_globs(specs)
    if all(each.is_standing for each in specs):
        found = with_outdated(found, manifest, settings)
    if specs and not found:
        raise SigmartError(specs[0].location, "no file matches this pattern", "Check the path.")
    return idle_summary(home, found, settings) or _materialize(home, found, settings, progress)


def idle_summary(home: Home, specs: Sequence[InputSpec], settings: Settings) -> Summary | None:
    """None if there is work. Imports nothing heavy, since most runs end here."""
    home = settings.applied_to(home)
    manifest = Lake.of(home).manifest()
    if loose_end(home, manifest, settings):
        return None
    receipts = current_receipts(manifest, specs, settings.limits)
    if receipts.keys() != set(specs):
        return None
    return Summary.of_unchanged(manifest, receipts.values())


def _materialize(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> Summary:
    progress("Starting", 0, 0)
    with held(home, settings, progress) as workbench:
        from sigmart_pipelines.defs.assets import ingest_config
        from sigmart_pipelines.defs.automation import JOB

        return execute(workbench, JOB.name, ingest_config(specs))


@contextmanager
def held(home: Home, settings: Settings, progress: Progress) -> Iterator["Workbench"]:
    """Enter it before importing Dagster: the next DuckDB file is begun meanwhile."""
    with gc_paused():
        from sigmart_pipelines.defs.writer import Workbench

        with Workbench(home, settings, progress).held() as workbench:
            yield workbench
        promote_to_old_generation()  # a command is about to end, and need not wait for it


def execute(workbench: "Workbench", job: str, ops_config: Mapping[str, Any]) -> Summary:
    """Run one job here and now."""
    import dagster as dg

    from sigmart_pipelines.defs.assets import ASSETS, NothingLoaded
    from sigmart_pipelines.defs.automation import JOB
    from sigmart_pipelines.defs.instance import open_instance
    from sigmart_pipelines.defs.usage import USAGE_JOB

    # Nothing is passed between steps, and the default manager is slow to import.
    resources = {"workbench": workbench, "io_manager": dg.mem_io_manager}
    definitions = dg.Definitions(ASSETS, jobs=[JOB, USAGE_JOB], resources=resources)
    config = {"ops": ops_config, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with open_instance(workbench.home) as instance:
        workbench.is_recorded = not instance.is_ephemeral
        promote_to_old_generation()  # all so far is imports
        try:
            definitions.resolve_job_def(job).execute_in_process(config, instance=instance)
        except NothingLoaded:
            pass  # the summary says why
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except dg.DagsterUserCodeExecutionError as error:
            raise error.user_exception from None
        except dg.DagsterError as error:
            raise workbench.check_failure() or error from None
    return workbench.summary
