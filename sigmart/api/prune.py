"""`sigmart.prune`"""

from typing import TYPE_CHECKING

from sigmart.workflows.maintenance import prunable_rows
from sigmart.workflows.results import to_frame
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.repair import maintenance

if TYPE_CHECKING:
    import polars as pl


def prune(*, dry_run: bool = False, home: StrPath | None = None) -> "pl.DataFrame":
    """Delete the files of removed and superseded snapshots, and return a row for each folder."""
    folders = maintenance.prune(configured_home(home), dry_run=dry_run)
    return to_frame(prunable_rows(folders), int64=["bytes"])
