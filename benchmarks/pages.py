"""Times each dashboard page's queries at a million parameters, against one plain GROUP BY.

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

import duckdb

from sigmart_dashboards.declarations import address
from sigmart_dashboards.pages import all_pages
from sigmart_dashboards.results import Reader, Warehouse
from sigmart_dashboards.screens import screen
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.tables import TABLES

PARAMS = 1_000_000
BASELINE = "SELECT name, count(*) FROM params GROUP BY name"
_RENAMED = ("snapshot_id", "callable_id", "library", "distribution")


def grow(home: Home) -> None:
    [(count,)] = Query("SELECT count(*) FROM params").rows(home).values
    with duckdb.connect(home.database) as connection:
        for table in TABLES:
            connection.execute(f"CREATE OR REPLACE TEMP TABLE original AS FROM {table.name}")
            names = [column.name for column in table.columns if column.name in _RENAMED]
            for copy in range(1, math.ceil(PARAMS / count)) if names else ():
                renamed = ", ".join(f"{name} || '_{copy}' AS {name}" for name in names)
                connection.execute(
                    f"INSERT INTO {table.name} SELECT * REPLACE ({renamed}) FROM original"
                )


def addresses(home: Home) -> list[str]:
    """Each page as it opens, on the largest library, its commonest name and longest signature."""

    def first(column: str, relation: str) -> str:
        return str(Query(f"SELECT {column} FROM {relation} LIMIT 1").rows(home).values[0][0])

    entities = {
        "param": first("param", "commonest_params()"),
        "name": first("public_name", "longest_signatures()"),
    }
    return [
        address(path, {page.needs: entities[page.needs]} if page.needs else {})
        for path, page in all_pages().items()
    ]


def analyses_of(home: Home, url: str) -> list[str]:
    """The queries that a first visit sends to the warehouse's tables."""
    with patch.object(Reader, "run", autospec=True, side_effect=Reader.run) as run:
        screen(Warehouse(home), url)
    return [call.args[1] for call in run.call_args_list if "FROM remembered" not in call.args[1]]


def milliseconds(work: Callable[[], object], times: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    return min(once() for _ in range(times))


def measure(home: Home, lists_each: bool) -> None:
    with connect(home) as connection:

        def cost(sql: str) -> float:
            return milliseconds(lambda: connection.sql(sql).to_arrow_table())

        [(count,)] = connection.sql("SELECT count(*) FROM params").fetchall()
        baseline = cost(BASELINE)
        print(f"{count:,} parameters; the plain GROUP BY takes {baseline:.0f} ms\n")
        print("| Page | Queries | Slowest | All | Second visit |\n|---|---|---|---|---|")
        for url in addresses(home):
            costs = {sql: cost(sql) / baseline for sql in analyses_of(home, url)}
            again = milliseconds(partial(screen, Warehouse(home), url), times=2)
            cells = [
                f"{max(costs.values()):.1f}x",
                f"{sum(costs.values()):.1f}x",
                f"{again:.0f} ms",
            ]
            print(f"| `{url}` | {len(costs)} | {' | '.join(cells)} |", flush=True)
            for sql, ratio in costs.items() if lists_each else ():
                print(f"    {ratio:5.1f}x {' '.join(sql.split())}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        copy = Home(Path(folder))
        shutil.copyfile(Home.locate(sys.argv[1]).database, copy.database)
        grow(copy)
        measure(copy, "--each" in sys.argv)
