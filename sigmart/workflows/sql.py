"""Turns the arguments of `sigmart sql` into queries."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import cast

from sigmart_warehouse.analysis.scope import Scope, describe_scope
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.text import decode_text
from sigmart_warehouse.query.macro_calls import Argument, call
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.user_sql import user_sql
from sigmart_warehouse.schema.sql_catalog import sql_files


def per_library(arguments: Mapping[str, Argument | Sequence[str]]) -> list[dict[str, Argument]]:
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


def is_analysis(query: StrPath) -> bool:
    """Whether the query is the name of an analysis, a view or a table."""
    return os.fspath(query).strip().isidentifier()


def analysis_query(home: Home, name: StrPath, arguments: Mapping[str, Argument]) -> Query:
    """Build the query for an analysis, which is a shipped one or the user's own."""
    name = os.fspath(name).strip()
    if name in sql_files():
        return Query.named(name, **arguments)
    own = user_sql(home)
    own.raise_if_failed(name)
    return Query(f"SELECT * FROM {call(name, arguments, own.files.values())}")


def text_query(
    query: StrPath, values: Sequence[object], named: Mapping[str, object], allow_files: bool
) -> Query:
    """Build the query for SQL text or a .sql file, with its bound values and frames."""
    text = os.fspath(query).strip()
    if os.path.isfile(text) or re.fullmatch(r"\S+\.sql", text):
        try:
            text = decode_text(Path(text).read_bytes())
        except (OSError, UnicodeDecodeError) as error:
            reason = getattr(error, "strerror", "not UTF-8 text")
            raise SigmartError(text, f"cannot be read ({reason})", "Check the file.") from error
    return Query(text, allow_files, values=values, named_values=named)


def explain(
    home: Home, query: StrPath, arguments: Mapping[str, Argument], answered: Collection[object]
) -> Scope:
    """Say why a shipped analysis has no rows, and which loaded data it left out.

    `answered` has the `library` of each row, or None for each if there is no such column.
    """
    if not is_analysis(query):
        return Scope([], [])
    text = os.fspath(query).strip()
    if not answered:
        from sigmart_warehouse.analysis.empty_results import explain_empty_result

        if mistakes := explain_empty_result(home, text, arguments):
            return Scope(mistakes, [])
    return describe_scope(home, text, arguments, answered)
