"""A warehouse of very many releases, made by numbering one real release again and again."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import polars as pl

import sigmart
from benchmarks import inputs
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot


def large_home(parameters: int) -> Path:
    """Only its lake is filled; the first run into it builds the DuckDB file."""

    def make(home: Path) -> None:
        sigmart.run(inputs.wheel("scikit-learn", "1.5.2"), home=home)
        lake = Lake.of(Home.locate(home))
        (real,) = lake.manifest().snapshots
        frames = {table: lake.read_frame(real, table) for table in real.files}
        numbers = zip(count(1), range(real.rows("params"), parameters, real.rows("params")))
        copies = [_numbered(lake, real, frames, number) for number, _ in numbers]
        lake.commit(lambda manifest: replace(manifest, snapshots=[real, *copies]))

    return inputs.kept(f"home-of-{parameters}", make)


def _numbered(lake: Lake, real: Snapshot, frames: dict[str, pl.DataFrame], number: int) -> Snapshot:
    id_, version = f"{number:012x}", f"2.{number}"
    distribution = f"learn-{number}"  # a project of its own, or the first run compares every pair
    changes = {
        "snapshot_id": pl.lit(id_),
        "distribution": pl.lit(distribution),
        "version": pl.lit(version),
        "version_key": pl.lit(version_key(version)),
        "callable_id": pl.col("callable_id").str.replace(real.snapshot_id, id_, literal=True),
    }
    copies = {
        table: frame.with_columns(**{name: changes[name] for name in changes if name in frame})
        for table, frame in frames.items()
    }
    return lake.rewrite(
        replace(real, snapshot_id=id_, version=version, distribution=distribution), copies
    )
