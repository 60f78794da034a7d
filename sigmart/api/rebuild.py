"""`sigmart.rebuild`"""

from typing import TYPE_CHECKING

from sigmart.workflows.maintenance import snapshot_rows
from sigmart.workflows.results import to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.lake.manifest import format_problems
from sigmart_warehouse.repair.rebuild import rebuild_warehouse

if TYPE_CHECKING:
    import polars as pl


def rebuild(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Build the DuckDB file again from the lake, and return the snapshots that it then holds.

    Your own tables are kept. Files that the lake has lost are first restored from the old file.
    """
    rebuilt = rebuild_warehouse(configured_home(home))
    warn_caller(format_problems(rebuilt.warnings))
    return to_frame(snapshot_rows(rebuilt.manifest.snapshots))
