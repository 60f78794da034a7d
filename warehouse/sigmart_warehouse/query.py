"""Read-only queries against the published warehouse."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import duckdb

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.formats import Rows
from sigmart_warehouse.home import Home
from sigmart_warehouse.schema import quote_text
from sigmart_warehouse.sql_files import sql_files

if TYPE_CHECKING:
    import polars as pl

Argument = str | int | float | bool | None


@contextmanager
def connect(home: Home, *, allow_files: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that cannot write, nor reach files unless allowed to."""
    if not home.database.is_file():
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
            raise SigmartError(
                home.database,
                f"cannot be opened ({_summary(error)})",
                "Close any program that has it open for writing, or run `sigmart run` again.",
            ) from error
        connection.execute("SET enable_progress_bar = false")
        if not allow_files:
            connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        yield connection


@dataclass(frozen=True)
class Query:
    text: str
    allow_files: bool = False

    @classmethod
    def named(cls, name: str, /, **arguments: Argument) -> "Query":
        """A shipped view or table macro, with its arguments."""
        return cls(f"SELECT * FROM {call(name, arguments)}")

    def rows(self, home: Home) -> Rows:
        with self._running(home) as relation:
            if relation is None:
                return Rows([], [])
            return Rows(list(relation.columns), relation.fetchall())

    def frame(self, home: Home) -> "pl.DataFrame":
        import polars as pl

        with self._running(home) as relation:
            return pl.DataFrame() if relation is None else relation.pl()

    @contextmanager
    def _running(self, home: Home) -> Iterator[duckdb.DuckDBPyRelation | None]:
        with connect(home, allow_files=self.allow_files) as connection:
            try:
                yield connection.sql(self.text)
            except duckdb.Error as error:
                raise SigmartError(
                    "query",
                    _summary(error),
                    "Queries can only read the warehouse; `sigmart sql 'SHOW TABLES'` lists it.",
                ) from error


def literal(value: Argument) -> str:
    """A value as SQL. Written out, not bound, so that the query can be shown and run elsewhere."""
    if value is None:
        return "NULL"
    return quote_text(value) if isinstance(value, str) else repr(value)


def call(name: str, arguments: Mapping[str, Any]) -> str:
    """What follows FROM to read a shipped view or table macro."""
    files = sql_files()
    if name not in files:
        near = difflib.get_close_matches(name, files, n=1)
        hint = f"Did you mean {near[0]}?" if near else "`sigmart sql` lists them."
        raise SigmartError(name, "no analysis has this name", hint)
    accepted = files[name].plain_arguments
    usage = f"It takes: {', '.join(accepted) or 'no arguments'}."
    if unknown := arguments.keys() - accepted.keys():
        raise SigmartError(name, f"has no argument {', '.join(sorted(unknown))}", usage)
    required = files[name].required_arguments
    if missing := [each for each in required if each not in arguments]:
        raise SigmartError(name, f"needs {' '.join(f'{each}=VALUE' for each in missing)}", usage)
    if files[name].arguments is None:
        return name
    parts = [literal(arguments[each]) for each in required]
    parts += [
        f"{accepted[each]} := {literal(value)}"
        for each, value in arguments.items()
        if each not in required and value is not None
    ]
    return f"{name}({', '.join(parts)})"


def _summary(error: duckdb.Error) -> str:
    """DuckDB's message on one line, without its echo of the query."""
    return " ".join(str(error).partition("\n\nLINE ")[0].split())
