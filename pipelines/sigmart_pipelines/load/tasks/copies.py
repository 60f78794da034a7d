"""Checks the files of another lake's snapshots, and writes them to this lake."""

import io
from dataclasses import replace

import polars as pl
from polars.exceptions import PanicException, PolarsError

from sigmart_pipelines.load.plan.copies import CopyTask
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.sources.index.errors import fetch_problem
from sigmart_pipelines.sources.lakes import REPAIR, OtherLake
from sigmart_warehouse.core.errors import InputError, first_line
from sigmart_warehouse.lake.admission import Candidate
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.lake.migrations import migrate_tables
from sigmart_warehouse.schema.declarations import Table
from sigmart_warehouse.schema.tables import API, LAKE_TABLES, SNAPSHOT_COLUMNS
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES

_TABLES = {table.name: table for table in LAKE_TABLES if table not in USAGE_TABLES}
_BYTES_PER_VALUE = 4  # the least, since a column of one repeated value takes no room in a file


def run_copy_task(task: CopyTask, lake: Lake) -> TaskResult:
    """Copy the snapshots, or none. The commit then checks their keys and references."""
    try:
        return TaskResult([Candidate(_copy(task.lake, one, lake)) for one in task.snapshots])
    except InputError as error:
        # The next run tries again, since the other lake may have been copied only in part.
        return TaskResult(problems=[fetch_problem(error)])


def _copy(other: OtherLake, snapshot: Snapshot, lake: Lake) -> Snapshot:
    try:
        if unknown := snapshot.files.keys() - {*_TABLES, API.name}:
            raise ValueError(f"{min(unknown)!r} is not a table")
        files = {table: _fetch(other, snapshot, table) for table in snapshot.files}
        stored = {table: pl.read_parquet(data) for table, data in files.items()}
        frames = migrate_tables(stored, other.manifest.format_version)
        frames = {name: _conform(frames.get(name), table) for name, table in _TABLES.items()}
        _check_rows(snapshot, frames)
    except (ValueError, KeyError, OSError, PolarsError, PanicException) as error:
        cause = f"{snapshot.label} cannot be copied ({first_line(error)[:200]})"
        raise InputError(other.location, cause, REPAIR) from None
    if _columns(frames) != _columns(stored):  # an earlier sigmart wrote it
        return lake.rewrite(snapshot, frames)
    return replace(snapshot, folder=lake.write_files(snapshot.snapshot_id, files))


def _fetch(other: OtherLake, snapshot: Snapshot, table: str) -> bytes:
    """Read a file, and check all that can be known without unpacking it."""
    from pyarrow import parquet

    key, listed = snapshot.file_key(table), snapshot.files[table]
    if (data := other.read(key)) is None:
        raise ValueError(f"{key} is missing")
    if not listed.matches(data):
        raise ValueError(f"{key} does not have the hash that the manifest states")
    footer = parquet.read_metadata(io.BytesIO(data))
    groups = [footer.row_group(number) for number in range(footer.num_row_groups)]
    if {footer.num_rows, sum(group.num_rows for group in groups)} != {listed.rows}:
        raise ValueError(f"{key} does not have the {listed.rows} rows that the manifest states")
    subject, unpacked = f"{other.location}/{key}", sum(group.total_byte_size for group in groups)
    other.limits.check_expansion(unpacked, len(data), subject)
    least = _BYTES_PER_VALUE * footer.num_rows * footer.num_columns
    other.limits.check("expanded_mb", least / 1e6, subject)
    return data


def _conform(frame: pl.DataFrame | None, table: Table) -> pl.DataFrame:
    """Check the columns, and add those that are newer than the file."""
    declared = table.polars_schema()
    if frame is None:
        return pl.DataFrame(schema=declared)
    for name, type in frame.schema.items():
        if name not in declared or declared[name] != type:
            raise ValueError(f"this sigmart has no column {table.name}.{name} of type {type}")
    if frame.columns == table.column_names:
        return frame
    return pl.concat([pl.DataFrame(schema=declared), frame], how="diagonal")


def _check_rows(snapshot: Snapshot, frames: dict[str, pl.DataFrame]) -> None:
    """Refuse rows that claim to be of another snapshot, or that DuckDB could not load."""
    if frames["snapshots"].height != 1:
        raise ValueError("it does not have one row in snapshots")
    stated = {column.name: getattr(snapshot, column.name) for column in SNAPSHOT_COLUMNS}
    for table, frame in frames.items():
        is_own = all(frame[name].eq_missing(value).all() for name, value in stated.items())
        if is_own and "callable_id" in frame.columns:
            is_own = (
                frame["callable_id"].str.contains(f"^{snapshot.snapshot_id}:[0-9]{{1,9}}$").all()
            )
        if not is_own:
            raise ValueError(f"{table} has rows of another snapshot")


def _columns(frames: dict[str, pl.DataFrame]) -> dict[str, list[str]]:
    return {table: frame.columns for table, frame in frames.items()}
