"""`sigmart.export`"""

import io
import os
from pathlib import Path
from typing import BinaryIO

from sigmart.api.conversions import save
from sigmart_warehouse.analysis import export as exports
from sigmart_warehouse.core import formats
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query import selection
from sigmart_warehouse.query.connection import one_connection
from sigmart_warehouse.query.query import Query

FORMATS = ("catalog", "csv", "parquet", "dataset", "dbt")
_BY_ENDING = {".csv": "csv", ".parquet": "parquet", ".yml": "dbt", ".yaml": "dbt"}
ALL_LIBRARIES = "all"  # in place of a library, for a dataset or for dbt


def export(
    library: str,
    version: str | None = None,
    *,
    output: StrPath,
    source: str | None = None,
    table: str | None = None,
    format: str | None = None,
    home: StrPath | None = None,
) -> Path:
    """Write a loaded snapshot as a signature catalog, or one of its tables as CSV or Parquet.

    `version` may also be a snapshot id; without it, the newest release is exported. `table`
    defaults to `api`. Without `format`, the file's extension decides. Returns the file's path.

    With `format="dataset"`, `output` is a folder. It gets every loaded snapshot of the library, or
    of all libraries for "all", as Hive-partitioned Parquet. "all" with `format="dbt"` writes the
    tables' descriptions and tests as dbt sources.
    """
    write_export(Home.locate(home), library, version, output, source, table, format)
    return Path(output).expanduser()


@one_connection()
def write_export(
    home: Home,
    library: str,
    version: str | None,
    output: StrPath | BinaryIO,
    source: str | None,
    table: str | None,
    format: str | None,
) -> str:
    """Export to a path or a stream, and return a name for what was exported."""
    if not isinstance(output, str | os.PathLike):
        format = _choose_format(None, format, table)
        if format == "dataset":
            raise SigmartError("export", "a dataset is a folder", "Name the folder with -o.")
        if format == "parquet" and output.isatty():
            cause = "Parquet cannot be printed to a terminal"
            raise SigmartError("export", cause, "Name a file with -o.")
    elif (format := _choose_format(Path(output), format, table)) == "dataset":
        _export_dataset(home, output, library, version, source, table)
        return "the dataset"
    if format == "dbt":
        from sigmart_warehouse.analysis.dbt import dbt_sources

        if library != ALL_LIBRARIES or version or source or table:
            remedy = "Write `sigmart export all --format dbt`, and filter in your models."
            raise SigmartError("export", "dbt sources cover the whole warehouse", remedy)
        content, name = dbt_sources(), "the dbt sources"
    else:
        snapshot = _choose_snapshot(home, library, version, source)
        content, name = _render(home, snapshot, format, table), snapshot.label
    if isinstance(output, str | os.PathLike):
        save(home, output, content)
    else:
        output.write(content)
        output.flush()
    return name


def _choose_snapshot(
    home: Home, library: str, version: str | None, source: str | None
) -> selection.LoadedSnapshot:
    """Find the loaded snapshot to export."""
    selection.check_source(home, source)
    loaded = selection.library_snapshots(home, library)
    if found := selection.snapshots_of_release(loaded, version, source):
        if len(found) == 1 or found[0].version is not None:
            return found[0]
        # Without versions they are not one release, so the one that statistics count is taken.
        counted = Query.named("chosen_snapshots", library=found[0].library, source=source)
        ids = {row["snapshot_id"] for row in counted.rows(home).records()}
        return next((snapshot for snapshot in found if snapshot.snapshot_id in ids), found[0])
    asked = " ".join(filter(None, [library, version, source and f"({source})"]))
    others = ", ".join(snapshot.label for snapshot in loaded[:8])
    remedy = f"There are: {others}." if loaded else "`sigmart status` lists what is."
    raise SigmartError(asked, "is not loaded", remedy)


def _choose_format(path: Path | None, format: str | None, table: str | None) -> str:
    """Decide the format from the option, the file's extension and the table."""
    by_ending = _BY_ENDING.get(path.suffix.lower()) if path else None
    format = format or by_ending or ("csv" if table else "catalog")
    if format not in FORMATS:
        raise SigmartError(format, "not an export format", f"Choose one of: {', '.join(FORMATS)}.")
    if table and format == "catalog":
        raise SigmartError(
            table, "a table cannot be exported as a catalog", "Choose csv or parquet."
        )
    return format


def _render(
    home: Home, snapshot: selection.LoadedSnapshot, format: str, table: str | None
) -> bytes:
    """Return the content of the exported file."""
    if format == "catalog":
        return exports.catalog(home, snapshot.snapshot_id)
    query = exports.table_query(table or "api", snapshot.snapshot_id)
    if format == "csv":
        return formats.to_csv(query.rows(home)).encode()
    buffer = io.BytesIO()
    query.frame(home).write_parquet(buffer)
    return buffer.getvalue()


def _export_dataset(
    home: Home,
    output: StrPath,
    library: str,
    version: str | None,
    source: str | None,
    table: str | None,
) -> None:
    """Write every matching snapshot to a folder of partitioned Parquet files."""
    ids = None
    if library != ALL_LIBRARIES or version or source:
        name = None if library == ALL_LIBRARIES else library
        matching = Query.named("snapshots", library=name, version=version, source=source)
        if not (ids := [row["snapshot_id"] for row in matching.rows(home).records()]):
            asked = " ".join(filter(None, [library, version, source and f"({source})"]))
            raise SigmartError(asked, "is not loaded", "`sigmart status` lists what is.")
    tables = [exports.find_table(table)] if table else exports.EXPORTED_TABLES
    exports.write_dataset(home, Path(output).expanduser(), tables, ids)
