"""The state that the steps of one run share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.summary import Progress, RunSummary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.checks import CHECKS, Check, check_failure
from sigmart_warehouse.publish.early_copy import EarlyCopy
from sigmart_warehouse.publish.staging import StagedWarehouse, stage
from sigmart_warehouse.publish.staging_connection import translate_write_errors
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.publish.transaction import lock_for_writing


@dataclass
class WarehouseWriter:
    """Stages, checks and publishes the warehouse under the home's lock."""

    home: Home
    settings: Settings
    progress: Progress = no_progress
    is_recorded: bool = True  # the run's metadata is kept where someone can see it
    summary: RunSummary = field(default_factory=RunSummary)
    _early_copy: EarlyCopy | None = None
    _staged: StagedWarehouse | None = None
    _offenders: dict[Check, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.home = self.settings.apply_to(self.home)

    @property
    def lake(self) -> Lake:
        """The home's lake."""
        return Lake.of(self.home)

    def staged(self) -> StagedWarehouse:
        """Stage the warehouse on first use, so that any step can be launched alone."""
        if self._staged is None:
            self.progress("Loading DuckDB", 0, 0)
            self._staged = stage(self.home, self.lake, self.lake.manifest(), self._early_copy)
        return self._staged

    def offenders(self, check: Check) -> list[str]:
        """Run a check once, and list what fails it."""
        if check not in self._offenders:
            with translate_write_errors(self.home):
                self._offenders[check] = check(self.staged())
        return self._offenders[check]

    def check_failure(self) -> SigmartError | None:
        """Build the error for the checks that have failed so far, if any."""
        offenders = [offender for found in self._offenders.values() for offender in found]
        return check_failure(self.home, offenders) if offenders else None

    def publish(self) -> StagedWarehouse:
        """Check the staged warehouse and swap it in."""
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
    def locked(self) -> Iterator["WarehouseWriter"]:
        """Hold the home's lock for the steps of one run."""
        with lock_for_writing(self.home, lambda activity: self.progress(activity, 0, 0)):
            self.summary, self._offenders, self._early_copy = RunSummary(), {}, EarlyCopy(self.home)
            try:
                yield self
            finally:
                self._early_copy.discard()
                if self._staged:
                    self._staged.discard()
                    self._staged = None
