"""Runs the Dagster assets in this process, unless there is nothing to do."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation
from sigmart_pipelines.load.plan.configured_inputs import (
    expand_globs,
    pending_run_reason,
    with_outdated,
)
from sigmart_pipelines.load.plan.ingest_cache import current_records
from sigmart_pipelines.load.summary import Progress, RunSummary
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec

if TYPE_CHECKING:
    from sigmart_pipelines.defs.writer import WarehouseWriter


def run(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> RunSummary:
    """Load the inputs through the Dagster job, unless none has changed."""
    home = settings.apply_to(home)
    manifest = Lake.of(home).manifest()
    found = expand_globs(specs)
    if all(spec.from_config for spec in specs):
        found = with_outdated(found, manifest, settings)
    if specs and not found:
        raise SigmartError(specs[0].location, "no file matches this pattern", "Check the path.")
    return idle_summary(home, found, settings) or _materialize(home, found, settings, progress)


def idle_summary(home: Home, specs: Sequence[InputSpec], settings: Settings) -> RunSummary | None:
    """Summarize a run that has nothing to do; None if there is work. Imports nothing heavy."""
    home = settings.apply_to(home)
    manifest = Lake.of(home).manifest()
    if pending_run_reason(home, manifest, settings):
        return None
    records = current_records(manifest, specs, settings.limits)
    if records.keys() != set(specs):
        return None
    return RunSummary.of_unchanged(manifest, records.values())


def _materialize(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> RunSummary:
    progress("Starting", 0, 0)
    with locked_writer(home, settings, progress) as writer:
        from sigmart_pipelines.defs.assets import ingest_config
        from sigmart_pipelines.defs.automation import JOB

        return execute(writer, JOB.name, ingest_config(specs))


@contextmanager
def locked_writer(
    home: Home, settings: Settings, progress: Progress
) -> Iterator["WarehouseWriter"]:
    """Lock the home. Enter it before importing Dagster, so the copy overlaps that import."""
    with gc_paused():
        from sigmart_pipelines.defs.writer import WarehouseWriter

        with WarehouseWriter(home, settings, progress).locked() as writer:
            yield writer
        promote_to_old_generation()  # a command is about to end, and need not wait for it


def execute(writer: "WarehouseWriter", job: str, ops_config: Mapping[str, Any]) -> RunSummary:
    """Run a job in this process."""
    import dagster as dg

    from sigmart_pipelines.defs.assets import ASSETS, NothingLoaded
    from sigmart_pipelines.defs.automation import JOB
    from sigmart_pipelines.defs.instance import open_instance
    from sigmart_pipelines.defs.usage import USAGE_JOB

    # Nothing is passed between steps, and the default manager is slow to import.
    resources = {"writer": writer, "io_manager": dg.mem_io_manager}
    definitions = dg.Definitions(ASSETS, jobs=[JOB, USAGE_JOB], resources=resources)
    config = {"ops": ops_config, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with open_instance(writer.home) as instance:
        writer.is_recorded = not instance.is_ephemeral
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
            raise writer.check_failure() or error from None
    return writer.summary
