"""`sigmart.sql`"""

from typing import TYPE_CHECKING, Any

from sigmart.workflows.results import warn_caller
from sigmart.workflows.sql import analysis_query, explain, is_analysis, per_library, text_query
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.connection import one_connection

if TYPE_CHECKING:
    import polars as pl


def sql(
    query: StrPath,
    /,
    *values: object,
    allow_files: bool = False,
    home: StrPath | None = None,
    **arguments: Any,
) -> "pl.DataFrame":
    """Run SQL text, a .sql file, or an analysis by name with its arguments.

    In SQL, `values` fill each `?`, and a keyword argument fills its `$name`. A polars, pandas or
    Arrow frame that is passed by keyword is a table of that name.

    The query cannot change the warehouse, and cannot touch files without `allow_files`. A library,
    release or module that is not loaded is an error. Any other argument that matches nothing gives
    a warning, and so does a library whose only matches were left out. `library` may be a list.
    """
    import polars as pl

    located = Home.locate(home)
    if not is_analysis(query):
        return text_query(query, values, arguments, allow_files).frame(located)
    if values:
        raise SigmartError(query, "an analysis takes only keyword arguments", "Pass NAME=VALUE.")
    frames = []
    with one_connection():
        for one_library in per_library(arguments):
            frames.append(frame := analysis_query(located, query, one_library).frame(located))
            answered = frame["library"] if "library" in frame.columns else [None] * frame.height
            warn_caller(explain(located, query, one_library, list(answered)).warnings)
    return frames[0] if len(frames) == 1 else pl.concat(frames)
