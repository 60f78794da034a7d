"""`sigmart.remove`"""

from typing import TYPE_CHECKING

from sigmart.workflows.maintenance import snapshot_rows
from sigmart.workflows.results import to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.lake.manifest import format_problems
from sigmart_warehouse.repair import maintenance

if TYPE_CHECKING:
    import polars as pl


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
