"""Checking, mending and trimming a home."""

from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.publish import maintenance
from sigmart_warehouse.publish.verify import HomeProblem

_SNAPSHOT_COLUMNS = ["library", "version", "source", "origin", "snapshot_id"]


def finding_rows(problems: list[HomeProblem]) -> Rows:
    values = [(each.severity, each.file, each.problem, each.remedy) for each in problems]
    return Rows(["severity", "file", "problem", "remedy"], values)


def snapshot_rows(snapshots: list[Snapshot]) -> Rows:
    values = [tuple(getattr(each, name) for name in _SNAPSHOT_COLUMNS) for each in snapshots]
    return Rows(_SNAPSHOT_COLUMNS, values)


def waste_rows(waste: list[maintenance.Waste]) -> Rows:
    values = [(each.label, each.reason, each.size, each.folder) for each in waste]
    return Rows(["snapshot", "reason", "bytes", "folder"], values)
