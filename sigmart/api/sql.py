"""`sigmart.sql` and `sigmart.status`"""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from sigmart.api.conversions import warn_caller
from sigmart_warehouse.analysis.empty_results import check_library, explain_empty_result
from sigmart_warehouse.analysis.scope import Scope, describe_incomplete_history, describe_scope
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.text import decode_text
from sigmart_warehouse.query.connection import one_connection
from sigmart_warehouse.query.macro_calls import Argument, call
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.user_sql import user_sql
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_folder, sql_files

if TYPE_CHECKING:
    import polars as pl


_Result = TypeVar("_Result", Rows, "pl.DataFrame")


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

    frames, scope = run_query(Query.frame, Home.locate(home), query, values, arguments, allow_files)
    warn_caller(scope.warnings)
    return frames[0] if len(frames) == 1 else pl.concat(frames)


def status(*, home: StrPath | None = None) -> "pl.DataFrame":
    """List the loaded snapshots."""
    return sql("status", home=home)


def run_query(
    fetch: Callable[[Query, Home], _Result],
    home: Home,
    query: StrPath,
    values: Sequence[object],
    arguments: Mapping[str, Any],
    allow_files: bool,
) -> tuple[list[_Result], Scope]:
    """Fetch the rows of a query, or those of an analysis for each library, and explain them."""
    text = os.fspath(query).strip()
    if not text.isidentifier():
        written = _text_query(text, values, arguments, allow_files)
        return [fetch(written, home)], Scope(describe_incomplete_history(home, written.text), [])
    if values:
        raise SigmartError(query, "an analysis takes only keyword arguments", "Pass NAME=VALUE.")
    results, warnings, notes = [], describe_incomplete_history(home, text), []
    with one_connection():
        for one_library in _per_library(arguments):
            check_library(home, one_library.get("library"))
            results.append(result := fetch(_analysis_query(home, text, one_library), home))
            answered = _library_of_each_row(result)
            mistakes = [] if answered else explain_empty_result(home, text, one_library)
            scope = (
                Scope(mistakes, [])
                if mistakes
                else describe_scope(home, text, one_library, answered)
            )
            warnings += scope.warnings
            notes += scope.notes
    return results, Scope(list(dict.fromkeys(warnings)), notes)


def list_analyses(home: Home) -> list[SqlFile]:
    """List the shipped analyses, and then the users' own."""
    own = [file for file in user_sql(home).files.values() if file.folder == "analyses"]
    return [*in_folder("analyses"), *own]


def _library_of_each_row(result: "Rows | pl.DataFrame") -> list[object]:
    if isinstance(result, Rows):
        return [record.get("library") for record in result.records()]
    return list(result["library"]) if "library" in result.columns else [None] * result.height


def _per_library(arguments: Mapping[str, Argument | Sequence[str]]) -> list[dict[str, Argument]]:
    """Split the arguments into one set for each library, so that a misspelled one is noticed."""
    single: dict[str, Argument] = {}
    libraries: list[Argument] = []
    for name, given in arguments.items():
        is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
        values = list(dict.fromkeys(cast("Iterable[Argument]", given if is_several else [given])))
        if name == "library" and values:
            libraries = values
        elif len(values) == 1:
            single[name] = values[0]
        else:
            raise SigmartError(
                name, f"has {len(values)} values", "Give one. Only library may have several."
            )
    return [{**single, "library": library} for library in libraries] or [single]


def _analysis_query(home: Home, name: str, arguments: Mapping[str, Argument]) -> Query:
    """Build the query for an analysis, which is a shipped one or the user's own."""
    if name in sql_files():
        return Query.named(name, **arguments)
    own = user_sql(home)
    own.raise_if_failed(name)
    return Query(f"SELECT * FROM {call(name, arguments, own.files.values())}")


def _text_query(
    text: str, values: Sequence[object], named: Mapping[str, object], allow_files: bool
) -> Query:
    """Build the query for SQL text or a .sql file, with its bound values and frames."""
    if os.path.isfile(text) or re.fullmatch(r"\S+\.sql", text):
        try:
            text = decode_text(Path(text).read_bytes())
        except (OSError, UnicodeDecodeError) as error:
            reason = getattr(error, "strerror", "not UTF-8 text")
            raise SigmartError(text, f"cannot be read ({reason})", "Check the file.") from error
    return Query(text, allow_files, values=values, named_values=named)
