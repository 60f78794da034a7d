"""Times the call scanner against `ast.parse` on the same files, in CPU seconds.

    python benchmarks/impact/speed.py PROJECT LIBRARY VERSION HOME

The scan includes finding, reading and parsing the files and making the tables of sites.
"""

import ast
import gc
import sys
import time
import warnings
from contextlib import suppress

from sigmart_impact.model.library import Library
from sigmart_impact.project.documents import Project
from sigmart_impact.project.files import find_files
from sigmart_impact.scanner.scan import scan
from sigmart_impact.tables import call_frames
from sigmart_pipelines.releases import obtain
from sigmart_warehouse.core.home import Home


def least_seconds(work, rounds=3):
    times = []
    for _ in range(rounds):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def parse_all(sources):
    """The fastest way: no tree is kept, and nothing is read from disk."""
    for source in sources:
        with suppress(SyntaxError):
            ast.parse(source)


def main(project, library, version, home):
    warnings.simplefilter("ignore")
    home = Home.locate(home)
    ids = [obtain(home, library, version, "source").snapshot_id]
    sources = [path.read_bytes() for path in find_files([project]) if path.suffix == ".py"]
    parsing = least_seconds(lambda: parse_all(sources))
    indexing = least_seconds(lambda: Library.read(home, ids))
    indexed = Library.read(home, ids)
    scanning = least_seconds(
        lambda: call_frames(scan(Project(find_files([project])), indexed), indexed, True)
    )
    lines = sum(source.count(b"\n") for source in sources)
    print(f"{len(sources):,} files, {lines:,} lines")
    print(f"ast.parse {parsing:.2f} s; scan {scanning:.2f} s, {scanning / parsing:.1f} times that")
    print(f"indexing the library, once: {indexing:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
