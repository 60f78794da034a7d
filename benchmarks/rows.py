"""The rows of the table. Each measures a piece of work and its baseline in turn."""

import json
import os
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import inputs
from benchmarks.large_home import large_home
from benchmarks.timing import Timing, in_turn, timed

PYTHON = sys.executable
SIGMART = Path(PYTHON).with_name("sigmart")
_PARSE = """import ast, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.py"): ast.parse(path.read_bytes())"""


@dataclass(frozen=True)
class Options:
    repeats: int
    parameters: int  # in the large warehouse


class Row(NamedTuple):
    work: str
    against: str
    target: float  # the highest ratio of the two times
    ours: Timing
    theirs: Timing


@contextmanager
def _scratch() -> Iterator[Path]:
    inputs.FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=inputs.FOLDER) as folder:
        yield Path(folder)


def _in_scratch(*command: object) -> Callable[[], Timing]:
    """Times the command with a new, empty folder as its last argument."""

    def measure() -> Timing:
        with _scratch() as folder:
            return timed([*command, folder])

    return measure


def _run(location: Path, home: Path) -> Timing:
    return timed([SIGMART, "--home", home, "run", location])


def _first_run(location: Path) -> Callable[[], Timing]:
    def measure() -> Timing:
        with _scratch() as home:
            return _run(location, home)

    return measure


def cache(options: Options) -> Iterator[Row]:
    folder, module = inputs.json_cache(), (PYTHON, "-m", "benchmarks.without_start_up")
    megabytes = sum(path.stat().st_size for path in folder.rglob("*.data.json")) // 10**6
    ours, floor = in_turn(
        options.repeats,
        _in_scratch(*module, "sigmart", folder),
        lambda: timed([*module, "orjson", folder]),
    )
    yield Row(f"JSON cache of {megabytes} MB, start-up apart", "orjson, one core", 3, ours, floor)


def script(options: Options) -> Iterator[Row]:
    rival = _in_scratch(PYTHON, "-m", "benchmarks.pandas_script", inputs.json_cache())
    ours, theirs = in_turn(options.repeats, _first_run(inputs.json_cache()), rival)
    yield Row("JSON cache, whole process", "`json` and pandas script", 1.2, ours, theirs)


def binary(options: Options) -> Iterator[Row]:
    runs = map(_first_run, (inputs.binary_cache(), inputs.json_cache()))
    yield Row("Binary cache, whole process", "JSON cache", 2.5, *in_turn(options.repeats, *runs))


def wheel(options: Options) -> Iterator[Row]:
    installed = inputs.site_packages(inputs.environment())
    griffe = [PYTHON, "-m", "griffe", "dump", "--no-inspection"]
    ours, theirs = in_turn(
        options.repeats,
        _first_run(inputs.wheel("torch", "2.6.0")),
        lambda: timed([*griffe, "torch", "-s", installed, "-o", os.devnull]),
    )
    yield Row("torch 2.6.0 wheel, whole process", "`griffe dump`", 0.25, ours, theirs)


def idle(options: Options) -> Iterator[Row]:
    with _scratch() as home:
        first = _run(inputs.json_cache(), home)
        (again,) = in_turn(options.repeats, lambda: _run(inputs.json_cache(), home))
    yield Row("JSON cache again, unchanged", "the first run", 0.1, again, first)


def start(options: Options) -> Iterator[Row]:
    with _scratch() as home:
        _add_small_snapshot(home)
        help_, select, floor = in_turn(
            5 * options.repeats,
            lambda: timed([SIGMART, "--help"]),
            lambda: timed([SIGMART, "--home", home, "sql", "select 1"]),
            lambda: timed([PYTHON, "-c", "import duckdb"]),
        )
    yield Row("`sigmart --help`", "`import duckdb`", 2, help_, floor)
    yield Row("`sigmart sql 'select 1'`", "`import duckdb`", 3, select, floor)


def append(options: Options) -> Iterator[Row]:
    def into_empty() -> Timing:
        with _scratch() as home:
            return _add_small_snapshot(home)

    large = large_home(options.parameters)
    _add_small_snapshot(large)  # not timed: it builds the DuckDB file, or brings it up to date
    ours, empty = in_turn(options.repeats, lambda: _add_small_snapshot(large), into_empty)
    gigabytes = (large / "warehouse.duckdb").stat().st_size / 1e9
    work = f"Small snapshot at {options.parameters / 1e6:g} million parameters ({gigabytes:.1f} GB)"
    yield Row(work, "empty warehouse", 2, ours, empty)


def _add_small_snapshot(home: Path) -> Timing:
    library = f"kit_{uuid.uuid4().hex[:8]}"
    records = [{"full_name": f"{library}.f{n}", "params": {"x": str(n)}} for n in range(100)]
    with _scratch() as folder:
        (folder / "small.json").write_text(json.dumps(records))
        return _run(folder / "small.json", home)


def stored_diff(options: Options) -> Iterator[Row]:
    with _scratch() as home:
        command = [SIGMART, "--home", home]
        timed([*command, "run", "--sample"])
        diff, select = in_turn(
            5 * options.repeats,
            lambda: timed([*command, "diff", "sklearn", "1.3.2", "1.5.2"]),
            lambda: timed([*command, "sql", "select 1"]),
        )
    yield Row("`sigmart diff` of a stored pair", "`sigmart sql 'select 1'`", 2, diff, select)


def tenfold(options: Options) -> Iterator[Row]:
    for work, make in (
        ("Ten libraries in one cache", inputs.cache_of_copies),
        ("Ten libraries in one catalog file", inputs.catalog_of_copies),
    ):
        ten, one = in_turn(options.repeats, _first_run(make(10)), _first_run(make(1)))
        yield Row(work, "one of them", 12, ten, one)


def impact(options: Options) -> Iterator[Row]:
    for project, (library, old, new) in (
        (("sktime", "0.16.1"), ("pandas", "1.5.3", "2.2.3")),
        (("apache-airflow", "2.4.3"), ("sqlalchemy", "1.4.46", "2.0.6")),
    ):
        code, home = inputs.lines_of_code(*project, 100_000), inputs.FOLDER / f"home-{library}"
        command = [SIGMART, "--home", home, "impact", code, "--upgrade", library, old, new]
        timed(command)  # not counted: it loads the releases
        ours, floor = in_turn(
            options.repeats, partial(timed, command), partial(timed, [PYTHON, "-c", _PARSE, code])
        )
        work = f"`impact` on 100,000 lines, {library} {old} to {new}, whole process"
        yield Row(work, "`ast.parse`", 5, ours, floor)


ROWS = {
    row.__name__: row
    for row in (cache, script, binary, wheel, idle, start, append, stored_diff, tenfold, impact)
}
