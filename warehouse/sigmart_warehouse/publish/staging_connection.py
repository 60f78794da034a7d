"""Opens a DuckDB file for loading, and translates the errors of writing it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from sigmart_warehouse.core.errors import SigmartError, first_line, is_interruption, write_failure
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import ROW_GROUP_SIZE
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.publish.user_objects import read_every_table
from sigmart_warehouse.schema.declarations import quote_text

_OPTIONS = f"""
    TYPE duckdb,
    STORAGE_VERSION 'v1.4.0',  -- DuckDB 2's own is refused by 1.x clients, and so by most BI tools
    RECOVERY_MODE no_wal_writes,  -- after a crash the file is thrown away
    ROW_GROUP_SIZE {ROW_GROUP_SIZE}
"""
_TUNING = """
    SET enable_progress_bar = false;
    SET force_compression = 'dict_fsst';  -- else DuckDB tries every codec, and chooses this one
    SET wal_autocheckpoint = '1TB';  -- one checkpoint, at the end
    SET write_buffer_row_group_count = 1;
"""
# DuckDB raises the same classes for a full disk and for a damaged file.
_WRITE_TROUBLE = re.compile(
    "No space left|File too large|quota exceeded|Read-only file system|Permission denied"
    "|Could not (?:write|fsync|truncate)"
)


def connect_for_loading(path: Path) -> Connection:
    """Open or create a DuckDB file, tuned for bulk loading."""
    settings = {"autoinstall_known_extensions": "false", "temp_directory": f"{path}.tmp"}
    connection = duckdb.connect(config={**settings})
    try:
        connection.execute(f"{_TUNING} ATTACH {quote_text(str(path))} AS _staged ({_OPTIONS})")
        connection.execute("USE _staged")
        _limit_memory(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def copy_compactly(connection: Connection, path: Path) -> Connection:
    """Copy a database to a new file, which has no trace of deleted rows. Closes the old one."""
    connection.execute(f"ATTACH {quote_text(str(path))} AS _compact ({_OPTIONS})")
    connection.execute("COPY FROM DATABASE _staged TO _compact; CHECKPOINT _compact")
    connection.close()
    return connect_for_loading(path)


def open_if_intact(path: Path, is_suspect: bool) -> Connection | None:
    """Open a file, reading all of it if it is suspect. Returns None if it is damaged."""
    connection = None
    try:
        connection = connect_for_loading(path)
        if is_suspect:
            read_every_table(connection)
    except (duckdb.Error, UnicodeDecodeError) as error:
        if connection:
            connection.close()
        is_temporary = isinstance(error, duckdb.OutOfMemoryException | duckdb.InterruptException)
        if is_temporary or _WRITE_TROUBLE.search(str(error)):
            raise  # these do not mean that the file is damaged
        return None
    return connection


@contextmanager
def translate_write_errors(home: Home) -> Iterator[None]:
    """Give the errors of the disk and of DuckDB a cause and a remedy."""
    try:
        yield
    except (OSError, RuntimeError, duckdb.Error) as error:
        if is_interruption(error):
            raise KeyboardInterrupt from error
        if isinstance(error, RuntimeError):
            raise
        if isinstance(error, OSError) or _WRITE_TROUBLE.search(str(error)):
            raise write_failure(home.database, error) from error
        cause = f"cannot be brought up to date ({first_line(error)})"
        raise SigmartError(home.database, cause, "Run `sigmart rebuild`.") from error


def _limit_memory(connection: Connection) -> None:
    """Without a limit, DuckDB keeps all that a run loads in memory, and is no faster for it."""
    query = "SELECT current_setting('threads'), count(*) FROM duckdb_indexes()"
    [(threads, indexes)] = connection.sql(query).fetchall()
    if not indexes:  # a user's index cannot spill to the disk
        connection.execute(f"SET memory_limit = '{256 + 128 * threads}MB'")
