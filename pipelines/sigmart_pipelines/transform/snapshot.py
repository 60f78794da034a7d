"""Completes a snapshot's tables and writes them to the lake."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime

import polars as pl

from sigmart_pipelines.transform.deprecations import deprecation_rows, with_class_name
from sigmart_pipelines.transform.frames import READ_TABLES, SIGNATURE_KEY, Frames, content_digest
from sigmart_pipelines.transform.public_names import find_catch_alls, public_names
from sigmart_pipelines.transform.scopes import Scopes
from sigmart_pipelines.transform.type_aliases import resolve_annotations
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.identity import distinct_project
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.schema.tables import LAKE_TABLES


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
    """Derive the public names, and write all the tables. The caller commits the snapshot."""
    _check_unique_keys(info, frames)
    scopes = Scopes(frames)
    names = public_names(scopes, find_catch_alls(frames), has_tests=info.source != "source")
    frames = frames | {"names": names, "cross_refs": _with_definitions(frames, scopes)}
    if info.python_version:
        owner = pl.col("full_name").str.extract(r"(\w+)\.\w+$")
        for name in ("callables", "params", "keywords", "classes"):
            own_class = pl.col("full_name") if name == "classes" else owner
            frames[name] = frames[name].with_columns(with_class_name("deprecated", own_class))
    annotations = resolve_annotations(frames, scopes)
    del scopes  # for a large library, it takes as much memory as the frames
    digest = content_digest(info.library, info.source, frames)
    release = version_key(info.version) if info.version else None
    project = distinct_project(info.library, info.distribution)
    identity = f"{digest} {release} {project or ''}".rstrip()
    snapshot_id = hashlib.sha256(identity.encode()).hexdigest()[:12]
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)

    facts = vars(info) | {"snapshot_id": snapshot_id, "loaded_at": now, "version_key": release}
    facts["knows_warnings"] = info.python_version is not None
    facts["released_at"] = info.released_at and datetime.fromisoformat(info.released_at)
    number = pl.int_range(pl.len())
    ids = frames["callables"].select(
        *SIGNATURE_KEY, callable_id=pl.format("{}:{}", pl.lit(snapshot_id), number)
    )
    frames["deprecations"] = deprecation_rows(frames, names, is_dump=not info.python_version)
    notices = frames["deprecations"].filter(pl.col("param").is_null())
    messages = notices.select("public_name", deprecated="message")
    frames["names"] = _joined(names, messages, ["public_name"])
    frames["params"] = _joined(frames["params"], annotations, ["module", "annotation"])
    for name in ("callables", "params", "defaults", "keywords"):
        frames[name] = _joined(frames[name], ids, SIGNATURE_KEY)
    frames["snapshots"] = pl.DataFrame({"row": [0]})
    folder, files = lake.write_frames(snapshot_id, _conform_to_schema(frames, facts))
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


def _joined(frame: pl.DataFrame, columns: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """Add the columns, whose key is unique. Joining the whole frame would copy it."""
    found = frame.lazy().select(key).join(columns.lazy(), key, how="left", maintain_order="left")
    return frame.hstack(found.drop(key).collect(engine="streaming"))  # in half the memory


def _with_definitions(frames: Frames, scopes: Scopes) -> pl.DataFrame:
    """Add to `cross_refs` what each target finally resolves to."""
    targets = frames["cross_refs"]["target"].unique().sort()
    rows = [(target, *scopes.resolve(target)[:2]) for target in targets]
    schema = dict.fromkeys(("target", "definition_kind", "definition"), pl.String())
    return _joined(frames["cross_refs"], pl.DataFrame(rows, schema, orient="row"), ["target"])


def _conform_to_schema(frames: Frames, facts: dict[str, object]) -> Frames:
    """Select exactly the declared columns, filling missing ones from `facts`."""
    declared = {}
    for table in LAKE_TABLES:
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
