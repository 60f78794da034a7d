"""Reads the rows of mypy's SQLite cache as if they were files.

The database is opened as immutable, or copied first. Otherwise SQLite would create -wal and -shm
files beside the input, even in read-only mode.
"""

import os
import posixpath
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.files.entry import Entry, in_memory
from sigmart_warehouse.core.errors import InputError

MAGIC = b"SQLite format 3\0"
_TABLES = ("files", "files2")  # mypy 1.13 added files2, and leaves the old rows in files
_DATA = "CAST(data AS BLOB)"


def has_cache_table(head: bytes) -> bool:
    """Return whether a file's first page, which holds the schema, is that of a mypy cache."""
    return head.startswith(MAGIC) and b"CREATE TABLE files" in head and b"mtime REAL" in head


def read_rows(database: Entry, log: Entry | None, limits: Limits) -> list[Entry]:
    """Return an entry for each data and meta record. `log` is the -wal file, if listed."""
    pending = log.read() if log else _read_adjacent_log(database)
    local = None if pending else database.local_path
    folder = posixpath.dirname(database.path)
    entries = []
    with _connect(local or database, pending) as connection:
        for table in _list_tables(connection):
            # If the database is a local file, data records are loaded on demand.
            eager = f"CASE WHEN path LIKE '%.meta.%' THEN {_DATA} END" if local else _DATA
            query = (
                f"SELECT rowid, CAST(path AS TEXT), length(data), {eager} FROM {table} "
                "WHERE (path LIKE '%.data.%' OR path LIKE '%.meta.%') AND data IS NOT NULL"
            )
            for row, name, size, data in connection.execute(query):
                path = f"{folder}/{name}".replace("\\", "/")
                if local and data is None:
                    load = _RowLoader(local, table, row, size, limits)
                    entries.append(Entry(path, size, database.modified, False, load))
                else:
                    entries.append(in_memory(path, data, database))
    return entries


def _read_adjacent_log(database: Entry) -> bytes:
    log = f"{database.local_path}-wal"
    if database.local_path and os.path.isfile(log):
        return Path(log).read_bytes()
    return b""


def _list_tables(connection: sqlite3.Connection) -> list[str]:
    """List the cache's tables. Views are ignored, since querying one would run the input's SQL."""
    found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return [name for name in _TABLES if (name,) in found]


@contextmanager
def _connect(database: Entry | str, pending: bytes = b"") -> Iterator[sqlite3.Connection]:
    """Open a path in place, or an entry as a temporary copy with its write-ahead log."""
    try:
        if isinstance(database, str):
            uri = f"{Path(database).absolute().as_uri()}?immutable=1"
            with closing(sqlite3.connect(uri, uri=True)) as connection:
                yield connection
            return
        with tempfile.TemporaryDirectory(prefix="sigmart-") as folder:
            Path(folder, "cache.db").write_bytes(database.read())
            Path(folder, "cache.db-wal").write_bytes(pending)
            with closing(sqlite3.connect(Path(folder, "cache.db"))) as connection:
                yield connection
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        raise InputError(
            database if isinstance(database, str) else database.path,
            f"the database cannot be read ({error})",
            "If mypy is not running now, delete the cache folder and run mypy again.",
        ) from error


@dataclass(frozen=True)
class _RowLoader:
    database: str
    table: str
    row: int
    size: int
    limits: Limits

    def __call__(self, size: int) -> bytes:
        if size < 0:
            self.limits.check("file_mb", self.size / 1e6, self.database)
        with (
            _connect(self.database) as connection,
            connection.blobopen(self.table, "data", self.row, readonly=True) as blob,
        ):
            return blob.read(size)
