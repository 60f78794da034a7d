"""Runs the dashboard's queries, and caches their results until the warehouse file changes.

A panel's filters, sorting and paging are applied to the cached rows of its analysis, so a click
does not compute a diff or an audit again.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import duckdb
import pyarrow as pa

from sigmart_warehouse.core.errors import SigmartError, one_line
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.query import Query

_MAX_CACHE_BYTES = 256 << 20
_MAX_CACHE_ENTRIES = 500
_BYTES_PER_PYTHON_CELL = 100

_Result = TypeVar("_Result", pa.Table, Rows)


@dataclass(frozen=True)
class SelectStatement:
    """A SELECT statement over one view or table macro."""

    relation: str
    columns: str = "*"
    where: tuple[str, ...] = ()
    group_by: str | None = None
    qualify: str | None = None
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
            "QUALIFY": self.qualify,
            "ORDER BY": self.order_by,
        }
        return "\n".join(f"{keyword} {text}" for keyword, text in clauses.items() if text)


Statement = SelectStatement | Query  # a Query is SQL that the user typed


@dataclass(frozen=True)
class ResultPage:
    """One page of a query's rows, with its offset and the total number of rows."""

    rows: Rows  # only the rows of this page
    start: int
    total: int
    table: pa.Table | None = field(default=None, compare=False)  # the rows of all pages

    def column(self, name: str) -> list[Any]:
        """Return a column's values on all pages, so that every page can use one scale."""
        assert self.table is not None
        return list(self.table[name].to_pylist())

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        """The rows as dictionaries."""
        return self.rows.records()


class QueryCache:
    """A least-recently-used cache of query results, shared by all requests.

    It keeps no connection open, so a newly published warehouse is visible immediately.
    """

    def __init__(self, home: Home) -> None:
        self.home = home
        self._tables: OrderedDict[object, pa.Table | Rows] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def session(self) -> Iterator["QuerySession"]:
        """Open a session for the queries of one request."""
        with ExitStack() as stack:
            yield QuerySession(self, stack)

    def file_version(self) -> object:
        """Return a value that changes whenever the warehouse file is replaced."""
        try:
            status = self.home.database.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def get_or_compute(self, key: object, compute: Callable[[], _Result]) -> _Result:
        """Return the cached result for a key, computing and storing it if it is missing."""
        with self._lock:
            if key in self._tables:
                self._tables.move_to_end(key)
                return cast(_Result, self._tables[key])
        table = compute()
        with self._lock:
            self._tables[key] = table
            while len(self._tables) > _MAX_CACHE_ENTRIES or self._bytes() > _MAX_CACHE_BYTES:
                self._tables.popitem(last=False)
        return table

    def __contains__(self, key: object) -> bool:
        return key in self._tables

    def _bytes(self) -> int:
        return sum(
            len(result.values) * len(result.columns) * _BYTES_PER_PYTHON_CELL
            if isinstance(result, Rows)
            else result.get_total_buffer_size()
            for result in self._tables.values()
        )


class QuerySession:
    """Runs the queries of one request on a shared connection, which is opened on first use."""

    def __init__(self, query_cache: QueryCache, stack: ExitStack) -> None:
        self.home = query_cache.home
        self._cache = query_cache
        self._file_version = query_cache.file_version()
        self._stack = stack

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        return self._stack.enter_context(connect(self.home))

    def fetch(self, statement: Statement, page: int = 1, size: int | None = None) -> ResultPage:
        """Return one page of rows, or all rows if `size` is None.

        A page number past the end returns the last page.
        """
        if isinstance(statement, Query):
            # A query without ORDER BY may give another order each time that it runs.
            key = (self._file_version, statement)
            rows = self._cache.get_or_compute(key, lambda: statement.rows(self.home))
            window = _window(len(rows.values), page, size)
            return ResultPage(
                rows._replace(values=rows.values[window]), window.start, len(rows.values)
            )
        table = self._table(statement)
        window = _window(table.num_rows, page, size)
        values = list(zip(*(column.to_pylist() for column in table[window].columns), strict=True))
        return ResultPage(Rows(table.column_names, values), window.start, table.num_rows, table)

    def is_cached(self, statement: Statement) -> bool:
        """Return whether a statement can be answered without querying the warehouse."""
        if isinstance(statement, Query):
            return False
        return (self._file_version, SelectStatement(statement.relation)) in self._cache

    def _table(self, selection: SelectStatement) -> pa.Table:
        whole = SelectStatement(selection.relation)

        def compute() -> pa.Table:
            if selection == whole:
                return self.run(whole.text)
            self._connection.register("cached", self._table(whole))
            return self.run(selection.text_from("cached"))

        return self._cache.get_or_compute((self._file_version, selection), compute)

    def run(self, sql: str) -> pa.Table:
        """Run SQL without caching, and convert DuckDB errors to SigmartError."""
        try:
            return self._connection.sql(sql).to_arrow_table()
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise SigmartError(
                self.home.database,
                f"may have been created by another version of sigmart ({one_line(error)})",
                "Run `sigmart rebuild`.",
            ) from error
        except duckdb.Error as error:
            raise SigmartError("query", one_line(error), "Check the filters.") from error


def _window(total: int, page: int, size: int | None) -> slice:
    if size is None:
        return slice(0, total)
    start = max(min(page - 1, (total - 1) // size), 0) * size
    return slice(start, start + size)
