"""Loads the inputs that a user names."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sigmart_pipelines.config.input_specs import input_spec, is_bare_word, similar_path
from sigmart_pipelines.config.release_dates import parse_release_dates
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, RunSummary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import format_problems

SAMPLE = Path(__file__).parents[1] / "sample" / "sigmart.toml"
_TEXT_COLUMNS = ("outcome", "library", "version", "source", "origin", "snapshot_id")
COUNT_COLUMNS = ("callables", "params", "defaults")


def load(
    home: Home,
    inputs: Sequence[StrPath],
    *,
    library: str | None = None,
    version: str | None = None,
    released: Sequence[object] = (),
    sample: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> RunSummary:
    """Apply the options and the settings to the inputs, and run the pipeline."""
    for word in map(str, filter(is_bare_word, inputs)):
        if near := similar_path(word, Path().glob("*")):
            remedy = f"Write {near} to load that, or '{word}[]' or {word}==VERSION to fetch it."
            raise SigmartError(word, f"may be a package, or a typo for {near}", remedy)
    settings = Settings.find(home)
    specs = [input_spec(location) for location in inputs]
    if sample:
        specs += [replace(spec, from_config=False) for spec in Settings.read(SAMPLE).inputs]
    if not (specs := specs or list(settings.inputs)) and not (settings.sql or settings.concepts):
        raise SigmartError(
            "run",
            "no input was given, and no sigmart.toml lists any",
            "Name a file, a folder or a release, or try `sigmart run --sample`.",
        )
    dates = parse_release_dates(released)
    specs = [
        replace(
            spec,
            library=library or spec.library,
            version=spec.version or version,
            released=spec.released or dates,
        )
        for spec in specs
    ]
    for label in filter(None, (spec.version for spec in specs)):
        version_key(label)  # refuses one that is not PEP 440 before any work is done
    settings = replace(
        settings, workers=workers or settings.workers, scheduler=scheduler or settings.scheduler
    )
    return runner.run(home, specs, settings, progress)


def warnings_of(summary: RunSummary) -> list[str]:
    """List a run's warnings as text."""
    return format_problems(problem for problem in summary.problems if problem.severity == "warning")


def outcome_rows(summary: RunSummary) -> Rows:
    """Build one row for each snapshot of a run."""
    # One snapshot can come from several inputs; show the outcome that changed it.
    ordered = sorted(summary.admissions, key=lambda admission: admission.outcome != "unchanged")
    admissions = {admission.snapshot.snapshot_id: admission for admission in ordered}.values()
    values = [
        (
            admission.outcome,
            *(getattr(admission.snapshot, name) for name in _TEXT_COLUMNS[1:]),
            *map(admission.snapshot.rows, COUNT_COLUMNS),
        )
        for admission in admissions
    ]
    return Rows([*_TEXT_COLUMNS, *COUNT_COLUMNS], values)
