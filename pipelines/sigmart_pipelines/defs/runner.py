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


def run_usage(
    home: Home,
    settings: Settings,
    paths: Sequence[str],
    against_id: str,
    progress: Progress,
    keep_strings: bool = False,
) -> RunSummary:
    """Scan a project's calls and publish them, through the Dagster job."""
    scan = {"paths": list(paths), "against_id": against_id, "keep_strings": keep_strings}
    config = {"call_sites": {"config": scan}}
    with _locked(home, settings, progress) as writer:
        _execute(writer, "usage", config, [])
    return writer.summary


def _materialize(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> RunSummary:
    progress("Starting", 0, 0)
    with _locked(home, settings, progress) as writer:
        from sigmart_pipelines.defs.assets.ingest import ingest_config
        from sigmart_pipelines.defs.naming import Names

        writer.pins = {spec.location: spec.pin for spec in specs if spec.pin}
        _execute(writer, "refresh", ingest_config(Names(), specs, is_tick=not specs), specs)
    return writer.summary


@contextmanager
def _locked(home: Home, settings: Settings, progress: Progress) -> Iterator["WarehouseWriter"]:
    """Lock the home before importing Dagster, so that the copy of the file overlaps that import."""
    with gc_paused():
        from sigmart_pipelines.defs.writer import open_writer
        from sigmart_warehouse.publish.early_copy import EarlyCopy

        with open_writer(home, settings, progress) as writer:
            writer.early_copy = EarlyCopy(writer.home)
            yield writer
        promote_to_old_generation()  # a command is about to end, and need not wait for it


def _execute(
    writer: "WarehouseWriter", job: str, ops_config: Mapping[str, Any], specs: Sequence[InputSpec]
) -> None:
    import dagster as dg

    from sigmart_pipelines.defs.assets.ingest import NothingLoaded
    from sigmart_pipelines.defs.instance import COMMAND_TAG, open_instance
    from sigmart_pipelines.defs.naming import Names
    from sigmart_pipelines.defs.partitions import partition_key, request_partitions
    from sigmart_pipelines.defs.pipeline import build_pipeline
    from sigmart_pipelines.defs.resources import SigmartResource

    tags = {COMMAND_TAG: job}
    with open_instance(writer.home) as instance:
        writer.is_recorded = not instance.is_ephemeral
        names = Names(stages_only=not writer.is_recorded)
        if writer.is_recorded:
            keys = [partition_key(writer.home, spec) for spec in specs]
            tags |= request_partitions(instance, names, keys)
        resource = SigmartResource(home=str(writer.home.root))
        pipeline = build_pipeline(names, resource)
        # No step returns a value, and the default IO manager is slow to import.
        in_memory = dg.Definitions(resources={"io_manager": dg.mem_io_manager})
        definition = dg.Definitions.merge(pipeline, in_memory).resolve_job_def(names.prefixed(job))
        config = {"ops": ops_config, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        promote_to_old_generation()  # all so far is imports
        try:
            definition.execute_in_process(config, instance=instance, tags=tags)
        except NothingLoaded:
            pass  # the summary says why
        except dg.DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except dg.DagsterUserCodeExecutionError as error:
            raise error.user_exception from None
