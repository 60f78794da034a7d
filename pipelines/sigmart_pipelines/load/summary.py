"""What a run did, and how it tells of its progress."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sigmart_warehouse.lake.admission import Admission
from sigmart_warehouse.lake.manifest import Manifest, Problem, Receipt

Progress = Callable[[str, int, int], None]  # what is being done, steps done, steps in all


def no_progress(activity: str, done: int, total: int) -> None:
    pass


@dataclass
class Summary:
    admissions: list[Admission] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_published: bool = False  # a new DuckDB file was swapped in

    @classmethod
    def of_unchanged(cls, manifest: Manifest, receipts: Iterable[Receipt]) -> "Summary":
        live = {each.snapshot_id: each for each in manifest.snapshots}
        summary = cls()
        for receipt in receipts:
            kept = [live[each] for each in receipt.snapshot_ids if each in live]
            summary.admissions += [Admission("unchanged", each) for each in kept]
            summary.problems += receipt.problems
        return summary

    @property
    def changes(self) -> list[Admission]:
        return [each for each in self.admissions if each.outcome != "unchanged"]

    @property
    def rejected(self) -> list[Problem]:
        return [each for each in self.problems if each.severity == "error"]
