"""Runs the Dagster assets in this process, unless there is nothing to do."""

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
    if idle := idle_summary(home, found, settings):
        return idle
    progress("Starting", 0, 0)
    with gc_paused():
        # Dagster and polars take a second to import, which an idle run does not pay.
        from sigmart_pipelines.defs.pipeline import refresh

        summary = refresh(home, found, settings, progress)
        promote_to_old_generation()  # a command is about to end, and need not wait for it
    return summary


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
