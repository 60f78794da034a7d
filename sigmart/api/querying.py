"""Asking the warehouse."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home, StrPath
from sigmart_warehouse.query import Argument, Query, literal
from sigmart_warehouse.releases import check_source

if TYPE_CHECKING:
    import polars as pl


def sql(
    query: StrPath,
    /,
    *,
    home: StrPath | None = None,
    allow_files: bool = False,
    **arguments: Argument,
) -> "pl.DataFrame":
    """Run SQL text, a .sql file, or a shipped analysis by name with its arguments.

    The query cannot change the warehouse, nor touch files without `allow_files`.
    """
    located = Home.locate(home)
    frame = user_query(query, arguments, allow_files).frame(located)
    if frame.is_empty():
        check_scope(located, arguments)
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


def check_scope(home: Home, arguments: Mapping[str, Argument]) -> None:
    """Refuses a library or release that is not loaded, since no rows would read as "none"."""
    keys = ("library", "version", "source", "snapshot")
    scope = {key: str(arguments[key]) for key in keys if arguments.get(key) is not None}
    check_source(scope.get("source"))
    if not scope or Query.named("chosen_snapshots", **scope).rows(home).values:
        return
    nearest_first = f"""
        SELECT concat_ws(' ', library, version) AS release FROM snapshots GROUP BY library, release
        ORDER BY jaro_similarity(library, {literal(scope.get("library", ""))}) DESC, release
    """
    loaded = Query(nearest_first, max_rows=12).rows(home)
    names = [name for (name,) in loaded.values] + ["..."] * loaded.is_cut
    raise SigmartError(
        " ".join(scope.values()),
        "no such snapshot is loaded",
        f"Load it with `sigmart run`. Loaded: {', '.join(names) or 'nothing'}.",
    )
