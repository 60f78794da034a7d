"""Files for people and tools that do not run sigmart."""

from pathlib import Path

from sigmart.api.checks import Words, listed
from sigmart.api.outputs import save
from sigmart_warehouse.core.home import Home, StrPath


def report(
    output: StrPath = "sigmart-report.html",
    *,
    library: str | None = None,
    page: Words = None,
    home: StrPath | None = None,
) -> Path:
    """Write the main charts and findings as one self-contained HTML file; returns its path.

    With `page`, the file holds the dashboard's pages at those addresses instead.
    """
    from sigmart_dashboards.report import render_report

    located = Home.locate(home)
    return save(located, output, render_report(located, library, listed(page)).encode())


def superset(
    output: StrPath = "sigmart-superset.zip",
    *,
    database_path: str | None = None,
    home: StrPath | None = None,
) -> Path:
    """Write a zip file that Apache Superset imports as a dashboard; returns its path.

    `database_path` is where Superset sees warehouse.duckdb, if elsewhere, as in a container.
    """
    from sigmart_dashboards.superset.bundle import build_bundle

    located = Home.locate(home)
    return save(located, output, build_bundle(located, database_path))
