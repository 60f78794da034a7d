"""Creates the DuckDB file of a new home: all tables, views and macros, and no rows."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sigmart_warehouse.core.atomic_files import temporary_path_beside
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.staging_connection import connect_for_loading
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.publish.table_loader import create_tables, install_sql


class EmptyFile(NamedTuple):
    """A temporary file in the home, open for loading."""

    path: Path
    connection: Connection


def create_empty(home: Home) -> EmptyFile:
    """Create the file. The caller holds the lock."""
    path = temporary_path_beside(home.database)
    return EmptyFile(path, _connect_with_schema(path))


@contextmanager
def created_meanwhile(home: Home) -> Iterator[Future[EmptyFile] | None]:
    """Create the file on another core while the block reads its inputs, if the home has none."""
    if home.database.exists():
        yield None
        return
    with ThreadPoolExecutor(1) as pool:
        file = pool.submit(create_empty, home)
        try:
            yield file
        finally:
            if not file.exception():
                file.result().connection.close()


def _connect_with_schema(path: Path) -> Connection:
    connection = connect_for_loading(path)
    try:
        create_tables(connection)
        install_sql(connection)
    except BaseException:
        connection.close()
        raise
    return connection
