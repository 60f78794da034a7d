"""Runs the dashboard's queries, and caches their results until the warehouse file changes.

A panel's filters are applied to the cached rows of its analysis, so a click does not compute a diff
or an audit again.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import duckdb
import polars as pl

from sigmart_warehouse.core.errors import SigmartError, one_line
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.stamp import file_state
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.query import Query

_MAX_CACHED_CELLS = 5_000_000
_MAX_CACHED_RESULTS = 500


@dataclass(frozen=True)
class SelectStatement:
    """A SELECT statement over one view or table macro."""

    relation: str
    columns: str = "*"
    where: tuple[str, ...] = ()
    group_by: str | None = None
    order_by: str | None = None

    @property
    def text(self) -> str:
        """The statement as SQL."""
        return self.text_from(self.relation)

    def text_from(self, relation: str) -> str:
        """Return the statement as SQL, reading from another relation."""
        clauses = {
            "SELECT": self.columns,
            "FROM": relation,
            "WHERE": " AND ".join(self.where),
            "GROUP BY": self.group_by,
            "ORDER BY": self.order_by,
        }
        return "\n".join(f"{keyword} {text}" for keyword, text in clauses.items() if text)


Statement = SelectStatement | Query  # a Query is SQL that the user typed


class Result(NamedTuple):
    """The rows of a statement."""

    frame: pl.DataFrame
    is_cut: bool = False  # a row limit left some out


class QueryCache:
    """A least-recently-used cache of query results, shared by all requests.

    It keeps no connection open, so a newly published warehouse is visible immediately.
    """

    def __init__(self, home: Home) -> None:
        self.home = home
        self._results: OrderedDict[object, Result] = OrderedDict()
        self._lock = threading.Lock()

    def get_or_compute(self, key: object, compute: Callable[[], Result]) -> Result:
        """Return the cached result for a key, computing and storing it if it is missing."""
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = compute()
        with self._lock:
            self._results[key] = result
            while len(self._results) > _MAX_CACHED_RESULTS or self._cells() > _MAX_CACHED_CELLS:
                self._results.popitem(last=False)
        return result

    def _cells(self) -> int:
        return sum(frame.height * frame.width for frame, _ in self._results.values())


class QuerySession(ExitStack):
    """Runs the queries of one request on a shared connection, which is opened on first use."""

    def __init__(self, cache: QueryCache) -> None:
        super().__init__()
        self.home, self._cache = cache.home, cache
        self._file_state = tuple(file_state(self.home.database))

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        return self.enter_context(connect(self.home))

    def fetch(self, statement: Statement) -> Result:
        """Return all rows of a statement."""
        key = (self._file_state, statement)
        return self._cache.get_or_compute(key, lambda: self._compute(statement))

    def _compute(self, statement: Statement) -> Result:
        if isinstance(statement, Query):
            # The user's query may return types that polars lacks, so they stay Python objects.
            rows = statement.rows(self.home)
            columns = (
                pl.Series(name, [row[index] for row in rows.values], pl.Object)
                for index, name in enumerate(rows.columns)
            )
            return Result(pl.DataFrame(list(columns)), rows.is_cut)
        whole = SelectStatement(statement.relation)
        if statement == whole:
            return Result(self.run(whole.text))
        self._connection.register("cached", self.fetch(whole).frame.to_arrow())
        return Result(self.run(statement.text_from("cached")))

    def run(self, sql: str) -> pl.DataFrame:
        """Run SQL without caching, and convert DuckDB errors to SigmartError."""
        try:
            frame: pl.DataFrame = self._connection.sql(sql).pl()
        except duckdb.Error as error:
            raise SigmartError("query", one_line(error), "Run `sigmart verify`.") from error
        return frame
