"""`sigmart.sql`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sigmart.workflows.results import warn_caller
from sigmart.workflows.sql import explain, per_library, user_query
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.macro_calls import Argument

if TYPE_CHECKING:
    import polars as pl


def sql(
    query: StrPath,
    /,
    *,
    allow_files: bool = False,
    home: StrPath | None = None,
    **arguments: Argument | Sequence[str],
) -> "pl.DataFrame":
    """Run SQL text, a .sql file, or a shipped analysis by name with its arguments.

    The query cannot change the warehouse, and cannot touch files without `allow_files`. A library,
    release or module that is not loaded is an error. Any other argument that matches nothing gives
    a warning, and so does a library whose only matches were left out. `library` may be a list.
    """
    import polars as pl

    located = Home.locate(home)
    frames = []
    for one_library in per_library(arguments):
        frames.append(frame := user_query(query, one_library, allow_files).frame(located))
        answered = frame["library"] if "library" in frame.columns else [None] * frame.height
        warn_caller(explain(located, query, one_library, list(answered)).warnings)
    return frames[0] if len(frames) == 1 else pl.concat(frames)
