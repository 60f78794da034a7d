"""Completes a snapshot's tables and writes them to the lake."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime

import polars as pl

from sigmart_pipelines.transform.api import api_rows, select_signatures
from sigmart_pipelines.transform.deprecations import deprecation_rows
from sigmart_pipelines.transform.frames import READ_TABLES, SIGNATURE_KEY, Frames, content_digest
from sigmart_pipelines.transform.public_names import public_names
from sigmart_pipelines.transform.scopes import Scopes
from sigmart_pipelines.transform.type_aliases import resolve_annotations
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.identity import distinct_project
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.schema.tables import TABLES

_Tables = dict[str, pl.DataFrame | pl.LazyFrame]


@dataclass(frozen=True)
class SnapshotInfo:
    """A snapshot's row in the `snapshots` table, without its id and load time."""

    library: str
    source: str
    version: str | None
    origin: str
    distribution: str | None
    is_complete: bool
    knows_defaults: bool
    python_version: str | None = None
    released_at: str | None = None
    previous_version: str | None = None


def read_snapshot(lake: Lake, snapshot: Snapshot) -> Frames:
    """Read a stored snapshot's reader tables back from the lake."""
    return {table.name: lake.read_table(snapshot, table.name) for table in READ_TABLES}


def write_snapshot(lake: Lake, info: SnapshotInfo, frames: Frames) -> Snapshot:
    """Derive `names` and `api`, and write all the tables. The caller commits the snapshot."""
    _check_unique_keys(info, frames)
    shown = select_signatures(frames)
    catch_alls = set(shown.filter("is_catch_all")["full_name"])
    scopes = Scopes(frames)
    names = public_names(scopes, catch_alls, has_tests=info.source != "source")
    frames = frames | {"names": names}
    digest = content_digest(info.library, info.source, frames)
    release = version_key(info.version) if info.version else None
    project = distinct_project(info.library, info.distribution)
    identity = f"{digest} {release} {project or ''}".rstrip()
    snapshot_id = hashlib.sha256(identity.encode()).hexdigest()[:12]
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)

    facts = vars(info) | {"snapshot_id": snapshot_id, "loaded_at": now, "version_key": release}
    facts["released_at"] = info.released_at and datetime.fromisoformat(info.released_at)
    number = pl.int_range(pl.len())
    ids = frames["callables"].select(
        *SIGNATURE_KEY, callable_id=pl.format("{}:{}", pl.lit(snapshot_id), number)
    )
    frames["deprecations"] = deprecation_rows(frames, names, is_dump=not info.python_version)
    api = api_rows(frames, names, _with_ids(shown, ids), resolve_annotations(frames, scopes))
    for name in ("callables", "params", "defaults", "keywords"):
        frames[name] = _with_ids(frames[name], ids)
    all_frames: _Tables = {"api": api, "snapshots": pl.DataFrame({"row": [0]}), **frames}
    folder, files = lake.write_frames(snapshot_id, _conform_to_schema(all_frames, facts))
    return Snapshot(
        snapshot_id=snapshot_id,
        library=info.library,
        source=info.source,
        version=info.version,
        origin=info.origin,
        distribution=info.distribution,
        loaded_at=now.isoformat(),
        digest=digest,
        folder=folder,
        files=files,
        released_at=info.released_at,
    )


def _with_ids(frame: pl.DataFrame, ids: pl.DataFrame) -> pl.DataFrame:
    return frame.join(ids, on=SIGNATURE_KEY, how="left", maintain_order="left")


def _conform_to_schema(frames: _Tables, facts: dict[str, object]) -> _Tables:
    """Select exactly the declared columns, filling missing ones from `facts`."""
    declared = {}
    for table in TABLES:
        if (frame := frames.get(table.name)) is None:
            continue
        present = frame.collect_schema()
        missing = {
            name: pl.lit(facts[name], type)
            for name, type in table.polars_schema().items()
            if name not in present
        }
        declared[table.name] = frame.with_columns(**missing).select(table.column_names)
    return declared


def _check_unique_keys(info: SnapshotInfo, frames: Frames) -> None:
    """Reject duplicate keys now, since at publishing they would block every other snapshot."""
    for table, key in READ_TABLES.items():
        if table.key and (keys := frames[table.name].select(key)).n_unique() < keys.height:
            example = keys.filter(keys.is_duplicated()).row(0)
            raise InputError(
                info.origin,
                f"the input defines {' '.join(map(str, example))} twice",
                "Regenerate the input. If that does not help, report it as a bug in sigmart.",
            )
