"""Builds the next DuckDB file beside the published one, and swaps it in."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

import duckdb

from sigmart_warehouse.core.atomic_files import sync, temporary_path_beside
from sigmart_warehouse.core.errors import SigmartError, first_line, is_interruption
from sigmart_warehouse.core.home import Home, write_failure
from sigmart_warehouse.lake.lake import ROW_GROUP_SIZE, Lake
from sigmart_warehouse.lake.manifest import Manifest, Problem, Snapshot
from sigmart_warehouse.publish import table_loader
from sigmart_warehouse.publish.published_file import Published, clear_leftovers
from sigmart_warehouse.publish.stamp import is_untouched, logs_of, mark_published, signature
from sigmart_warehouse.publish.state_table import Connection, read_manifest
from sigmart_warehouse.publish.user_objects import read_every_table, salvage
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


@dataclass
class Staged:
    """A complete warehouse under a temporary name."""

    home: Home
    manifest: Manifest
    path: Path
    connection: Connection
    published: Published
    added: list[Snapshot]  # the others were checked when they were added
    warnings: list[Problem] = field(default_factory=list)  # true once it is published

    def publish(self) -> None:
        """Swap it in. Open readers go on with the old file."""
        try:
            with explained(self.home):
                self.finish()
                file_signature = signature(self.path)
                self.published.replace_with(self.path)
                mark_published(self.home, self.manifest, file_signature)
        finally:
            self.discard()

    def finish(self) -> None:
        """Put all of it on the disk, after which only the swap is left."""
        with explained(self.home), suppress(duckdb.ConnectionException):  # closed: done before
            # On a full disk close() says nothing and leaves the rows in the log; this raises.
            self.connection.execute("CHECKPOINT")
            self.connection.close()
            if logs_of(self.path):
                raise OSError("DuckDB did not finish writing the file")
            sync(self.path)

    def discard(self) -> None:
        self.connection.close()
        clear_leftovers(self.home)
        self.published.release()


class Draft:
    """The first part of staging, done in a thread while a run starts and reads its inputs.

    It is only a head start. If anything is unusual or goes wrong, `stage` begins again.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = temporary_path_beside(home.database)
        self._signature = signature(home.database)
        self._connection: Connection | None = None
        self._thread = Thread(target=self._begin)
        self._thread.start()

    def _begin(self) -> None:
        with suppress(SigmartError, OSError, duckdb.Error), ExitStack() as undo:
            if self._signature:
                if logs_of(self._home.database) or not is_untouched(self._home):
                    return
                self._copy()
            connection = _connect(self._path)
            undo.callback(connection.close)
            if self._signature:
                table_loader.renew_objects(connection, self._home.database, afresh=False)
            else:
                table_loader.create_objects(connection)
            self._connection = connection
            undo.pop_all()

    def _copy(self) -> None:
        published = Published(self._home, is_patient=False)
        try:
            published.copy_to(self._path, with_logs=False)
        finally:
            published.release()  # people may write to it while the inputs are read
        sync(self._path)

    def wait(self) -> None:
        self._thread.join()

    def take(self) -> tuple[Path, Connection] | None:
        """None unless it is finished and the published file has not changed since."""
        if self._connection is None or signature(self._home.database) != self._signature:
            self.discard()
            self._path.unlink(missing_ok=True)  # the disk may not have room for two copies
            return None
        connection, self._connection = self._connection, None
        return self._path, connection

    def discard(self) -> None:
        self.wait()
        if self._connection:
            self._connection.close()
            self._connection = None


def stage(
    home: Home, lake: Lake, manifest: Manifest, draft: Draft | None = None, *, afresh: bool = False
) -> Staged:
    """Copy the published file and bring the copy up to date. Needs the home's lock.

    With `afresh`, nothing of the copy is trusted, and only the users' objects are kept.
    """
    with explained(home), ExitStack() as undo:
        if draft:
            draft.wait()  # its closing of the published file would end the lock taken below
        else:
            clear_leftovers(home)
        published = Published(home)
        undo.callback(published.release)
        undo.callback(clear_leftovers, home)
        saved: list[str] = []
        if drafted := draft and draft.take():
            path, connection = drafted
            undo.callback(connection.close)
        else:
            path, connection, saved = _opened(published, afresh, undo)
        added = table_loader.load(connection, lake, manifest)
        undo.pop_all()
    warnings = _warnings(published, saved)
    return Staged(home, manifest, path, connection, published, added, warnings)


def _opened(
    published: Published, afresh: bool, undo: ExitStack
) -> tuple[Path, Connection, list[str]]:
    """A copy, else a new file. Also the names of what was saved for users from a damaged one."""
    home = published.home
    is_suspect = afresh or not is_untouched(home)
    copy = temporary_path_beside(home.database)
    if connection := _open_copy(published, copy, is_suspect):
        undo.callback(connection.close)
        afresh = afresh or (is_suspect and _was_edited(connection, home))
        table_loader.renew_objects(connection, home.database, afresh=afresh)
        return copy, connection, []
    path = temporary_path_beside(home.database)
    connection = _connect(path)
    undo.callback(connection.close)
    table_loader.create_objects(connection)
    return path, connection, salvage(connection, copy) if published.exists else []


@contextmanager
def explained(home: Home) -> Iterator[None]:
    """Gives the errors of the disk and of DuckDB a cause and a remedy."""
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


def _connect(path: Path) -> Connection:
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


def _limit_memory(connection: Connection) -> None:
    """Else DuckDB keeps all that a run loads in memory, and is no quicker for it."""
    query = "SELECT current_setting('threads'), count(*) FROM duckdb_indexes()"
    [(threads, indexes)] = connection.sql(query).fetchall()
    if not indexes:  # a user's index cannot spill to the disk
        connection.execute(f"SET memory_limit = '{256 + 128 * threads}MB'")


def _open_copy(published: Published, path: Path, is_suspect: bool) -> Connection | None:
    """None if there is no sound file. A log is applied if it fits: it may hold users' tables."""
    if published.exists:
        for with_logs in (True, False) if published.logs else (False,):
            published.copy_to(path, with_logs=with_logs)
            if connection := _open_if_sound(path, is_suspect):
                published.unusable = [] if with_logs else published.logs
                return connection
        published.unusable.append(published.home.database)
    published.unusable += published.logs
    return None


def _open_if_sound(path: Path, is_suspect: bool) -> Connection | None:
    connection = None
    try:
        connection = _connect(path)
        if is_suspect:
            read_every_table(connection)
    except (duckdb.Error, UnicodeDecodeError) as error:
        if connection:
            connection.close()
        is_passing = isinstance(error, duckdb.OutOfMemoryException | duckdb.InterruptException)
        if is_passing or _WRITE_TROUBLE.search(str(error)):
            raise  # these say nothing of the file
        return None
    return connection


def _was_edited(connection: Connection, home: Home) -> bool:
    built_from = read_manifest(connection, home.database)
    return not built_from or not table_loader.is_as_loaded(connection, built_from)


def _warnings(published: Published, saved: list[str]) -> list[Problem]:
    home = published.home
    if home.database in published.unusable:
        yours = f"these were saved: {', '.join(saved)}" if saved else "none could be read"
        message = (
            f"it was damaged, and was built again from the lake. If you had tables or views of "
            f"your own in it, {yours}. The damaged file is kept in {home.set_aside}."
        )
        return [Problem(str(home.database), "warning", "damaged_warehouse", message)]
    message = f"it belongs to another state of the warehouse, and was moved to {home.set_aside}."
    return [Problem(str(log), "warning", "stale_log", message) for log in published.unusable]
