"""`sigmart.export`"""

from pathlib import Path

from sigmart.workflows.export import choose_format, choose_snapshot, export_dataset, render
from sigmart.workflows.output_files import save
from sigmart_warehouse.core.home import Home, StrPath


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
    of all libraries for "all", as Hive-partitioned Parquet.
    """
    located = Home.locate(home)
    format = choose_format(Path(output), format, table)
    if format == "dataset":
        return export_dataset(located, output, library, version, source, table)
    snapshot = choose_snapshot(located, library, version, source)
    return save(located, output, render(located, snapshot, format, table))
