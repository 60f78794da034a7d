"""Runs the pipeline in this process, unless there is nothing to do."""

from collections.abc import Sequence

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


def run(
    home: Home,
    specs: Sequence[InputSpec],
    settings: Settings,
    progress: Progress,
    *,
    is_dry: bool = False,
) -> RunSummary:
    """Load the inputs through the Dagster job, unless none has changed."""
    home = settings.apply_to(home)
    manifest = Lake.of(home).manifest()
    found = expand_globs(specs)
    if all(spec.from_config for spec in specs):
        found = with_outdated(found, manifest, settings)
    if specs and not found:
        raise SigmartError(specs[0].location, "no file matches this pattern", "Check the path.")
    if is_dry:
        from sigmart_pipelines.load.dry_run import dry_run  # it imports the readers

        return dry_run(found, manifest, settings)
    return _refresh(home, found, settings, progress, as_job=True)


def load_on_demand(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> RunSummary:
    """Load the releases that a command needs for its answer.

    Starting Dagster takes longer than reading most releases. So the job's steps are called
    directly, unless Dagster has a history to keep or a summary to post.
    """
    as_job = bool(settings.webhook) or home.dagster.exists()
    distinct = list(dict.fromkeys(specs))
    return _refresh(settings.apply_to(home), distinct, settings, progress, as_job=as_job)


def _refresh(
    home: Home, specs: Sequence[InputSpec], settings: Settings, progress: Progress, *, as_job: bool
) -> RunSummary:
    if idle := idle_summary(home, specs, settings):
        return idle
    progress("Starting", 0, 0)
    with gc_paused():
        # DuckDB, polars and Dagster take seconds to import, which an idle run does not pay.
        from sigmart_pipelines.defs.writer import open_writer

        with open_writer(home, settings, progress) as writer:
            if as_job:
                from sigmart_pipelines.defs.pipeline import refresh

                refresh(writer, specs)
            else:
                writer.refresh(specs)
        promote_to_old_generation()  # a command is about to end, and need not wait for it
    return writer.summary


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
