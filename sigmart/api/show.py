"""`sigmart.show`"""

from typing import TYPE_CHECKING

from sigmart.workflows.results import to_frame
from sigmart_warehouse.analysis.history import history_rows
from sigmart_warehouse.analysis.show import describe
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    import polars as pl


def show(
    name: str, *, version: str | None = None, source: str | None = None, home: StrPath | None = None
) -> "pl.DataFrame":
    """Return a callable's names, signatures and history.

    It is looked up in `version`, or else in the newest release that has it. Rows without a `param`
    say when the callable was added and removed. Each parameter has a row for every default that
    it has had in any source.
    """
    rows = history_rows(describe(Home.locate(home), name, version, source))
    return to_frame(rows, lists=["names", "signatures"], booleans=["has_default"])
