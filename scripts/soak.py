"""Kills runs, and checks that nothing is lost.

    nice python scripts/soak.py --kills 200     # at random moments
    python scripts/soak.py --at before-swap     # at fixed points; --at all

After each kill the warehouse must hold exactly the old rows or the new ones. The same command,
run again, must then finish the job and leave nothing behind. Needs fork, so not for Windows.
"""

import argparse
import gc
import json
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

# Imported once, here, and only ever used in forked children: polars hangs after a fork otherwise.
import dagster as dg
import duckdb
import polars as pl

import sigmart_pipelines.defs.pipeline  # noqa: F401
from sigmart.api.run import load
from sigmart_pipelines.load import ingest
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake import migrations
from sigmart_warehouse.publish.published_file import attach_read_only
from sigmart_warehouse.repair import maintenance, verify
from sigmart_warehouse.schema.declarations import Table
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES
from sigmart_warehouse.schema.sql_catalog import installable
from sigmart_warehouse.schema.tables import TABLES

STARTED, ENDED = b"<", b">"


def next_format() -> migrations.Migration:
    """A step to a format that exists only in tests. It changes rows, so that it can be seen."""

    def shout(tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
        return tables | {
            "params": tables["params"].with_columns(pl.col("name").str.to_uppercase()),
            "defaults": tables["defaults"].with_columns(pl.col("param").str.to_uppercase()),
        }

    return migrations.Migration(tables=shout)


@dataclass(frozen=True)
class Phase:
    """A stretch of one command, between two of the activities that it tells of."""

    inputs: tuple[str, ...]  # none for prune
    begins: str = ""
    ends: str | None = None
    upgrades: bool = False
    version: str = "1"


PHASES = {
    "load": Phase(("kit-new.json", "ink.json"), ends="Loading DuckDB"),
    "publish": Phase(("kit-new.json", "ink.json"), begins="Loading DuckDB"),
    "diff": Phase(("kit-new.json",), begins="Comparing releases", version="2"),
    "prune": Phase(()),
    "migration": Phase(("kit.json",), "Upgrading", "Finding inputs", upgrades=True),
}
# The phase, and the call to die before: Python's audit event, and a pattern for its arguments.
POINTS = {
    "in-parquet": ("load", "os.link", r"/params\.parquet"),
    "before-commit": ("load", "os.link", "/manifests/"),
    "before-spare": ("load", "os.link", "/spare/"),
    "before-log-is-parked": ("publish", "os.rename", r"\.parked"),
    "before-swap": ("publish", "os.rename", r"/warehouse\.duckdb'"),
    "before-stamp": ("publish", "os.rename", r"/warehouse\.stamp'"),
    "before-diff-swap": ("diff", "os.rename", r"/warehouse\.duckdb'"),
    "before-diff-stamp": ("diff", "os.rename", r"/warehouse\.stamp'"),
    "in-prune": ("prune", "os.rmdir", "/snapshots/"),
    "before-prune-commit": ("prune", "os.link", "/manifests/"),
    "before-migration-commit": ("migration", "os.link", "/manifests/"),
    "after-migration-commit": ("migration", "os.link", "/spare/"),
}


def fork(work: Callable[[int], object]) -> tuple[int, int]:
    """Starts `work` as the leader of a new process group. Gives its id, and a pipe from it."""
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, reading
    try:
        os.setsid()
        work(writing)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def in_child(work: Callable[[], object]) -> object:
    pid, pipe = fork(lambda out: os.write(out, json.dumps(work()).encode()))
    with open(pipe, "rb") as answer:
        data = answer.read()
    if os.waitpid(pid, 0)[1]:
        raise SystemExit("FAILED: see the traceback above")
    return json.loads(data)


def rows_of(home: Home, tables: Sequence[Table] = TABLES) -> list[str]:
    with attach_read_only(home.database) as connection:
        rows = "SELECT COLUMNS(lambda name: name <> 'loaded_at') FROM {}"
        query = "SELECT md5(string_agg(t::VARCHAR, ',' ORDER BY t::VARCHAR)) FROM ({}) AS t"
        return [
            connection.sql(query.format(rows.format(table.name))).fetchall()[0][0]
            for table in tables
        ]


class Soak:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home = Home(folder / "home")
        self.template = folder / "template"
        self.new_rows: dict[str, object] = {}
        self.new_history: dict[str, object] = {}
        self.seconds: dict[str, float] = {}
        in_child(self._fill_home)
        shutil.copytree(self.home.root, self.template)
        self.old_rows = in_child(lambda: rows_of(self.home))

    def _fill_home(self) -> None:
        """Live and superseded snapshots, and a user's table that is only in DuckDB's log."""
        for name, default in [("kit-new", 3), ("ink", 4), ("kit", 1), ("kit", 2)]:
            record = {"full_name": f"{name[:3]}.f", "name": "f", "params": {"n": str(default)}}
            (path := self.folder / f"{name}.json").write_text(json.dumps([record]))
            if name == "kit":
                load(self.home.root, (path,), version="1")
        with duckdb.connect(self.home.database) as connection:
            connection.execute("PRAGMA disable_checkpoint_on_shutdown")
            connection.execute("CREATE TABLE mine AS SELECT 42 AS answer")

    def _command(self, phase: Phase, report_status: Callable[[str], object]) -> None:
        if phase.upgrades:
            migrations.MIGRATIONS.append(next_format())
        report_status("")
        if phase.inputs:
            inputs = tuple(self.folder / path for path in phase.inputs)
            load(
                self.home.root,
                inputs,
                version=phase.version,
                progress=lambda activity, *_: report_status(activity),
            )
        else:
            maintenance.prune(self.home)

    def _start(self, phase: Phase, point: tuple[str, str] | None = None) -> tuple[int, int]:
        """Returns once the command has reached the phase."""

        def die_at_point(event: str, arguments: tuple[object, ...]) -> None:
            if point and event == point[0] and re.search(point[1], repr(arguments)):
                os.killpg(os.getpid(), signal.SIGKILL)

        def victim(out: int) -> None:
            marks = [(phase.begins, STARTED), (phase.ends, ENDED)]

            def report_status(activity: str) -> None:
                if marks and marks[0][0] is not None and activity.startswith(marks[0][0]):
                    if point and marks[0][1] == STARTED:
                        sys.addaudithook(die_at_point)
                    os.write(out, marks.pop(0)[1])

            self._command(phase, report_status)
            os.write(out, ENDED)

        shutil.rmtree(self.home.root)
        shutil.copytree(self.template, self.home.root)
        pid, pipe = fork(victim)
        if os.read(pipe, 1) != STARTED:
            raise SystemExit("FAILED: the command ended before the phase")
        return pid, pipe

    def rehearse(self, name: str) -> None:
        """Learns the phase's length, and the rows that its command leads to."""
        pid, pipe = self._start(PHASES[name])
        began = time.monotonic()
        os.read(pipe, 1)
        self.seconds[name] = time.monotonic() - began
        if os.waitpid(pid, 0)[1]:
            raise SystemExit("FAILED: see the traceback above")
        os.close(pipe)
        self.new_rows[name] = in_child(lambda: rows_of(self.home))
        self.new_history[name] = in_child(lambda: rows_of(self.home, HISTORY_TABLES))

    def kill(self, name: str, share: float = 0, point: tuple[str, str] | None = None) -> str | None:
        """Which rows were found, old or new; None if the kill came after the phase."""
        if name not in self.seconds:
            self.rehearse(name)
        pid, pipe = self._start(PHASES[name], point)
        if not point:
            time.sleep(share * self.seconds[name])
            os.killpg(pid, signal.SIGKILL)
        status = os.waitpid(pid, 0)[1]
        with open(pipe, "rb") as marks:
            is_hit = os.WIFSIGNALED(status) and ENDED not in marks.read()
        if not point:
            # The machine's load varies. This keeps a fifth of the kills late, so ends are reached.
            self.seconds[name] *= 1.04 if is_hit else 0.85
        return str(in_child(lambda: self._check(name))) if is_hit else None

    def _check(self, name: str) -> str:
        found = rows_of(self.home)
        assert found in (self.old_rows, self.new_rows[name]), "neither the old rows nor the new"
        self._command(PHASES[name], lambda activity: None)
        assert rows_of(self.home) == self.new_rows[name], "the next run did not finish the job"
        assert rows_of(self.home, HISTORY_TABLES) == self.new_history[name], "a diff is missing"
        findings = verify.verify_home(self.home) + list(self.home.root.rglob(".tmp-*"))
        assert findings == [], findings
        with attach_read_only(self.home.database) as connection:
            assert connection.sql("FROM mine").fetchall() == [(42,)]
        assert name != "prune" or not maintenance.prune(self.home, dry_run=True)
        return "old" if found == self.old_rows else "new"


def warm_up() -> None:
    """Dagster imports much on its first run, which each child would otherwise repeat."""
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    dg.materialize([dg.asset(name="nothing")(lambda: None)], run_config=quiet)
    installable()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200, help="that must hit a live run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--at", nargs="+", choices=[*POINTS, "all"], metavar="POINT")
    options = parser.parse_args()
    ingest.COMMIT_SECONDS = 0  # commit after each input, as a long run does
    warm_up()
    gc.freeze()  # or each child copies the parent's memory to collect it
    for variable in ("SIGMART_CONFIG", "SIGMART_WEBHOOK"):
        os.environ.pop(variable, None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        soak = Soak(Path(folder).resolve())
        if options.at:
            for point in POINTS if "all" in options.at else options.at:
                name, event, pattern = POINTS[point]
                print(f"{point}: {soak.kill(name, point=(event, pattern))}", flush=True)
            return
        moments, names = random.Random(options.seed), list(PHASES)
        found: Counter[tuple[str, str | None]] = Counter()
        for hit in range(options.kills):
            name, rows = names[hit % len(names)], None
            while rows is None:
                rows = soak.kill(name, moments.random())
                found[name, rows] += 1
            print(f"{hit + 1} {name}: {rows} rows", file=sys.stderr, flush=True)
    for name in names:
        old, new, late = (found[name, rows] for rows in ("old", "new", None))
        print(f"{name}: {old + new} kills, {old} left the old rows, {new} the new; {late} missed")


if __name__ == "__main__":
    main()
