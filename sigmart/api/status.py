"""`sigmart.status`"""

from typing import TYPE_CHECKING

from sigmart.api.sql import sql
from sigmart_warehouse.core.home import StrPath

if TYPE_CHECKING:
    import polars as pl


def status(*, home: StrPath | None = None) -> "pl.DataFrame":
    """List the loaded snapshots."""
    return sql("status", home=home)
