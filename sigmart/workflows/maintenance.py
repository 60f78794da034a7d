"""The rows that `verify`, `rebuild`, `remove` and `prune` return."""

from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.repair import maintenance
from sigmart_warehouse.repair.verify import HomeProblem

_SNAPSHOT_COLUMNS = ["library", "version", "source", "origin", "snapshot_id"]


def problem_rows(problems: list[HomeProblem]) -> Rows:
    """Build the rows of `verify`."""
    values = [
        (problem.severity, problem.file, problem.problem, problem.remedy) for problem in problems
    ]
    return Rows(["severity", "file", "problem", "remedy"], values)


def snapshot_rows(snapshots: list[Snapshot]) -> Rows:
    """Build the rows of `rebuild` and `remove`."""
    values = [
        tuple(getattr(snapshot, name) for name in _SNAPSHOT_COLUMNS) for snapshot in snapshots
    ]
    return Rows(_SNAPSHOT_COLUMNS, values)


def prunable_rows(prunable: list[maintenance.PrunableFolder]) -> Rows:
    """Build the rows of `prune`."""
    values = [(folder.label, folder.reason, folder.size, folder.folder) for folder in prunable]
    return Rows(["snapshot", "reason", "bytes", "folder"], values)
