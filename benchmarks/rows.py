"""The rows of the table. Each measures a piece of work and its baseline in turn."""

import json
import os
import subprocess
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
from benchmarks.large_home import repeat_releases
from benchmarks.pages import first_visits, page_urls
from benchmarks.timing import Measure, Timing, in_turn, median_of, timed
from sigmart_warehouse.core.home import Home

PYTHON = sys.executable
SIGMART = Path(PYTHON).with_name("sigmart")
_DUMPS = Path(
    os.environ.get("SIGMART_DUMPS", inputs.ROOT.parent / "shared/corpus/torch-dumps/titled")
)
_LARGE_PROJECTS = ("django", "fastapi", "networkx", "pandas", "pydantic", "pytest", "sqlalchemy")
_PARSE = """import ast, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.py"): ast.parse(path.read_bytes())"""


@dataclass(frozen=True)
class Checkout:
    """Another version of sigmart, to compare with."""

    folder: Path

    @property
    def sigmart(self) -> Path:
        return self.folder / ".venv" / "bin" / "sigmart"

    @property
    def label(self) -> str:
        command = ["git", "-C", str(self.folder), "rev-parse", "--short", "HEAD"]
        commit = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        return f"sigmart at {commit.strip() or self.folder.name}"


@dataclass(frozen=True)
class Options:
    repeats: int
    loaded: int  # releases in the large warehouse
    releases: int  # in the row `many`
    other: Checkout | None


class Row(NamedTuple):
    work: str
    against: str
    target: float  # the highest ratio of the two figures
    ours: list[Timing]
    theirs: list[Timing]  # each is paired with the one at the same place in `ours`
    measure: Measure = "wall time"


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


def _run(location: Path, home: Path, sigmart: Path = SIGMART) -> Timing:
    return timed([sigmart, "--home", home, "run", location])


def _first_run(location: Path, sigmart: Path = SIGMART) -> Callable[[], Timing]:
    def measure() -> Timing:
        with _scratch() as home:
            return _run(location, home, sigmart)._replace(file_mb=_file_mb(home))

    return measure


def script(options: Options) -> Iterator[Row]:
    rival = _in_scratch(PYTHON, "-m", "benchmarks.pandas_script", inputs.json_cache())
    ours, theirs = in_turn(options.repeats, _first_run(inputs.json_cache()), rival)
    yield Row("JSON cache, whole process", "`json` and pandas script", 1.5, ours, theirs)


def dumps(options: Options) -> Iterator[Row]:
    if not _DUMPS.is_dir():
        print(f"Skipping the row dumps: {_DUMPS} is missing", file=sys.stderr)
        return
    imports = "import dagster, duckdb, polars"
    ours, floor = in_turn(
        options.repeats, _first_run(_DUMPS), partial(timed, [PYTHON, "-c", imports])
    )
    yield Row("Five dumps of torch, new home", f"`{imports}`", 1.7, ours, floor)


def binary(options: Options) -> Iterator[Row]:
    runs = map(_first_run, (inputs.binary_cache(), inputs.json_cache()))
    yield Row("Binary cache, whole process", "JSON cache", 2.5, *in_turn(options.repeats, *runs))


def wheel(options: Options) -> Iterator[Row]:
    installed = inputs.site_packages(inputs.environment())
    ours, theirs = in_turn(
        options.repeats,
        _first_run(inputs.wheel("torch", "2.6.0")),
        partial(_griffe_dump, "torch", installed),
    )
    row = Row("torch 2.6.0 wheel, whole process", "`griffe dump`", 1 / 3.5, ours, theirs)
    yield row
    yield row._replace(target=1, measure="memory")


def _griffe_dump(library: str, folder: Path) -> Timing:
    griffe = [PYTHON, "-m", "griffe", "dump", "--no-inspection"]
    return timed([*griffe, library, "-s", folder, "-o", os.devnull])


def idle(options: Options) -> Iterator[Row]:
    with _scratch() as home:
        first = _run(inputs.json_cache(), home)
        (again,) = in_turn(options.repeats, lambda: _run(inputs.json_cache(), home))
    yield Row("JSON cache again, unchanged", "the first run", 0.1, again, [first] * len(again))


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
    def make(home: Path) -> None:
        _run(inputs.many_wheels(100, without=_LARGE_PROJECTS), home)
        repeat_releases(home, options.loaded // 100 - 1)

    def add_release(home: Path) -> Timing:
        timing = _run(inputs.wheel("tqdm", "4.67.1"), home)
        timed([SIGMART, "--home", home, "remove", "tqdm"])
        return timing

    def into_empty() -> Timing:
        with _scratch() as home:
            return _run(inputs.wheel("tqdm", "4.67.1"), home)

    large = inputs.kept(f"home-{options.loaded}", make)
    add_release(large)  # not counted: it builds the DuckDB file, or brings it up to date
    ours, empty = in_turn(options.repeats, partial(add_release, large), into_empty)
    work = f"One release added to {options.loaded:,} ({_file_mb(large):,.0f} MB)"
    yield Row(work, "empty home", 2, ours, empty)


def _file_mb(home: Path) -> float:
    return (home / "warehouse.duckdb").stat().st_size / 1e6


def _add_small_snapshot(home: Path) -> Timing:
    with _scratch() as folder:
        return _run(_small_catalog(folder), home)


def _small_catalog(folder: Path) -> Path:
    library = f"kit_{uuid.uuid4().hex[:8]}"
    records = [{"full_name": f"{library}.f{n}", "params": {"x": str(n)}} for n in range(100)]
    (folder / "small.json").write_text(json.dumps(records))
    return folder / "small.json"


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


def git_diff(options: Options) -> Iterator[Row]:
    library, old, new = "rich", "13.0.0", "13.9.4"
    repository = inputs.git_repository(library, old, new)

    def diff() -> Timing:
        with _scratch() as home:
            command = [SIGMART, "--home", home, "diff", library, f"git:{old}", f"git:{new}"]
            return timed(command, repository)

    griffe = [PYTHON, "-m", "griffe", "check", "--no-inspection", library, "-a", old, "-b", new]
    check = partial(timed, griffe, repository, statuses=(0, 1))  # 1: it found breaking changes
    work = f"`diff` of two git refs of {library}, new home"
    yield Row(work, "`griffe check`", 1.5, *in_turn(options.repeats, diff, check))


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


def new_pair(options: Options) -> Iterator[Row]:
    code = inputs.ROOT / "benchmarks/impact/second/pandas_1.3.5_2.1.4"
    versions = ("1.5.3", "2.2.3")
    folders = [inputs.unpacked("pandas", version) for version in versions]

    def check_upgrade() -> Timing:
        with _scratch() as home:
            command = [SIGMART, "--home", home, "impact", code, "--upgrade", "pandas", *versions]
            return timed(command)

    def dump_both() -> Timing:
        seconds, cpu_seconds, peaks = zip(
            *(_griffe_dump("pandas", folder) for folder in folders), strict=True
        )
        return Timing(sum(seconds), sum(cpu_seconds), max(peaks))

    check_upgrade()  # not counted: it fills the download cache
    work = f"`impact` on one file, pandas {' to '.join(versions)}, neither loaded"
    yield Row(
        work, "two `griffe dump` runs", 0.33, *in_turn(options.repeats, check_upgrade, dump_both)
    )


def catalog_memory(options: Options) -> Iterator[Row]:
    assert options.other
    catalog = inputs.large_catalog(500_000)
    runs = [_first_run(catalog, program) for program in (SIGMART, options.other.sigmart)]
    ours, theirs = in_turn(options.repeats, *runs)
    yield Row("Catalog of 500,000 entries", options.other.label, 1 / 3, ours, theirs, "memory")


def many(options: Options) -> Iterator[Row]:
    assert options.other
    wheels = inputs.many_wheels(options.releases)
    runs = [_first_run(wheels, program) for program in (SIGMART, options.other.sigmart)]
    work = f"{len(list(wheels.iterdir()))} releases in one run"
    ours, theirs = in_turn(1, *runs)  # a pair takes ten minutes
    row = Row(work, options.other.label, 0.5, ours, theirs, "CPU time")
    yield row
    yield row._replace(target=1200 / theirs[0].peak_mb, measure="memory")
    yield row._replace(target=0.25, measure="file size")


def lake(options: Options) -> Iterator[Row]:
    wheels = inputs.many_wheels(options.releases)
    with _scratch() as home:
        read = _run(wheels, home)
        (copied,) = in_turn(min(options.repeats, 3), _first_run(home / "lake"))
    work = f"{len(list(wheels.iterdir()))} releases from a lake"
    yield Row(work, "reading their wheels", 0.2, copied, [read] * len(copied), "CPU time")


def tiny(options: Options) -> Iterator[Row]:
    assert options.other
    # The other checkout gets a tenth of the wheels, since it may need very long for all.
    runs = (
        _first_run(inputs.tiny_wheels(100)),
        _first_run(inputs.tiny_wheels(10), options.other.sigmart),
    )
    ours, theirs = in_turn(1, *runs)
    against = f"100 of them, {options.other.label}"
    yield Row("1,000 tiny wheels", against, 10 / 4, ours, theirs, "CPU time")


@contextmanager
def _loaded_homes(other: Checkout) -> Iterator[dict[Path, Path]]:
    """Map this sigmart and the other to a home of its own, with the same inputs."""
    wheels = [inputs.wheel("pandas", version) for version in ("1.5.3", "2.1.4", "2.2.3")]
    with _scratch() as folder:
        homes = {SIGMART: folder / "ours", other.sigmart: folder / "theirs"}
        for program, home in homes.items():
            timed([program, "--home", home, "run", "--sample", *wheels, *_DUMPS.glob("*")])
        yield homes


def pages(options: Options) -> Iterator[Row]:
    assert options.other
    with _loaded_homes(options.other) as homes:
        urls = page_urls(Home(homes[SIGMART]))
        visits = [partial(first_visits, program, home, urls) for program, home in homes.items()]
        rounds = [[visit() for visit in visits] for _ in range(options.repeats)]
    rows = []
    for url in rounds[0][1]:  # the pages that the other checkout has too
        ours, theirs = ([times[side][url] for times in rounds] for side in (0, 1))
        rows.append(Row(f"First visit to `{url}`", options.other.label, 0.5, ours, theirs))
    rows.sort(key=lambda row: median_of(row.ours).seconds / median_of(row.theirs).seconds)
    medians = [median_of(row.ours) for row in rows], [median_of(row.theirs) for row in rows]
    yield Row(f"First visit, the median of {len(rows)} pages", options.other.label, 0.5, *medians)
    yield rows[-1]._replace(work=f"{rows[-1].work}, the worst of them")


def queries(options: Options) -> Iterator[Row]:
    assert options.other
    label = options.other.label
    with _loaded_homes(options.other) as homes:
        diffs = [
            partial(timed, [program, "--home", home, "diff", "pandas", "1.5.3", "2.2.3"])
            for program, home in homes.items()
        ]
        row = Row(
            "A new diff of two pandas releases", label, 0.2, *in_turn(options.repeats, *diffs)
        )
        yield row._replace(measure="CPU time")
        yield row._replace(target=400 / row.theirs[0].peak_mb, measure="memory")
        ours, theirs = (_time_queries(program, home) for program, home in homes.items())
    names = sorted(ours.keys() & theirs.keys(), key=lambda name: ours[name][0] / theirs[name][0])
    pairs = [ours[name] for name in names], [theirs[name] for name in names]
    yield Row(f"The median of {len(names)} analyses and recipes", label, 1, *pairs)
    yield Row(f"The worst of them: {names[-1]}", label, 1.5, pairs[0][-1:], pairs[1][-1:])


def _time_queries(sigmart: Path, home: Path) -> dict[str, Timing]:
    command = [sigmart.with_name("python"), inputs.ROOT / "benchmarks/queries.py", home]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return {name: Timing(*times, 0) for name, times in json.loads(printed).items()}


ROWS = {
    row.__name__: row
    for row in (
        *(script, dumps, binary, wheel, idle, start, append, stored_diff, git_diff),
        *(impact, new_pair, catalog_memory, many, lake, tiny, queries, pages),
    )
}
CHECKOUT_ROWS = ("catalog_memory", "many", "tiny", "queries", "pages")  # need `Options.other`
