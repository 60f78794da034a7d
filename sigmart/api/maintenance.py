"""`sigmart.verify`, `rebuild`, `remove` and `prune`"""

from operator import attrgetter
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

SNAPSHOT_COLUMNS = ["library", "version", "source", "origin", "snapshot_id"]


def verify(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Check a home, and return a row for each problem: severity, file, problem and remedy."""
    return to_frame(Rows([*HomeProblem._fields], [*verify_home(configured_home(home))]))


def rebuild(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Build the DuckDB file again from the lake, and return the snapshots that it then holds.

    Your own tables are kept. Files that the lake has lost are first restored from the old file.
    """
    rebuilt = rebuild_warehouse(configured_home(home))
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
    selection = maintenance.Selection([library, version] if version else [library], source, all)
    removed, problems = maintenance.remove(configured_home(home), selection)
    warn_caller(format_problems(problems))
    return to_frame(_snapshot_rows(removed))


def prune(*, dry_run: bool = False, home: StrPath | None = None) -> "pl.DataFrame":
    """Delete the files of removed and superseded snapshots, and return a row for each folder."""
    folders = maintenance.prune(configured_home(home), dry_run=dry_run)
    return to_frame(Rows([*maintenance.PrunableFolder._fields], [*folders]), int64=["bytes"])


def _snapshot_rows(snapshots: list[Snapshot]) -> Rows:
    return Rows(SNAPSHOT_COLUMNS, list(map(attrgetter(*SNAPSHOT_COLUMNS), snapshots)))
