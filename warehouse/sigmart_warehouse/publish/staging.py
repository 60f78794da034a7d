"""Builds the next DuckDB file beside the published one, and swaps it in."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from sigmart_warehouse.core.atomic_files import sync, temporary_path_beside
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Manifest, Problem, Snapshot
from sigmart_warehouse.publish import table_loader
from sigmart_warehouse.publish.early_copy import Draft
from sigmart_warehouse.publish.published_file import Published, clear_leftovers
from sigmart_warehouse.publish.staging_connection import _connect, _open_if_sound, explained
from sigmart_warehouse.publish.stamp import is_untouched, logs_of, mark_published, signature
from sigmart_warehouse.publish.state_table import Connection, read_manifest
from sigmart_warehouse.publish.user_objects import salvage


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
