"""Asking the warehouse."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home, StrPath
from sigmart_warehouse.query import Argument, Query

if TYPE_CHECKING:
    import polars as pl


def sql(
    query: StrPath,
    /,
    *,
    allow_files: bool = False,
    home: StrPath | None = None,
    **arguments: Argument,
) -> "pl.DataFrame":
    """Run SQL text, a .sql file, or a shipped analysis by name with its arguments.

    The query cannot change the warehouse, nor touch files without `allow_files`. An argument that
    names nothing that is loaded gives a warning, or for a library or release an error.
    """
    located = Home.locate(home)
    frame = user_query(query, arguments, allow_files).frame(located)
    if frame.is_empty():
        from sigmart.api.problems import warn_caller

        warn_caller(why_empty(located, query, arguments))
    return frame


def status(*, home: StrPath | None = None) -> "pl.DataFrame":
    """One row for each loaded snapshot."""
    return sql("status", home=home)


def user_query(query: StrPath, arguments: Mapping[str, Argument], allow_files: bool) -> Query:
    text = os.fspath(query).strip()
    if text.isidentifier():
        return Query.named(text, **arguments)
    if arguments:
        raise SigmartError("query", "only a shipped analysis takes arguments", "Quote the query.")
    if os.path.isfile(text) or re.fullmatch(r"\S+\.sql", text):
        try:
            data = Path(text).read_bytes()
            text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            reason = getattr(error, "strerror", "not UTF-8 text")
            raise SigmartError(text, f"cannot be read ({reason})", "Check the file.") from error
    return Query(text, allow_files)


def why_empty(home: Home, query: StrPath, arguments: Mapping[str, Argument]) -> list[str]:
    if not (text := os.fspath(query).strip()).isidentifier():
        return []
    from sigmart.api.empty_answers import hints

    return hints(home, text, arguments)
