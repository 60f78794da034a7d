"""Explains why a query was refused.

The connection (see `connection.connect`) is what keeps the warehouse and the user's files safe.
These checks refuse a script before any of it runs, and translate DuckDB's errors.
"""

import re
from collections.abc import Sequence

import duckdb

from sigmart_warehouse.core.errors import SigmartError, one_line
from sigmart_warehouse.schema.sql_catalog import sql_files

_QUERIES = {"SELECT", "EXPLAIN", "CALL", "PRAGMA"}
# Temporary tables and variables may lead up to a query. PIVOT makes some by itself.
_PREPARATIONS = {"CREATE", "SET", "VARIABLE_SET", "TRANSACTION", "MULTI"}
_FILE_STATEMENTS = {"COPY", "COPY_DATABASE", "EXPORT", "ATTACH", "LOAD", "EXTENSION"}
_MISSING = re.compile(r"Table with name \"?(\w+)\"? does not exist")


def check_statements(statements: Sequence[duckdb.Statement], allow_files: bool) -> None:
    """Refuse a script that writes, or that uses files without permission."""
    kinds = [statement.type.name for statement in statements]
    if not kinds:
        raise SigmartError("query", "is empty", "Try `SELECT * FROM api LIMIT 10`.")
    if "DETACH" in kinds:
        raise _read_only("DETACH")
    if allow_files:
        return
    for kind in kinds:
        if kind in _FILE_STATEMENTS:
            raise _no_files()
        if kind not in _QUERIES | _PREPARATIONS:
            raise _read_only(kind)
    if kinds[-1] not in _QUERIES | {"MULTI"}:
        raise _read_only(kinds[-1])


def translate_query_error(error: duckdb.Error, max_seconds: float | None) -> SigmartError:
    """Turn a DuckDB error into one with a cause and a remedy."""
    message = one_line(error)
    if isinstance(error, duckdb.InterruptException) and max_seconds is not None:
        return SigmartError(
            "query",
            f"was stopped at the time limit of {max_seconds:g} s",
            "Narrow it, or run it with `sigmart sql`, which has no limit.",
        )
    if isinstance(error, duckdb.PermissionException):
        return _no_files()
    if re.search("read-only mode|configuration has been locked|Can only .* base table", message):
        return _read_only("the statement")
    missing = _MISSING.search(message)
    file = sql_files().get(missing[1]) if missing else None
    if file and file.schema == "main" and file.object_type == "MACRO TABLE":
        remedy = f"Write {file.name}({', '.join(file.required_arguments)})."
        return SigmartError(file.name, "is a macro, not a table", remedy)
    return SigmartError(
        "query", message, "`SHOW TABLES` lists the tables, and `DESCRIBE api` the columns of one."
    )


def _read_only(what: str) -> SigmartError:
    return SigmartError(
        "query",
        f"{what} is refused: the warehouse and its settings are read-only",
        "Use a SELECT. `sigmart run` and `sigmart remove` change what is loaded.",
    )


def _no_files() -> SigmartError:
    return SigmartError(
        "query",
        "refused: access to files and extensions is disabled in a read-only query",
        "If you trust the query, run it with `sigmart sql --allow-files`.",
    )
