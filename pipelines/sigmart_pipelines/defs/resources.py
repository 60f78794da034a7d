"""The state that the steps of one run share."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import dagster as dg

from sigmart_pipelines.settings import Settings
from sigmart_pipelines.summary import Progress, Summary, no_progress
from sigmart_warehouse.checks import CHECKS, Check
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home
from sigmart_warehouse.lake import Lake
from sigmart_warehouse.staging import Staged, stage


@dataclass
class Workbench:
    """The home, held under its lock from a run's first step to its last."""

    home: Home
    settings: Settings
    progress: Progress = no_progress
    summary: Summary = field(default_factory=Summary)
    _staged: Staged | None = None
    _offenders: dict[Check, list[str]] = field(default_factory=dict)

    @property
    def lake(self) -> Lake:
        return Lake.of(self.home)

    def staged(self) -> Staged:
        """Built on first use, so that any step can be launched alone."""
        if self._staged is None:
            self.progress("Loading DuckDB", 0, 0)
            self._staged = stage(self.home, self.lake, self.lake.manifest())
        return self._staged

    def offenders(self, check: Check) -> list[str]:
        if check not in self._offenders:
            self._offenders[check] = check(self.staged())
        return self._offenders[check]

    def require_sound(self) -> None:
        for check in CHECKS:
            self.offenders(check)
        if failure := self.check_failure():
            raise failure

    def check_failure(self) -> SigmartError | None:
        """Of the checks that have run."""
        if not (offenders := [each for found in self._offenders.values() for each in found]):
            return None
        return SigmartError(
            self.home.database,
            f"not updated, because a check failed: {'; '.join(offenders[:3])}",
            "Delete this file and run again to rebuild it from the lake.",
        )

    def as_resource(self) -> dg.ResourceDefinition:
        @dg.resource(description=f"The sigmart home at {self.home.root}")
        def workbench() -> Iterator[Workbench]:
            with self.home.locked(lambda: self.progress("Waiting for another run", 0, 0)):
                self.summary, self._offenders = Summary(), {}
                try:
                    yield self
                finally:
                    if self._staged:
                        self._staged.discard()
                        self._staged = None

        return workbench
