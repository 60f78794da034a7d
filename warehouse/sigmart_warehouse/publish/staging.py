"""Builds the next DuckDB file beside the published one, and swaps it in."""

import shutil
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
from filelock import FileLock

from sigmart_warehouse.core.atomic_files import sync, temporary_path_beside
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Manifest, Problem, Snapshot
from sigmart_warehouse.publish import table_loader
from sigmart_warehouse.publish.changes import count_pending
from sigmart_warehouse.publish.empty_file import EmptyFile, create_empty
from sigmart_warehouse.publish.published_file import PublishedFile, delete_temporary_files
from sigmart_warehouse.publish.staging_connection import (
    connect_for_loading,
    copy_compactly,
    open_if_intact,
    translate_write_errors,
)
from sigmart_warehouse.publish.stamp import (
    file_state,
    is_unmodified,
    mark_published,
    write_ahead_logs,
)
from sigmart_warehouse.publish.state_table import Connection, read_manifest
from sigmart_warehouse.publish.user_objects import salvage


@dataclass
class StagedWarehouse:
    """A complete warehouse under a temporary name."""

    home: Home
    manifest: Manifest
    path: Path
    connection: Connection
    published: PublishedFile
    added: list[Snapshot]  # the others were checked when they were added
    warnings: list[Problem] = field(default_factory=list)  # to report once it is published
    pending_diffs: int = 0  # counted when it is finished

    def publish(self) -> None:
        """Swap it in. Readers that are connected keep the old file."""
        try:
            with translate_write_errors(self.home):
                self.finish()
                state = file_state(self.path)
                self.published.replace_with(self.path)
                mark_published(self.home, self.manifest, state, self.pending_diffs)
            if (copy := self.home.upgraded_copy).exists():
                # If a query is still making or opening it, a later run deletes it.
                with suppress(OSError), FileLock(f"{copy}.lock", blocking=False):
                    shutil.rmtree(copy)
        finally:
            self.discard()

    def finish(self) -> None:
        """Write all of it to disk, after which only the swap is left."""
        with (
            translate_write_errors(self.home),
            suppress(duckdb.ConnectionException),
        ):  # closed: done before
            self.pending_diffs = count_pending(self.connection)
            # On a full disk close() says nothing and leaves the rows in the log; this raises.
            self.connection.execute("CHECKPOINT")
            self.connection.close()
            if write_ahead_logs(self.path):
                raise OSError("DuckDB did not finish writing the file")
            sync(self.path)

    def discard(self) -> None:
        """Close it and delete its temporary files."""
        self.connection.close()
        delete_temporary_files(self.home)
        self.published.release()


def stage(
    home: Home,
    lake: Lake,
    manifest: Manifest,
    *,
    from_scratch: bool = False,
    empty_file: Future[EmptyFile] | None = None,
) -> StagedWarehouse:
    """Copy the published file and load the manifest into the copy. The caller holds the lock.

    With `from_scratch`, only the users' own objects are kept from the copy.
    """
    with translate_write_errors(home), ExitStack() as undo:
        if not empty_file:  # which is one of them
            delete_temporary_files(home)
        published = PublishedFile(home)
        undo.callback(published.release)
        undo.callback(delete_temporary_files, home)
        is_suspect = from_scratch or not is_unmodified(home)
        path, saved = temporary_path_beside(home.database), []
        if connection := _open_copy(published, path, is_suspect):
            undo.callback(connection.close)
            from_scratch = from_scratch or (is_suspect and _was_edited(connection, home))
            is_emptied = table_loader.drop_outdated(
                connection, home.database, from_scratch=from_scratch
            )
            if is_emptied:  # only the users' own objects are left, so this is quick
                path = temporary_path_beside(home.database)
                connection = copy_compactly(connection, path)
                undo.callback(connection.close)
                table_loader.create_tables(connection)
        elif not published.exists:
            path, connection = empty_file.result() if empty_file else create_empty(home)
            undo.callback(connection.close)
        else:
            damaged, path = path, temporary_path_beside(home.database)
            connection = connect_for_loading(path)
            undo.callback(connection.close)
            table_loader.create_tables(connection)
            saved = salvage(connection, damaged)
        loaded = table_loader.load(connection, lake, manifest)
        if loaded.has_deleted_scans:
            path = temporary_path_beside(home.database)
            connection = copy_compactly(connection, path)
        undo.pop_all()
    warnings = _warnings(published, saved) + loaded.warnings
    return StagedWarehouse(home, manifest, path, connection, published, loaded.added, warnings)


def _open_copy(published: PublishedFile, path: Path, is_suspect: bool) -> Connection | None:
    """Open a copy, if the file is intact. A log that fits is applied: it may hold users' tables."""
    if published.exists:
        for with_logs in (True, False) if published.logs else (False,):
            published.copy_to(path, with_logs=with_logs)
            if connection := open_if_intact(path, is_suspect):
                published.unusable = [] if with_logs else published.logs
                return connection
        published.unusable.append(published.home.database)
    published.unusable += published.logs
    return None


def _was_edited(connection: Connection, home: Home) -> bool:
    built_from = read_manifest(connection, home.database)
    return not built_from or not table_loader.matches_manifest(connection, built_from)


def _warnings(published: PublishedFile, saved: list[str]) -> list[Problem]:
    home = published.home
    if home.database in published.unusable:
        yours = f"these were saved: {', '.join(saved)}" if saved else "none could be read"
        message = (
            f"it was damaged, and was built again from the lake. If you had tables or views of "
            f"your own in it, {yours}. The damaged file is kept in {home.set_aside}."
        )
        return [Problem(str(home.database), "warning", "damaged_warehouse", message)]
    message = (
        f"this write-ahead log does not match the warehouse, and was moved to {home.set_aside}."
    )
    return [Problem(str(log), "warning", "stale_log", message) for log in published.unusable]
