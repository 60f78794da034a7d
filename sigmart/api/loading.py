"""Loading inputs."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines import runner
from sigmart_pipelines.intake.specs import input_spec
from sigmart_pipelines.settings import Settings
from sigmart_pipelines.summary import Progress, Summary, no_progress
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.formats import Rows
from sigmart_warehouse.home import Home, StrPath
from sigmart_warehouse.versions import version_key

if TYPE_CHECKING:
    import polars as pl

SAMPLE = Path(__file__).parents[1] / "sample" / "sigmart.toml"
_TEXTS = ("outcome", "library", "version", "source", "origin", "snapshot_id")
_COUNTS = ("callables", "params", "defaults")


@dataclass(frozen=True)
class RunResult:
    """What a run did."""

    _summary: Summary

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
        return [f"{each.origin}: {each.message}" for each in self._summary.rejected]

    @property
    def snapshots(self) -> "pl.DataFrame":
        """One row for each snapshot of the inputs, with its outcome and row counts."""
        import polars as pl

        schema = {**dict.fromkeys(_TEXTS, pl.String()), **dict.fromkeys(_COUNTS, pl.Int64())}
        return pl.DataFrame(outcome_rows(self._summary).values, schema=schema, orient="row")


def run(
    *inputs: StrPath,
    library: str | None = None,
    version: str | None = None,
    sample: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    home: StrPath | None = None,
) -> RunResult:
    """Load files, folders, archives or releases; with no input, those that sigmart.toml lists.

    Text such as `pandas==2.2.3` or `pandas>=2.0` is fetched; a `Path` never is.
    A bad input does not raise: the others are published, and the result lists it.
    """
    place = Home.locate(home)
    return RunResult(load(place, inputs, library, version, sample, workers, scheduler=scheduler))


def load(
    home: Home,
    inputs: tuple[StrPath, ...],
    library: str | None = None,
    version: str | None = None,
    sample: bool = False,
    workers: int | None = None,
    progress: Progress = no_progress,
    scheduler: str | None = None,
) -> Summary:
    settings = Settings.find(home)
    specs = [input_spec(each) for each in inputs]
    if sample:
        specs += [replace(each, is_standing=False) for each in Settings.read(SAMPLE).inputs]
    if not (specs := specs or list(settings.inputs)):
        raise SigmartError(
            "run",
            "no input was given, and no sigmart.toml lists any",
            "Name a file, a folder or a release, or try `sigmart run --sample`.",
        )
    specs = [replace(e, library=library or e.library, version=e.version or version) for e in specs]
    for each in filter(None, (spec.version for spec in specs)):
        version_key(each)  # refuses one that is not PEP 440 before any work is done
    settings = replace(
        settings, workers=workers or settings.workers, scheduler=scheduler or settings.scheduler
    )
    return runner.run(home, specs, settings, progress)


def outcome_rows(summary: Summary) -> Rows:
    # One snapshot can answer for several inputs; what changed it is the outcome to show.
    ordered = sorted(summary.admissions, key=lambda each: each.outcome != "unchanged")
    admissions = {each.snapshot.snapshot_id: each for each in ordered}.values()
    values = [
        (
            each.outcome,
            *(getattr(each.snapshot, name) for name in _TEXTS[1:]),
            *map(each.snapshot.rows, _COUNTS),
        )
        for each in admissions
    ]
    return Rows([*_TEXTS, *_COUNTS], values)
