"""`sigmart.show`"""

from typing import TYPE_CHECKING

from sigmart.workflows.results import to_frame
from sigmart_warehouse.analysis.history import history_rows
from sigmart_warehouse.analysis.show import describe
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    import polars as pl


def show(
    name: str,
    *,
    version: str | None = None,
    source: str | None = None,
    param: str | None = None,
    exact: bool = False,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Return a callable's names, signatures and history.

    It is looked up in `version`, or else in the newest release that has it. Rows without a `param`
    say when the callable was added and removed. Each parameter has a row for every default that
    it has had in any source. With `exact`, releases are fetched from the package index, and there
    is one row for each time that the callable, or its `param`, was added, changed or removed.
    """
    located = Home.locate(home)
    found = describe(located, name, version, source)
    if exact:
        from sigmart.workflows.exact_history import exact_history

        events = exact_history(located, found.release, found.name, param)
        return to_frame(events, booleans=["is_exact"], times=["released_at"])
    return to_frame(
        history_rows(found, param),
        lists=["names", "signatures", "choices"],
        booleans=["has_default"],
        times=["first_seen_at", "last_seen_at"],
    )
