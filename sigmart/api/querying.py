"""Asking the warehouse."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.query import Argument, Query
from sigmart_warehouse.schema.sql_catalog import sql_files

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

    The query cannot change the warehouse, nor touch files without `allow_files`. An argument that
    names nothing that is loaded gives a warning, or for a library or release an error.
    `library` may be a list.
    """
    import polars as pl

    located = Home.locate(home)
    frames = []
    for each in per_library(arguments):
        frames.append(user_query(query, each, allow_files).frame(located))
        if frames[-1].is_empty():
            from sigmart.api.problems import warn_caller

            warn_caller(why_empty(located, query, each))
    return frames[0] if len(frames) == 1 else pl.concat(frames)


def status(*, home: StrPath | None = None) -> "pl.DataFrame":
    """One row for each loaded snapshot."""
    return sql("status", home=home)


def per_library(arguments: Mapping[str, Argument | Sequence[str]]) -> list[dict[str, Argument]]:
    """One set of arguments for each library, so that a misspelt one cannot go unnoticed."""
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
    return [{**single, "library": each} for each in libraries] or [single]


def user_query(query: StrPath, arguments: Mapping[str, Argument], allow_files: bool) -> Query:
    text = os.fspath(query).strip()
    if text.isidentifier():
        return Query.named(text, **arguments)
    if arguments:
        raise SigmartError(
            "query",
            "only a shipped analysis takes arguments",
            "Write the values into the SQL. In a shell, quote the whole query.",
        )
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

    return hints(home, text, arguments) or _untold(home, text, arguments)


def _untold(home: Home, analysis: str, arguments: Mapping[str, Argument]) -> list[str]:
    """No rows from a source that cannot tell would read as "there are none"."""
    file = sql_files().get(analysis)
    if file is None or "snapshot" not in file.plain_arguments:
        return []
    needs = "values" if arguments.get("value") is not None else file.fields.get("needs")
    if needs is None:
        return []
    scope = {key: arguments.get(key) for key in ("library", "version", "source", "snapshot")}
    chosen = Query.named("chosen_snapshots", **scope).rows(home).records()
    if needs == "values":
        able = [each for each in chosen if each["knows_defaults"]]
        cause = "a mypy cache does not tell the values of defaults"
    else:
        able = Query.named("chosen_snapshots", **scope, needs=needs).rows(home).records()
        cause = "a catalog does not tell this"
    unable = {each["library"] for each in chosen} - {each["library"] for each in able}
    remedy = "Choose another source, or load a release with `sigmart run NAME==VERSION`."
    return [f"{', '.join(sorted(unable))}: {cause}. {remedy}"] if unable else []
