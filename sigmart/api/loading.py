"""Loading inputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart.api.problems import warn_caller, worded
from sigmart_pipelines.config.input_specs import input_spec, is_bare_word, path_like
from sigmart_pipelines.config.settings import Settings, configured_home
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, Summary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.versions import version_key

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
        return worded(self._summary.rejected)

    @property
    def warnings(self) -> list[str]:
        """In the same form, what was passed over within the inputs that were loaded."""
        return warnings_of(self._summary)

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
    A bad input does not raise: the others are published, and the result lists it. The result has
    `changed`, `snapshots` (a frame), `rejected` and `warnings`.
    """
    warn_caller(notice for notice, is_doubtful in fetch_notices(inputs) if is_doubtful)
    summary = load(
        configured_home(home),
        inputs,
        library=library,
        version=version,
        sample=sample,
        workers=workers,
        scheduler=scheduler,
    )
    return RunResult(summary)


def fetch_notices(inputs: Sequence[StrPath]) -> list[tuple[str, bool]]:
    """One for each word that could have been a path, and whether there is a path like it."""
    notices = []
    for word in map(str, filter(is_bare_word, inputs)):
        notice = f"{word}: there is no such file or folder, so it is fetched as a package."
        near = path_like(word)
        notices.append((f"{notice} Did you mean {near}?" if near else notice, bool(near)))
    return notices


def load(
    home: Home,
    inputs: Sequence[StrPath],
    *,
    library: str | None = None,
    version: str | None = None,
    sample: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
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


def warnings_of(summary: Summary) -> list[str]:
    return worded(each for each in summary.problems if each.severity == "warning")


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
