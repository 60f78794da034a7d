"""Builds the next DuckDB file beside the published one, and swaps it in."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb

from sigmart_warehouse import loading
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.files import TEMPORARY_PREFIX, sync, temporary_beside
from sigmart_warehouse.home import Home, write_failure
from sigmart_warehouse.lake import Lake
from sigmart_warehouse.manifest import Manifest, Snapshot
from sigmart_warehouse.stamp import mark_published

# DuckDB 2 writes a format that 1.x clients, and so most BI tools, refuse.
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.4.0",
    "autoinstall_known_extensions": False,
}


@dataclass
class Staged:
    """A complete warehouse under a temporary name."""

    home: Home
    manifest: Manifest
    path: Path
    connection: duckdb.DuckDBPyConnection
    added: list[Snapshot]  # the others were checked when they were added

    def publish(self) -> None:
        """Swap it in. Open readers go on with the old file."""
        try:
            # On a full disk close() says nothing and leaves the rows in the log; this raises.
            self.connection.execute("CHECKPOINT")
            self.connection.close()
            if _log_of(self.path).exists():
                raise OSError("DuckDB did not finish writing the file")
            sync(self.path)
            # A log left by a writer of the old file must not meet the new one.
            _log_of(self.home.database).unlink(missing_ok=True)
            os.replace(self.path, self.home.database)
            sync(self.home.root)
            mark_published(self.home, self.manifest)
        except (OSError, duckdb.Error) as error:
            raise write_failure(self.home.database, error) from error
        finally:
            self.discard()

    def discard(self) -> None:
        self.connection.close()
        _delete(self.path)


def stage(home: Home, lake: Lake, manifest: Manifest) -> Staged:
    """Copy the published file and bring the copy up to date. Needs the home's lock."""
    for leftover in home.root.glob(f"{TEMPORARY_PREFIX}*"):
        _delete(leftover)
    path = temporary_beside(home.database)
    connection = None
    try:
        connection = _open_copy(home.database, path) or _open_empty(path)
        added = loading.bring_up_to_date(connection, lake, manifest)
    except BaseException as error:
        if connection:
            connection.close()
        _delete(path)
        if isinstance(error, OSError | duckdb.OperationalError | duckdb.FatalException):
            raise write_failure(home.database, error) from error
        raise
    return Staged(home, manifest, path, connection, added)


def _open_copy(published: Path, path: Path) -> duckdb.DuckDBPyConnection | None:
    if not published.exists():
        return None
    shutil.copyfile(published, path)
    try:
        return duckdb.connect(path, config=_SETTINGS)
    except duckdb.Error as error:
        raise SigmartError(
            published,
            "not a readable DuckDB file",
            "Delete it and run again: the lake holds everything that was loaded.",
        ) from error


def _open_empty(path: Path) -> duckdb.DuckDBPyConnection:
    return duckdb.connect(path, config=_SETTINGS)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _delete(path: Path) -> None:
    if path.is_dir():  # DuckDB's spill folder
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
        _log_of(path).unlink(missing_ok=True)
