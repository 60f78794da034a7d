"""Time each dashboard page's queries at a million parameters, against one plain GROUP BY.

    python -m benchmarks.pages HOME [--each]

If HOME has fewer parameters, it works on a copy whose libraries are repeated under new names.
`--each` lists every query. Times are CPU time, the best of two. The row `pages` of
`python -m benchmarks` uses `first_visits` to time the pages in a browser.
"""

import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from unittest.mock import patch

import psutil
from playwright.sync_api import sync_playwright

import sigmart
from benchmarks.large_home import repeat_releases
from benchmarks.timing import Timing
from sigmart_dashboards.app import create_app
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.query_cache import QuerySession
from sigmart_dashboards.pages import all_pages
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.query import Query
from tests.support import free_port

PARAMS = 1_000_000
BASELINE = "SELECT name, count(*) FROM params GROUP BY name"
# Version 0.2 draws the page by script: first its panels, and then the slow ones and the grids.
_IS_DRAWN = """document.querySelector('main h1') && !document.querySelector('.pending')
    && [...document.querySelectorAll('.datatable-panel:has(.pager)')]
        .every(panel => panel.querySelector('.ag-cell'))"""


def page_urls(home: Home) -> list[str]:
    """Return a URL for each page, using the most common parameter and the longest signature."""

    def first(column: str, relation: str) -> str:
        return str(Query(f"SELECT {column} FROM {relation} LIMIT 1").rows(home).values[0][0])

    entities = {
        "param": first("param", "commonest_params()"),
        "q": "fit",
        "name": first("public_name", "longest_signatures()"),
        "value": "None",
    }
    return [
        build_url(path, {key: entities[key] for key in [page.required_key] if key})
        for path, page in all_pages().items()
    ]


def first_visits(program: Path, home: Path, urls: Iterable[str]) -> dict[str, Timing]:
    """Start a dashboard, and time each page that it has in a browser with an empty cache.

    The CPU time is that of the server.
    """
    port, times = free_port(), {}
    command = [program, "--home", home, "dashboard", "--port", str(port)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes) as server, sync_playwright() as playwright:
        try:
            server.stdout.readline()  # it announces its address
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for url in urls:
                page = browser.new_page(viewport={"width": 1300, "height": 900})
                start, cpu_start = time.perf_counter(), _cpu_seconds(server.pid)
                page.goto(f"http://127.0.0.1:{port}{url}")
                page.wait_for_function(f"() => {_IS_DRAWN}")
                seconds = time.perf_counter() - start
                if page.inner_text("h1") != "Page not found":
                    assert page.locator(".panel").count(), f"{url}: {page.inner_text('main')}"
                    times[url] = Timing(seconds, _cpu_seconds(server.pid) - cpu_start, 0)
                page.close()
        finally:
            server.terminate()
    return times


def _cpu_seconds(process: int) -> float:
    return sum(psutil.Process(process).cpu_times()[:2])


def record_queries(home: Home, url: str) -> list[str]:
    """Return the queries that a first visit to a page runs on the warehouse's tables."""
    with patch.object(QuerySession, "run", autospec=True, side_effect=QuerySession.run) as run:
        create_app(home).test_client().get(url, buffered=True)
    return [call.args[1] for call in run.call_args_list if "FROM cached" not in call.args[1]]


def time_in_ms(work: Callable[[], object], times: int = 2) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    return min(once() for _ in range(times))


def count_params(home: Home) -> int:
    return Query("SELECT count(*) FROM params").rows(home).values[0][0]


def measure(home: Home, list_queries: bool) -> None:
    with connect(home) as connection:

        def cost(sql: str, times: int = 2) -> float:
            return time_in_ms(lambda: connection.sql(sql).to_arrow_table(), times)

        baseline = cost(BASELINE, times=5)
        print(f"{count_params(home):,} parameters; the plain GROUP BY takes {baseline:.0f} ms\n")
        print("| Page | Queries | Slowest | All |\n|---|---|---|---|")
        for url in page_urls(home):
            costs = {sql: cost(sql) / baseline for sql in record_queries(home, url)}
            slowest, total = max(costs.values()), sum(costs.values())
            print(f"| `{url}` | {len(costs)} | {slowest:.1f}x | {total:.1f}x |", flush=True)
            for sql, ratio in costs.items() if list_queries else ():
                print(f"    {ratio:5.1f}x {' '.join(sql.split())}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    home = Home.locate(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        if copies := math.ceil(PARAMS / count_params(home)) - 1:
            shutil.copytree(home.root, folder, dirs_exist_ok=True)
            home = Home(Path(folder))
            repeat_releases(home.root, copies)
            sigmart.rebuild(home=home.root)
        measure(home, "--each" in sys.argv)
