"""`sigmart.report` and `sigmart.superset`"""

from pathlib import Path

from sigmart.api.conversions import OneOrMany, as_list, save
from sigmart_dashboards.report import render_report
from sigmart_dashboards.superset.bundle import build_bundle
from sigmart_warehouse.core.home import Home, StrPath


def report(
    output: StrPath = "sigmart-report.html",
    *,
    library: str | None = None,
    page: OneOrMany = None,
    home: StrPath | None = None,
) -> Path:
    """Write the main charts and findings as one self-contained HTML file; returns its path.

    With `page`, the file holds the dashboard's pages at those addresses instead.
    """
    located = Home.locate(home)
    return save(located, output, render_report(located, library, as_list(page)).encode())


def superset(
    output: StrPath = "sigmart-superset.zip",
    *,
    database_path: str | None = None,
    home: StrPath | None = None,
) -> Path:
    """Write a zip file that Apache Superset imports as a dashboard; returns its path.

    `database_path` is the path at which Superset sees warehouse.duckdb, as in a container.
    """
    located = Home.locate(home)
    return save(located, output, build_bundle(located, database_path))
