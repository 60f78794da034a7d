"""Exports the loaded snapshots as a Hive-partitioned Parquet dataset, for other engines."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import duckdb

from sigmart_warehouse.core.atomic_files import temporary_path_beside
from sigmart_warehouse.core.errors import SigmartError, first_line
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.schema.declarations import Table, in_snapshots, quote_text

_MARKER = "_sigmart_dataset"  # engines skip files whose names start with an underscore
# Not the version: engines infer a key's type from its text, and would read 1.10 as the number 1.1.
_OPTIONS = "FORMAT parquet, PARTITION_BY (library, source)"


def write_dataset(
    home: Home, folder: Path, tables: Sequence[Table], snapshot_ids: Sequence[str] | None
) -> None:
    """Write FOLDER/TABLE/library=.../source=.../*.parquet, replacing an earlier export there."""
    folder = folder.resolve()
    _require_replaceable(home, folder)
    building, replaced = temporary_path_beside(folder), temporary_path_beside(folder)
    where = "" if snapshot_ids is None else f"WHERE {in_snapshots(snapshot_ids)}"
    try:
        with connect(home, allow_files=True) as connection:
            building.mkdir(parents=True)
            (building / _MARKER).touch()
            for table in tables:
                _write_table(connection, f"FROM {table.name} {where}", building / table.name)
        if folder.exists():
            folder.rename(replaced)
        building.rename(folder)
        shutil.rmtree(replaced, ignore_errors=True)
    except (OSError, duckdb.IOException) as error:
        cause = f"cannot be written ({getattr(error, 'strerror', None) or first_line(error)})"
        raise SigmartError(folder, cause, "Choose another folder with -o.") from error
    finally:
        shutil.rmtree(building, ignore_errors=True)


def _require_replaceable(home: Home, folder: Path) -> None:
    if folder.is_relative_to(home.lake) or home.root.is_relative_to(folder):
        raise SigmartError(folder, "is part of the warehouse", "Choose another folder with -o.")
    is_empty = folder.is_dir() and not any(folder.iterdir())
    if folder.exists() and not is_empty and not (folder / _MARKER).exists():
        cause = "already exists, and is not an earlier export"
        raise SigmartError(folder, cause, "Choose a new or empty folder with -o.")


def _write_table(connection: duckdb.DuckDBPyConnection, query: str, folder: Path) -> None:
    connection.execute(f"COPY ({query}) TO {quote_text(str(folder))} ({_OPTIONS})").fetchall()
    if not any(folder.glob("*/*/*.parquet")):
        # A glob that matches no file is an error in most engines.
        folder.mkdir(exist_ok=True)
        connection.execute(
            f"COPY ({query}) TO {quote_text(str(folder / 'empty.parquet'))}"
        ).fetchall()
