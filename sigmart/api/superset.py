"""`sigmart.superset`"""

from pathlib import Path

from sigmart.workflows.output_files import save
from sigmart_warehouse.core.home import Home, StrPath


def superset(
    output: StrPath = "sigmart-superset.zip",
    *,
    database_path: str | None = None,
    home: StrPath | None = None,
) -> Path:
    """Write a zip file that Apache Superset imports as a dashboard; returns its path.

    `database_path` is the path at which Superset sees warehouse.duckdb, as in a container.
    """
    from sigmart_dashboards.superset.bundle import build_bundle

    located = Home.locate(home)
    return save(located, output, build_bundle(located, database_path))
