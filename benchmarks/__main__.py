"""Prints the table of docs/internals/performance.md: `python -m benchmarks [ROW...] [--write]`."""

import argparse
import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.inputs import ROOT
from benchmarks.rows import CHECKOUT_ROWS, ROWS, Checkout, Options, Row
from benchmarks.timing import Measure, Timing, median_of

_PAGE = ROOT / "docs/internals/performance.md"
_TABLE = re.compile(r"(?<=<!-- table -->\n).*(?=<!-- end of table -->)", re.DOTALL)
_CORES = 2


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--loaded", type=int, default=10_000, help="releases, for the row append")
    parser.add_argument("--releases", type=int, default=200, help="for the rows many and lake")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="CHECKOUT",
        help=f"another checkout, with its .venv, for the rows {', '.join(CHECKOUT_ROWS)}",
    )
    parser.add_argument("--write", action="store_true", help=f"put the table in {_PAGE.name}")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - ROWS.keys():
        parser.error(f"no such row: {', '.join(unknown)}")
    other = arguments.against and Checkout(arguments.against.absolute())
    if other and not other.sigmart.exists():
        parser.error(f"{other.sigmart} is missing; run `make install` in that checkout")
    if not other and (needy := set(arguments.rows) & set(CHECKOUT_ROWS)):
        parser.error(f"--against is needed for: {', '.join(needy)}")
    names = arguments.rows or [name for name in ROWS if other or name not in CHECKOUT_ROWS]
    options = Options(arguments.repeats, arguments.loaded, arguments.releases, other)
    lines = []
    for line in _table(names, options):
        print(line, flush=True)
        lines.append(f"{line}\n")
    if arguments.write:
        _PAGE.write_text(_TABLE.sub(lambda _: "".join(lines), _PAGE.read_text()))


def _table(names: list[str], options: Options) -> Iterator[str]:
    cores = _keep_to_two_cores()
    yield "| Work | Time (CPU) or size | Against | Its figure | Ratio (range) | Target |"
    yield "|---|---|---|---|---|---|"
    for name in names:
        yield from map(_line, ROWS[name](options))
    yield ""
    machine = f"{platform.system()} {platform.machine()}, {cores} cores"
    yield f"{machine}, Python {platform.python_version()}; medians of {options.repeats} pairs."


def _keep_to_two_cores() -> int | None:
    """The targets are stated for two. Processes started from here inherit the choice."""
    if not hasattr(os, "sched_setaffinity"):
        return os.cpu_count()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:_CORES])
    return len(os.sched_getaffinity(0))


def _line(row: Row) -> str:
    pairs = zip(row.ours, row.theirs, strict=True)
    ratios = [ours.figure(row.measure) / theirs.figure(row.measure) for ours, theirs in pairs]
    ratio = median(ratios)
    extremes = f" ({min(ratios):.2f} to {max(ratios):.2f})" * (len(ratios) > 1)
    spread = f"{ratio:.2f}{extremes} of {row.measure}"
    verdict = f"{row.target:.3g}: {'met' if ratio <= row.target else '**missed**'}"
    ours, theirs = (_cell(timings, row.measure) for timings in (row.ours, row.theirs))
    cells = (row.work, ours, row.against, theirs, spread, verdict)
    return f"| {' | '.join(cells)} |"


def _cell(timings: list[Timing], measure: Measure) -> str:
    timing = median_of(timings)
    if measure in ("memory", "file size"):
        return f"{timing.figure(measure):,.0f} MB"
    return f"{timing.seconds:.2f} s ({timing.cpu_seconds:.2f})"


if __name__ == "__main__":
    main()
