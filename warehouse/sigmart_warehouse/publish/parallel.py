"""Runs SQL statements in parallel, since DuckDB gives a small statement only one core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.schema.declarations import quote_name

# No more than four, since each statement holds its own row groups or hash tables in memory.
AT_ONCE = min(os.cpu_count() or 1, 4)


def execute_parallel(
    connection: Connection,
    statements: Sequence[str],
    report_finished: Callable[[int], None] = lambda count: None,
) -> list[list[tuple[Any, ...]]]:
    """Run each statement in a transaction of its own, and return the rows of each."""
    [(database,)] = connection.sql("SELECT current_database()").fetchall()

    def rows_of(cursor: Connection, statement: str) -> list[tuple[Any, ...]]:
        cursor.execute(f"USE {quote_name(database)}; SET enable_progress_bar = false")
        return cursor.execute(statement).fetchall()

    cursors = [connection.cursor() for _ in statements]
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        results = []
        for rows in pool.map(rows_of, cursors, statements):
            results.append(rows)
            report_finished(len(results))
        return results
    finally:
        # After an error or Ctrl-C, some are still running.
        pool.shutdown(wait=False, cancel_futures=True)
        for cursor in cursors:
            cursor.interrupt()
        pool.shutdown()
        for cursor in cursors:
            cursor.close()
