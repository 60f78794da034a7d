"""`sigmart.sql`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sigmart.workflows.results import warn_caller
from sigmart.workflows.sql import per_library, user_query, why_empty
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

    The query cannot change the warehouse, and cannot touch files without `allow_files`. A library
    or release that is not loaded is an error; any other argument that matches nothing gives a
    warning. `library` may be a list.
    """
    import polars as pl

    located = Home.locate(home)
    frames = []
    for one_library in per_library(arguments):
        frames.append(user_query(query, one_library, allow_files).frame(located))
        if frames[-1].is_empty():
            warn_caller(why_empty(located, query, one_library))
    return frames[0] if len(frames) == 1 else pl.concat(frames)
