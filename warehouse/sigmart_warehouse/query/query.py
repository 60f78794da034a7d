"""Read-only queries against the published warehouse."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count
from typing import TYPE_CHECKING

import duckdb

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect, time_limit
from sigmart_warehouse.query.guard import check_statements, translate_query_error
from sigmart_warehouse.query.macro_calls import Argument, call

if TYPE_CHECKING:
    import polars as pl

# The last one identifies a polars LazyFrame.
_FRAME_ATTRIBUTES = ("__arrow_c_stream__", "__dataframe__", "collect_schema")


@dataclass(frozen=True)
class Query:
    """SQL that reads the warehouse. It fails after `max_seconds`, and is cut at `max_rows`."""

    text: str
    allow_files: bool = False
    max_seconds: float | None = None
    max_rows: int | None = None
    values: Sequence[object] = ()  # for each ? in the text
    # For each $name in the text, and frames to read as tables.
    named_values: Mapping[str, object] = field(default_factory=dict, hash=False)

    @classmethod
    def named(cls, name: str, /, **arguments: Argument) -> "Query":
        """Build the query for a shipped view or table macro, with its arguments."""
        return cls(f"SELECT * FROM {call(name, arguments)}")

    def rows(self, home: Home) -> Rows:
        """Run the query and return Python values."""
        with self._running(home) as relation:
            if relation is None:
                return Rows([], [])
            columns = _distinct(relation.columns)
            if self.max_rows is None:
                return Rows(columns, _with_plain_times(relation).fetchall())
            values = _with_plain_times(relation).limit(self.max_rows + 1).fetchall()
            return Rows(columns, values[: self.max_rows], is_cut=len(values) > self.max_rows)

    def frame(self, home: Home) -> "pl.DataFrame":
        """Run the query and return a polars frame."""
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
            time_limit(connection, self.max_seconds),
        ):
            try:
                statements = connection.extract_statements(self.text)
                check_statements(statements, self.allow_files)
                yield connection.sql(self.text, params=self._bind(connection, statements[-1]))
            except duckdb.Error as error:
                raise translate_query_error(error, self.max_seconds) from error

    def _bind(self, connection: duckdb.DuckDBPyConnection, statement: duckdb.Statement) -> object:
        """Register the frames as views, and return the values of the placeholders."""
        bound = {}
        for name, value in self.named_values.items():
            if name in statement.named_parameters:
                bound[name] = value
            elif any(hasattr(value, attribute) for attribute in _FRAME_ATTRIBUTES):
                connection.register(name, value)
            else:
                remedy = f"Write ${name} where its value goes. In a shell, quote the whole query."
                raise SigmartError("query", f"does not use the argument {name}", remedy)
        if bound and self.values:
            raise SigmartError("query", "mixes ? and $name", "Use one kind of placeholder.")
        return bound or list(self.values) or None


def _distinct(columns: list[str]) -> list[str]:
    """Number repeated column names, of which a JSON object would keep only the last."""
    names: list[str] = []
    for column in columns:
        candidates = chain([column], (f"{column}_{number}" for number in count(1)))
        names.append(next(name for name in candidates if name not in names))
    return names


def _with_plain_times(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Cast times with a zone to text, since DuckDB needs pytz to return them as objects."""
    casts = ["::VARCHAR" if "WITH TIME ZONE" in str(type_) else "" for type_ in relation.types]
    if not any(casts):
        return relation
    return relation.project(", ".join(f"#{n}{cast}" for n, cast in enumerate(casts, start=1)))
