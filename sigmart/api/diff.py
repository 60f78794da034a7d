"""`sigmart.diff`"""

from typing import TYPE_CHECKING

from sigmart.workflows.arguments import OneOrMany
from sigmart.workflows.diff import COLUMNS, compare
from sigmart.workflows.results import to_frame
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.analysis.findings import to_rows
from sigmart_warehouse.analysis.policy import read_accepted
from sigmart_warehouse.core.home import StrPath

if TYPE_CHECKING:
    import polars as pl


def diff(
    library: str,
    old: StrPath,
    new: StrPath,
    *,
    all: bool = False,
    source: str | None = None,
    exclude: OneOrMany = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """List what changed between two releases, one row per change, the most severe first.

    `old` and `new` are each a version (fetched if it is not loaded), "latest" for the newest
    release on the package index, a snapshot id, the path of a checkout or wheel, or "git:REF" for a
    ref of the current repository. `all` adds the `info` rows and those that the `accepted` file
    lists.
    """
    entries = read_accepted(accepted)
    comparison = compare(configured_home(home), library, old, new, source, exclude, entries)
    changes = [change for change in comparison.changes if all or change.is_shown_by_default]
    return to_frame(
        to_rows(changes, COLUMNS),
        int32=["line"],
        lists=["names", "params"],
        booleans=["is_proven", "was_deprecated"],
    )
