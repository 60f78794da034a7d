"""Runs the dashboard's queries, and remembers the analyses until the warehouse changes.

A panel's filters, order and paging are applied to the remembered rows of its analysis. So a click
does not work out a diff or an audit again.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import pyarrow as pa

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.guard import one_line
from sigmart_warehouse.query.query import Query

_MOST_BYTES = 256 << 20
_MOST_TABLES = 500


@dataclass(frozen=True)
class Selection:
    """A query of one view or table macro."""

    relation: str
    columns: str = "*"
    where: tuple[str, ...] = ()
    group_by: str | None = None
    order_by: str | None = None

    @property
    def text(self) -> str:
        return self.reading(self.relation)

    def reading(self, relation: str) -> str:
        clauses = {
            "SELECT": self.columns,
            "FROM": relation,
            "WHERE": " AND ".join(self.where),
            "GROUP BY": self.group_by,
            "ORDER BY": self.order_by,
        }
        return "\n".join(f"{keyword} {text}" for keyword, text in clauses.items() if text)


Statement = Selection | Query  # a Query is the user's own


@dataclass(frozen=True)
class Result:
    rows: Rows  # those that were asked for
    start: int
    total: int

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        return self.rows.records()


class Warehouse:
    """Shared by all requests. It keeps no connection, so a newly published file is seen at once."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._tables: OrderedDict[object, pa.Table] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def reader(self) -> Iterator["Reader"]:
        with ExitStack() as stack:
            yield Reader(self, stack)

    def edition(self) -> object:
        try:
            status = self.home.database.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def remembered(self, key: object, work: Callable[[], pa.Table]) -> pa.Table:
        with self._lock:
            if key in self._tables:
                self._tables.move_to_end(key)
                return self._tables[key]
        table = work()
        with self._lock:
            self._tables[key] = table
            while len(self._tables) > _MOST_TABLES or self._bytes() > _MOST_BYTES:
                self._tables.popitem(last=False)
        return table

    def __contains__(self, key: object) -> bool:
        return key in self._tables

    def _bytes(self) -> int:
        return sum(each.get_total_buffer_size() for each in self._tables.values())


class Reader:
    """The queries of one page. They share a connection, which is opened when first needed."""

    def __init__(self, warehouse: Warehouse, stack: ExitStack) -> None:
        self.home = warehouse.home
        self._warehouse = warehouse
        self._edition = warehouse.edition()
        self._stack = stack

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        return self._stack.enter_context(connect(self.home))

    def fetch(self, statement: Statement, page: int = 1, size: int | None = None) -> Result:
        """One page of rows, or the last if there are fewer pages. Without a size, all rows."""
        if isinstance(statement, Query):
            rows = statement.rows(self.home)
            window = _window(len(rows.values), page, size)
            return Result(rows._replace(values=rows.values[window]), window.start, len(rows.values))
        table = self._table(statement)
        window = _window(table.num_rows, page, size)
        values = list(zip(*(each.to_pylist() for each in table[window].columns), strict=True))
        return Result(Rows(table.column_names, values), window.start, table.num_rows)

    def remembers(self, statement: Statement) -> bool:
        if isinstance(statement, Query):
            return False
        return (self._edition, Selection(statement.relation)) in self._warehouse

    def _table(self, selection: Selection) -> pa.Table:
        whole = Selection(selection.relation)

        def work() -> pa.Table:
            if selection == whole:
                return self.run(whole.text)
            self._connection.register("remembered", self._table(whole))
            return self.run(selection.reading("remembered"))

        return self._warehouse.remembered((self._edition, selection), work)

    def run(self, sql: str) -> pa.Table:
        try:
            return self._connection.sql(sql).to_arrow_table()
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise SigmartError(
                self.home.database,
                f"may have been made by another version of sigmart ({one_line(error)})",
                "Run `sigmart rebuild`.",
            ) from error
        except duckdb.Error as error:
            raise SigmartError("query", one_line(error), "Check the filters.") from error


def _window(total: int, page: int, size: int | None) -> slice:
    if size is None:
        return slice(0, total)
    start = max(min(page - 1, (total - 1) // size), 0) * size
    return slice(start, start + size)
