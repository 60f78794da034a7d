"""`sigmart.verify`, `rebuild`, `remove` and `prune`"""

from typing import TYPE_CHECKING

from sigmart.api.conversions import to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.lake.manifest import Snapshot, format_problems
from sigmart_warehouse.repair import maintenance
from sigmart_warehouse.repair.rebuild import rebuild_warehouse
from sigmart_warehouse.repair.verify import HomeProblem, verify_home

if TYPE_CHECKING:
    import polars as pl

_SNAPSHOT_COLUMNS = ["library", "version", "source", "origin", "snapshot_id"]


def verify(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Check a home, and return a row for each problem: severity, file, problem and remedy."""
    return to_frame(problem_rows(verify_home(configured_home(home))))


def rebuild(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Build the DuckDB file again from the lake, and return the snapshots that it then holds.

    Your own tables are kept. Files that the lake has lost are first restored from the old file.
    """
    rebuilt = rebuild_warehouse(configured_home(home))
    warn_caller(format_problems(rebuilt.warnings))
    return to_frame(snapshot_rows(rebuilt.manifest.snapshots))


def remove(
    library: str,
    version: str | None = None,
    *,
    source: str | None = None,
    all: bool = False,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Remove snapshots from the warehouse, and return them.

    `library` may also be a snapshot id, or the path that a snapshot was read from.
    """
    selection = maintenance.Selection([library, version] if version else [library], source, all)
    removed, problems = maintenance.remove(configured_home(home), selection)
    warn_caller(format_problems(problems))
    return to_frame(snapshot_rows(removed))


def prune(*, dry_run: bool = False, home: StrPath | None = None) -> "pl.DataFrame":
    """Delete the files of removed and superseded snapshots, and return a row for each folder."""
    folders = maintenance.prune(configured_home(home), dry_run=dry_run)
    return to_frame(prunable_rows(folders), int64=["bytes"])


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
