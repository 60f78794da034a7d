"""Time each dashboard page's queries at a million parameters, against one plain GROUP BY.

    python -m benchmarks.pages HOME [--each]

It works on a copy of HOME's warehouse, whose libraries are repeated under new names until there
are enough parameters. `--each` lists every query. Times are CPU time, the best of three.
"""

import math
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import sigmart
from benchmarks.large_home import repeat_releases
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.query_cache import QueryCache, QuerySession
from sigmart_dashboards.layout import render_screen
from sigmart_dashboards.pages import all_pages
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.query import Query

PARAMS = 1_000_000
BASELINE = "SELECT name, count(*) FROM params GROUP BY name"


def grow(home: Home) -> None:
    """Copy the libraries under new names until the warehouse has PARAMS parameters."""
    [(count,)] = Query("SELECT count(*) FROM params").rows(home).values
    repeat_releases(home.root, math.ceil(PARAMS / count) - 1)
    sigmart.rebuild(home=home.root)


def page_urls(home: Home) -> list[str]:
    """Return a URL for each page, using the most common parameter and the longest signature."""

    def first(column: str, relation: str) -> str:
        return str(Query(f"SELECT {column} FROM {relation} LIMIT 1").rows(home).values[0][0])

    entities = {
        "param": first("param", "commonest_params()"),
        "q": "fit",
        "name": first("public_name", "longest_signatures()"),
    }
    return [
        build_url(
            path, {page.required_key: entities[page.required_key]} if page.required_key else {}
        )
        for path, page in all_pages().items()
    ]


def record_queries(home: Home, url: str) -> list[str]:
    """Return the queries that a first visit to a page runs on the warehouse's tables."""
    with patch.object(QuerySession, "run", autospec=True, side_effect=QuerySession.run) as run:
        render_screen(QueryCache(home), url)
    return [call.args[1] for call in run.call_args_list if "FROM cached" not in call.args[1]]


def time_in_ms(work: Callable[[], object], times: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    return min(once() for _ in range(times))


def measure(home: Home, list_queries: bool) -> None:
    with connect(home) as connection:

        def cost(sql: str) -> float:
            return time_in_ms(lambda: connection.sql(sql).to_arrow_table())

        [(count,)] = connection.sql("SELECT count(*) FROM params").fetchall()
        baseline = cost(BASELINE)
        print(f"{count:,} parameters; the plain GROUP BY takes {baseline:.0f} ms\n")
        print("| Page | Queries | Slowest | All | Second visit |\n|---|---|---|---|---|")
        for url in page_urls(home):
            costs = {sql: cost(sql) / baseline for sql in record_queries(home, url)}
            again = time_in_ms(partial(render_screen, QueryCache(home), url), times=2)
            cells = [
                f"{max(costs.values()):.1f}x",
                f"{sum(costs.values()):.1f}x",
                f"{again:.0f} ms",
            ]
            print(f"| `{url}` | {len(costs)} | {' | '.join(cells)} |", flush=True)
            for sql, ratio in costs.items() if list_queries else ():
                print(f"    {ratio:5.1f}x {' '.join(sql.split())}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        copy = Home(Path(folder))
        shutil.copyfile(Home.locate(sys.argv[1]).database, copy.database)
        grow(copy)
        measure(copy, "--each" in sys.argv)
