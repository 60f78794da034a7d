"""The state that the steps of one run share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.summary import Progress, Summary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.checks import CHECKS, Check, check_failure
from sigmart_warehouse.publish.early_copy import Draft
from sigmart_warehouse.publish.staging import Staged, stage
from sigmart_warehouse.publish.staging_connection import explained
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.publish.transaction import writing


@dataclass
class Workbench:
    """The home, held under its lock from a run's first step to its last."""

    home: Home
    settings: Settings
    progress: Progress = no_progress
    is_recorded: bool = True  # the run's metadata is kept where someone can see it
    summary: Summary = field(default_factory=Summary)
    _draft: Draft | None = None
    _staged: Staged | None = None
    _offenders: dict[Check, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.home = self.settings.applied_to(self.home)

    @property
    def lake(self) -> Lake:
        return Lake.of(self.home)

    def staged(self) -> Staged:
        """Built on first use, so that any step can be launched alone, as a backfill does."""
        if self._staged is None:
            self.progress("Loading DuckDB", 0, 0)
            self._staged = stage(self.home, self.lake, self.lake.manifest(), self._draft)
        return self._staged

    def offenders(self, check: Check) -> list[str]:
        if check not in self._offenders:
            with explained(self.home):
                self._offenders[check] = check(self.staged())
        return self._offenders[check]

    def check_failure(self) -> SigmartError | None:
        """Of the checks that have run."""
        offenders = [each for found in self._offenders.values() for each in found]
        return check_failure(self.home, offenders) if offenders else None

    def publish(self) -> Staged:
        staged = self.staged()
        for check in CHECKS:  # Dagster lets a person launch an asset without its checks
            self.offenders(check)
        if failure := self.check_failure():
            raise failure
        if is_published(self.home, staged.manifest):
            staged.discard()
        else:
            staged.publish()
            self.summary.is_published = True
            self.summary.problems += staged.warnings
        return staged

    @contextmanager
    def held(self) -> Iterator["Workbench"]:
        with writing(self.home, lambda activity: self.progress(activity, 0, 0)):
            self.summary, self._offenders, self._draft = Summary(), {}, Draft(self.home)
            try:
                yield self
            finally:
                self._draft.discard()
                if self._staged:
                    self._staged.discard()
                    self._staged = None
