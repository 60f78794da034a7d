"""`sigmart.run`"""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from sigmart.workflows.load import COUNT_COLUMNS, load, outcome_rows, warnings_of
from sigmart.workflows.results import to_frame
from sigmart_pipelines.config.settings import configured_home
from sigmart_pipelines.load.summary import RunSummary
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.lake.manifest import format_problems

if TYPE_CHECKING:
    import polars as pl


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
        return warnings_of(self._summary)

    @property
    def snapshots(self) -> "pl.DataFrame":
        """One row for each snapshot of the inputs, with its outcome and row counts."""
        return to_frame(outcome_rows(self._summary), int64=COUNT_COLUMNS)


def run(
    *inputs: StrPath,
    library: str | None = None,
    version: str | None = None,
    released: date | str | None = None,
    sample: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    home: StrPath | None = None,
) -> RunResult:
    """Load files, folders, archives or releases; with no input, those that sigmart.toml lists.

    Text such as `pandas==2.2.3` or `pandas>=2.0` is fetched from the package index; a `Path` never
    is. A bad input does not raise: the others are published, and the result lists it. The result
    has `changed`, `snapshots` (a frame), `rejected` and `warnings`. `released` is the release date
    to record for an input that is not fetched.
    """
    summary = load(
        configured_home(home),
        inputs,
        library=library,
        version=version,
        released=[released] if released else [],
        sample=sample,
        workers=workers,
        scheduler=scheduler,
    )
    return RunResult(summary)
