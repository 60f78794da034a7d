"""Read-only queries against the published warehouse."""

import difflib
import math
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import duckdb

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.stamp import refuse_newer_warehouse
from sigmart_warehouse.query.guard import check_statements, explained, one_line
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.sql_catalog import SqlFile, sql_files
from sigmart_warehouse.schema.tables import TABLES

if TYPE_CHECKING:
    import polars as pl

Argument = str | int | float | bool | None


@contextmanager
def connect(home: Home, *, allow_files: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that cannot write, nor reach files unless allowed to."""
    refuse_newer_warehouse(home)
    if not home.database.is_file():
        if any(home.lake.glob("snapshots/*")):  # a run that loaded nothing leaves an empty lake
            raise SigmartError(home.database, "is missing", "Run `sigmart rebuild`.")
        raise SigmartError(
            home.database,
            "there is no warehouse yet",
            "Load something with `sigmart run INPUT`, or try `sigmart run --sample`.",
        )
    # Attached, since connecting by path gives the old file while the process still has it open.
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        try:
            path = quote_text(str(home.database))
            connection.execute(f"ATTACH {path} AS warehouse (READ_ONLY); USE warehouse")
        except duckdb.Error as error:
            is_locked = "set lock" in str(error) or "ResourceInUse" in type(error).__name__
            raise SigmartError(
                home.database,
                f"cannot be opened ({one_line(error)})",
                "Close the program that has it open for writing."
                if is_locked
                else "Run `sigmart rebuild`.",
            ) from error
        # A large sort spills to disk, which by default would be in the user's working folder.
        spill = quote_text(str(Path(tempfile.gettempdir(), f"sigmart-{uuid4().hex}")))
        connection.execute(
            f"SET temp_directory = {spill}; SET enable_progress_bar = false;"
            "SET python_enable_replacements = false"
        )
        if not allow_files:
            connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        yield connection


@dataclass(frozen=True)
class Query:
    """SQL that reads the warehouse. Past `max_seconds` it fails; past `max_rows` it is cut."""

    text: str
    allow_files: bool = False
    max_seconds: float | None = None
    max_rows: int | None = None

    @classmethod
    def named(cls, name: str, /, **arguments: Argument) -> "Query":
        """A shipped view or table macro, with its arguments."""
        return cls(f"SELECT * FROM {call(name, arguments)}")

    def rows(self, home: Home) -> Rows:
        with self._running(home) as relation:
            if relation is None:
                return Rows([], [])
            columns = _distinct(relation.columns)
            if self.max_rows is None:
                return Rows(columns, _with_plain_times(relation).fetchall())
            values = _with_plain_times(relation).limit(self.max_rows + 1).fetchall()
            return Rows(columns, values[: self.max_rows], is_cut=len(values) > self.max_rows)

    def frame(self, home: Home) -> "pl.DataFrame":
        import polars as pl

        with self._running(home) as relation:
            if relation is None:
                return pl.DataFrame()
            if self.max_rows is not None:
                relation = relation.limit(self.max_rows)
            frame: pl.DataFrame = relation.pl()
            return frame

    @contextmanager
    def _running(self, home: Home) -> Iterator[duckdb.DuckDBPyRelation | None]:
        with (
            connect(home, allow_files=self.allow_files) as connection,
            _time_limit(connection, self.max_seconds),
        ):
            try:
                statements = connection.extract_statements(self.text)
                check_statements(statements, self.allow_files)
                yield connection.sql(self.text)
            except duckdb.Error as error:
                raise explained(error, self.max_seconds) from error


@contextmanager
def _time_limit(connection: duckdb.DuckDBPyConnection, seconds: float | None) -> Iterator[None]:
    if seconds is None:
        yield
        return
    done = threading.Event()

    def watch() -> None:
        # An interrupt between two statements is lost, so it is repeated.
        wait = seconds
        while not done.wait(wait):
            connection.interrupt()
            wait = 0.05

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _distinct(columns: list[str]) -> list[str]:
    """Numbers repeated column names, of which a JSON object would keep only the last."""
    names: list[str] = []
    for column in columns:
        candidates = chain([column], (f"{column}_{number}" for number in count(1)))
        names.append(next(each for each in candidates if each not in names))
    return names


def _with_plain_times(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Times with a zone as text, since DuckDB needs pytz to give them as objects."""
    casts = ["::VARCHAR" if "WITH TIME ZONE" in str(each) else "" for each in relation.types]
    if not any(casts):
        return relation
    return relation.project(", ".join(f"#{n}{cast}" for n, cast in enumerate(casts, start=1)))


def literal(value: Argument) -> str:
    """A value as SQL. Written out, not bound, so that the query can be shown and run elsewhere."""
    if value is None:
        return "NULL"
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return str(value)
    return quote_text(str(value))


def call(name: str, arguments: Mapping[str, Any]) -> str:
    """What follows FROM to read a table, view or table macro.

    A table or a view has no arguments, so there each one names a column and the value to keep.
    """
    macros = {file.name: file for file in sql_files().values() if file.object_type == "MACRO TABLE"}
    if name in macros:
        return _macro_call(macros[name], arguments)
    views = [file.name for file in sql_files().values() if file.object_type == "VIEW"]
    relations = [*views, *(table.name for table in TABLES)]
    if name not in relations:
        near = difflib.get_close_matches(name, [*macros, *relations], n=1)
        hint = f"Did you mean {near[0]}?" if near else "`sigmart sql` lists them."
        raise SigmartError(name, "no analysis has this name", hint)
    tests = [_test(column, value) for column, value in arguments.items() if value is not None]
    return f"{name} WHERE {' AND '.join(tests)}" if tests else name


def _test(column: str, value: Argument) -> str:
    if column == "library":
        is_named = f"is_library_named({literal(value)}, library, distribution)"
        return f"library IN (SELECT library FROM snapshots WHERE {is_named})"
    if column == "version":
        return f"plain_version(version) = plain_version({literal(value)})"
    return f"{quote_name(column)} = {literal(value)}"


def _macro_call(macro: SqlFile, arguments: Mapping[str, Any]) -> str:
    accepted, required = macro.plain_arguments, macro.required_arguments
    usage = f"It takes: {', '.join(accepted) or 'no arguments'}."
    if unknown := arguments.keys() - accepted.keys():
        raise SigmartError(macro.name, f"has no argument {', '.join(sorted(unknown))}", usage)
    if missing := [f"{each}=VALUE" for each in required if each not in arguments]:
        raise SigmartError(macro.name, f"needs {' '.join(missing)}", usage)
    parts = [literal(arguments[each]) for each in required]
    parts += [
        f"{accepted[each]} := {literal(value)}"
        for each, value in arguments.items()
        if each not in required and value is not None
    ]
    return f"{macro.name}({', '.join(parts)})"
