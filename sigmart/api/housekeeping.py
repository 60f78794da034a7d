"""Checking, mending and trimming a home."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sigmart.api.problems import warn_caller, worded
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.publish import maintenance
from sigmart_warehouse.publish import rebuild as rebuilding
from sigmart_warehouse.publish import verify as verifying

if TYPE_CHECKING:
    import polars as pl

_SNAPSHOT_COLUMNS = ["library", "version", "source", "origin", "snapshot_id"]


def verify(*, home: StrPath | None = None) -> "pl.DataFrame":
    """One row for each finding: severity (error or info), file, problem and remedy."""
    return _frame(finding_rows(verifying.verify(configured_home(home))))


def rebuild(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Build the DuckDB file again from the lake; returns the snapshots that it then holds.

    Your own tables stay. Files that the lake has lost are first restored from the old file.
    """
    rebuilt = rebuilding.rebuild(configured_home(home))
    warn_caller(worded(rebuilt.warnings))
    return _frame(snapshot_rows(rebuilt.manifest.snapshots))


def remove(
    library: str,
    version: str | None = None,
    *,
    source: str | None = None,
    all: bool = False,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Take snapshots out, and return them. `library` may also be an origin or a snapshot id."""
    selection = maintenance.Selection([library, version] if version else [library], source, all)
    removed, problems = maintenance.remove(configured_home(home), selection)
    warn_caller(worded(problems))
    return _frame(snapshot_rows(removed))


def prune(*, dry_run: bool = False, home: StrPath | None = None) -> "pl.DataFrame":
    """Delete the files of removed and superseded snapshots; returns one row for each folder."""
    waste = maintenance.prune(configured_home(home), dry_run=dry_run)
    return _frame(waste_rows(waste), {"bytes": int})


def finding_rows(findings: list[verifying.Finding]) -> Rows:
    values = [(each.severity, each.file, each.problem, each.remedy) for each in findings]
    return Rows(["severity", "file", "problem", "remedy"], values)


def snapshot_rows(snapshots: list[Snapshot]) -> Rows:
    values = [tuple(getattr(each, name) for name in _SNAPSHOT_COLUMNS) for each in snapshots]
    return Rows(_SNAPSHOT_COLUMNS, values)


def waste_rows(waste: list[maintenance.Waste]) -> Rows:
    values = [(each.label, each.reason, each.size, each.folder) for each in waste]
    return Rows(["snapshot", "reason", "bytes", "folder"], values)


def _frame(rows: Rows, other_types: Mapping[str, type] | None = None) -> "pl.DataFrame":
    import polars as pl

    schema = {name: (other_types or {}).get(name, str) for name in rows.columns}
    return pl.DataFrame(rows.values, schema=schema, orient="row")
