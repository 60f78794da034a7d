"""`sigmart.run`"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from sigmart.api.conversions import to_frame
from sigmart_pipelines.config.input_specs import (
    input_spec,
    is_bare_word,
    similar_path,
    with_all_releases,
)
from sigmart_pipelines.config.release_dates import parse_release_dates
from sigmart_pipelines.config.settings import Releases, Settings, configured_home
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import PlannedRead, Progress, RunSummary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import format_problems

if TYPE_CHECKING:
    import polars as pl

SAMPLE = Path(__file__).parents[1] / "sample" / "sigmart.toml"
_TEXT_COLUMNS = ("outcome", "library", "version", "source", "origin", "snapshot_id")
COUNT_COLUMNS = ("callables", "params", "defaults")


@dataclass(frozen=True)
class RunResult:
    """What a run did."""

    _summary: RunSummary

    def __repr__(self) -> str:
        counts = f"{len(outcome_rows(self._summary).values)} snapshots"
        return f"RunResult({counts}, changed={self.changed}, rejected={self.rejected})"

    @property
    def changed(self) -> bool:
        """Whether any snapshot was added, labelled, extended or superseded."""
        return bool(self._summary.changes)

    @property
    def rejected(self) -> list[str]:
        """For each input that was not loaded: the file, the cause and the remedy."""
        return format_problems(self._summary.rejected)

    @property
    def warnings(self) -> list[str]:
        """In the same form, what was skipped within the inputs that were loaded."""
        return format_problems(self._summary.warnings)

    @property
    def snapshots(self) -> "pl.DataFrame":
        """One row for each snapshot of the inputs, with its outcome and row counts."""
        return to_frame(outcome_rows(self._summary), int64=COUNT_COLUMNS)

    @property
    def planned(self) -> "pl.DataFrame":
        """After a dry run, one row for each thing that would be fetched or read, with its size."""
        return to_frame(Rows([*PlannedRead._fields], [*self._summary.planned]), int64=["bytes"])


def run(
    *inputs: StrPath,
    library: str | None = None,
    version: str | None = None,
    released: date | str | None = None,
    releases: Releases | None = None,
    dry_run: bool = False,
    sample: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    home: StrPath | None = None,
) -> RunResult:
    """Load files, folders, archives or releases; with no input, those that sigmart.toml lists.

    Text such as `pandas==2.2.3` or `pandas>=2.0` is fetched from the package index; a `Path` never
    is. A bad input does not raise: the others are published, and the result lists it. The result
    has `changed`, `snapshots` (a frame), `rejected` and `warnings`. `released` is the release date
    to record for an input that is not fetched. With `releases="all"`, a name or a range stands for
    every release. `dry_run` loads nothing, and lists the work in the result's frame `planned`.
    """
    summary = load(
        home,
        inputs,
        library=library,
        version=version,
        released=[released] if released else [],
        releases=releases,
        dry_run=dry_run,
        sample=sample,
        workers=workers,
        scheduler=scheduler,
    )
    return RunResult(summary)


def load(
    folder: StrPath | None,
    inputs: Sequence[StrPath],
    *,
    library: str | None = None,
    version: str | None = None,
    released: Sequence[object] = (),
    releases: Releases | None = None,
    dry_run: bool = False,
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
    home = configured_home(folder)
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
    if releases not in (None, *get_args(Releases)):
        raise SigmartError(releases, "not a choice of releases", 'Write "all" or "minor".')
    if releases == "minor":
        specs = [replace(spec, all_releases=False) for spec in specs]
    elif releases == "all":
        specs = list(map(with_all_releases, specs))
        if not any(spec.all_releases for spec in specs):
            cause = "applies only to names and ranges, and no input is one"
            raise SigmartError("--releases all", cause, "Name one, such as 'click>=7'.")
    for label in filter(None, (spec.version for spec in specs)):
        version_key(label)  # refuses one that is not PEP 440 before any work is done
    settings = replace(
        settings, workers=workers or settings.workers, scheduler=scheduler or settings.scheduler
    )
    return runner.run(home, specs, settings, progress, is_dry=dry_run)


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
