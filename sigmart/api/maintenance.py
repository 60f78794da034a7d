"""`sigmart.verify`, `rebuild`, `remove` and `prune`"""

from operator import attrgetter
from typing import TYPE_CHECKING

from sigmart.api.conversions import to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.lake.manifest import Problem, Snapshot, format_problems
from sigmart_warehouse.publish.transaction import StatusCallback, no_status
from sigmart_warehouse.repair import maintenance
from sigmart_warehouse.repair.rebuild import RebuildResult, rebuild_warehouse
from sigmart_warehouse.repair.verify import verify_home

if TYPE_CHECKING:
    import polars as pl

PROBLEM_COLUMNS = ["severity", "file", "problem", "remedy"]
PRUNE_COLUMNS = ["snapshot", "reason", "bytes", "folder"]
SNAPSHOT_COLUMNS = ["library", "version", "source", "origin", "snapshot_id"]


def verify(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Check a home, and return a row for each problem: severity, file, problem and remedy."""
    return to_frame(check_home(home))


def rebuild(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Build the DuckDB file again from the lake, and return the snapshots that it then holds.

    Your own tables are kept. Files that the lake has lost are first restored from the old file.
    """
    rebuilt = rebuild_home(home)
    warn_caller(format_problems(rebuilt.warnings))
    return to_frame(_snapshot_rows(rebuilt.manifest.snapshots))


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
    words = [library, version] if version else [library]
    removed, problems = remove_snapshots(home, words, source, all)
    warn_caller(format_problems(problems))
    return to_frame(_snapshot_rows(removed))


def prune(*, dry_run: bool = False, home: StrPath | None = None) -> "pl.DataFrame":
    """Delete the files of removed and superseded snapshots, and return a row for each folder."""
    return to_frame(prune_lake(home, dry_run), int64=["bytes"])


def check_home(folder: StrPath | None, report_status: StatusCallback = no_status) -> Rows:
    """Do the work of `verify`."""
    problems = verify_home(configured_home(folder), report_status)
    return Rows(PROBLEM_COLUMNS, list(map(attrgetter(*PROBLEM_COLUMNS), problems)))


def rebuild_home(
    folder: StrPath | None, report_status: StatusCallback = no_status
) -> RebuildResult:
    """Do the work of `rebuild`."""
    return rebuild_warehouse(configured_home(folder), report_status)


def remove_snapshots(
    folder: StrPath | None,
    words: list[str],
    source: str | None,
    all: bool,
    report_status: StatusCallback = no_status,
) -> tuple[list[Snapshot], list[Problem]]:
    """Do the work of `remove`, and return the removed snapshots and the warnings."""
    selection = maintenance.Selection(words, source, all)
    return maintenance.remove(configured_home(folder), selection, report_status)


def prune_lake(
    folder: StrPath | None, dry_run: bool, report_status: StatusCallback = no_status
) -> Rows:
    """Do the work of `prune`."""
    found = maintenance.prune(configured_home(folder), dry_run=dry_run, report_status=report_status)
    return Rows(PRUNE_COLUMNS, [(one.label, one.reason, one.size, one.folder) for one in found])


def _snapshot_rows(snapshots: list[Snapshot]) -> Rows:
    return Rows(SNAPSHOT_COLUMNS, list(map(attrgetter(*SNAPSHOT_COLUMNS), snapshots)))
