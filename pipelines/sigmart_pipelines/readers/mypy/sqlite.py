"""The rows of mypy's SQLite store, as the files that they stand for.

Opened in the usual way, even read-only, SQLite would put -wal and -shm files beside the input.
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
_TABLES = ("files", "files2")  # mypy 1.13 began a new one, and leaves the old one's rows
_DATA = "CAST(data AS BLOB)"


def has_cache_table(head: bytes) -> bool:
    """The first page of a small database holds its schema."""
    return head.startswith(MAGIC) and b"CREATE TABLE files" in head and b"mtime REAL" in head


def rows_as_entries(database: Entry, log: Entry | None, limits: Limits) -> list[Entry]:
    """Data and meta records. `log` is the database's -wal file, if the input lists one."""
    pending = log.read() if log else _log_beside(database)
    local = None if pending else database.local_path
    folder = posixpath.dirname(database.path)
    entries = []
    with _opened(local or database, pending) as connection:
        for table in _tables(connection):
            # From a file that stays there, a data record is fetched when it is wanted.
            eager = f"CASE WHEN path LIKE '%.meta.%' THEN {_DATA} END" if local else _DATA
            query = (
                f"SELECT rowid, CAST(path AS TEXT), length(data), {eager} FROM {table} "
                "WHERE (path LIKE '%.data.%' OR path LIKE '%.meta.%') AND data IS NOT NULL"
            )
            for row, name, size, data in connection.execute(query):
                path = f"{folder}/{name}".replace("\\", "/")
                if local and data is None:
                    load = _Row(local, table, row, size, limits)
                    entries.append(Entry(path, size, database.modified, False, load))
                else:
                    entries.append(in_memory(path, data, database))
    return entries


def _log_beside(database: Entry) -> bytes:
    log = f"{database.local_path}-wal"
    if database.local_path and os.path.isfile(log):
        return Path(log).read_bytes()
    return b""


def _tables(connection: sqlite3.Connection) -> list[str]:
    """Not views: those are code."""
    found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return [name for name in _TABLES if (name,) in found]


@contextmanager
def _opened(database: Entry | str, pending: bytes = b"") -> Iterator[sqlite3.Connection]:
    """In place if given a path; else a private copy, with the writes that are still pending."""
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
class _Row:
    database: str
    table: str
    row: int
    size: int
    limits: Limits

    def __call__(self, size: int) -> bytes:
        if size < 0:
            self.limits.check("file_mb", self.size / 1e6, self.database)
        with (
            _opened(self.database) as connection,
            connection.blobopen(self.table, "data", self.row, readonly=True) as blob,
        ):
            return blob.read(size)
