"""The result of a run, and its progress callback."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sigmart_warehouse.lake.admission import Admission
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec, Manifest, Problem

Progress = Callable[[str, int, int], None]  # what is being done, steps done, steps in all


def no_progress(activity: str, done: int, total: int) -> None:
    """Ignore a progress report."""


class PlannedRead(NamedTuple):
    """Something that a run would read."""

    action: str  # fetch; read if it is on this machine already; or copy from a lake
    input: str
    file: str | None  # of a release
    bytes: int | None


@dataclass
class RunSummary:
    """What a run loaded, and the problems that it met."""

    admissions: list[Admission] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    records: dict[InputSpec, IngestRecord] = field(default_factory=dict)  # by input
    is_published: bool = False  # a new DuckDB file was swapped in
    planned: list[PlannedRead] = field(default_factory=list)  # only in a dry run

    @classmethod
    def of_unchanged(cls, manifest: Manifest, records: Iterable[IngestRecord]) -> "RunSummary":
        """Summarize inputs that did not need to be read again, given the manifest after the run."""
        live = {snapshot.snapshot_id: snapshot for snapshot in manifest.snapshots}
        by_key = {snapshot.key: snapshot for snapshot in manifest.snapshots}
        successors = {old.snapshot_id: by_key.get(old.key) for old in manifest.retired}
        summary = cls()
        for record in records:
            summary.records[record.input] = record
            summary.problems += record.problems
            for snapshot_id in record.snapshot_ids:
                if snapshot := live.get(snapshot_id):
                    summary.admissions.append(Admission("unchanged", snapshot))
                elif new := successors.get(snapshot_id):
                    message = f"not loaded, because {new.origin} has superseded it."
                    origin = record.input.location
                    summary.problems.append(Problem(origin, "warning", "superseded", message))
        return summary

    @property
    def changes(self) -> list[Admission]:
        """The snapshots that were added or replaced."""
        return [admission for admission in self.admissions if admission.outcome != "unchanged"]

    @property
    def warnings(self) -> list[Problem]:
        """What was skipped within the inputs that were loaded."""
        return [problem for problem in self.problems if problem.severity == "warning"]

    @property
    def rejected(self) -> list[Problem]:
        """The inputs that could not be loaded."""
        return [problem for problem in self.problems if problem.severity == "error"]
