"""`sigmart.report`"""

from pathlib import Path

from sigmart.workflows.arguments import OneOrMany, as_list
from sigmart.workflows.output_files import save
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
    from sigmart_dashboards.report import render_report

    located = Home.locate(home)
    return save(located, output, render_report(located, library, as_list(page)).encode())
