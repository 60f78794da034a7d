"""Large warehouses, made by repeating real releases under other names and versions."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot


def repeat_releases(home: Path, copies: int) -> None:
    """Add so many copies of each snapshot to the lake. The next run loads and compares them."""
    lake = Lake.of(Home.locate(home))
    real, added = lake.manifest().snapshots, []
    for snapshot in real:
        frames = {table: lake.read_frame(snapshot, table) for table in snapshot.files}
        added += [_copy(lake, snapshot, frames, number) for number in range(1, copies + 1)]
    lake.commit(lambda manifest: replace(manifest, snapshots=[*real, *added]))


def _copy(lake: Lake, real: Snapshot, frames: dict[str, pl.DataFrame], number: int) -> Snapshot:
    version = real.version and f"{number}!{real.version}"
    facts = {
        "snapshot_id": f"{number:04x}{real.snapshot_id[4:]}",
        "library": f"{real.library}_{number}",
        "distribution": real.distribution and f"{real.distribution}-{number}",
        "version": version,
    }
    values = facts | {"version_key": version and version_key(version)}
    columns = {name: pl.lit(value, pl.String) for name, value in values.items()}
    ids = pl.col("callable_id").str.replace(real.snapshot_id, facts["snapshot_id"], literal=True)
    columns["callable_id"] = ids
    copies = {
        table: frame.with_columns(**{name: columns[name] for name in columns if name in frame})
        for table, frame in frames.items()
    }
    return lake.rewrite(replace(real, **facts), copies)
