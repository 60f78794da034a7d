"""`sigmart.show`"""

from typing import TYPE_CHECKING

from sigmart.api.conversions import to_frame
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.show import CallableDetails, describe, history_rows
from sigmart_warehouse.core.formats import Rows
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
    _, rows = look_up(Home.locate(home), name, version, source, param, exact)
    if exact:
        return to_frame(rows, booleans=["is_exact"], times=["released_at"])
    return to_frame(
        rows,
        lists=["names", "signatures", "choices"],
        booleans=["has_default"],
        times=["first_seen_at", "last_seen_at"],
    )


def look_up(
    home: Home,
    name: str,
    version: str | None,
    source: str | None,
    param: str | None,
    exact: bool,
    progress: Progress = no_progress,
) -> tuple[CallableDetails, Rows]:
    """Find a callable, and list its history."""
    found = describe(home, name, version, source)
    if not exact:
        return found, history_rows(found, param)
    from sigmart_pipelines.exact_history import exact_history  # it imports the HTTP client

    return found, exact_history(home, found.release, found.name, param, progress)
