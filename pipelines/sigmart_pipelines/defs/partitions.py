"""Snapshots as Dagster partitions."""

import hashlib
import re
from collections.abc import Collection, Iterable
from typing import Any

import dagster as dg

from sigmart_warehouse.lake.manifest import USAGE, InputSpec, Manifest, Snapshot

PARTITIONS_NAME = "sigmart_snapshots"
SNAPSHOT_PARTITIONS = dg.DynamicPartitionsDefinition(name=PARTITIONS_NAME)
# Dagster's UI cannot launch a run without a partition, so this one is there from the start.
CONFIGURED_INPUTS = "sigmart.toml"
RECORDS = dg.AssetKey("api_records")
LAKE = dg.AssetKey("parquet_lake")


def partition_key(snapshot: Snapshot) -> str:
    """The same for a snapshot and those that supersede it. Dagster does not validate keys."""
    place = hashlib.sha256(ascii(snapshot.origin).encode()).hexdigest()[:6]
    key = f"{snapshot.project[:80]}-{snapshot.version or f'at-{place}'}-{snapshot.source}"
    return re.sub(r"[^\w.+-]", "_", key)


def inputs_of(manifest: Manifest, keys: Collection[str]) -> list[InputSpec]:
    """The inputs that the partitions were read from."""
    ids = {
        snapshot.snapshot_id for snapshot in manifest.snapshots if partition_key(snapshot) in keys
    }
    # A range or a lock file has no fingerprint; each of its releases has a receipt of its own.
    read = [record for record in manifest.records if record.fingerprint]
    return [
        record.input.as_configured() for record in read if ids.intersection(record.snapshot_ids)
    ]


def materializations(
    instance: dg.DagsterInstance, snapshots: Iterable[Snapshot]
) -> list[dg.AssetMaterialization]:
    """Adds the snapshots' partitions to the instance, and describes each for both assets."""
    by_key = {partition_key(snapshot): snapshot for snapshot in snapshots}
    instance.add_dynamic_partitions(PARTITIONS_NAME, list(by_key))
    events = []
    for key, snapshot in by_key.items():
        read: dict[str, Any] = {
            "origin": snapshot.origin,
            "dagster/row_count": snapshot.rows("callables"),
        }
        rows = {table: file.rows for table, file in snapshot.files.items()}
        written: dict[str, Any] = {
            "folder": snapshot.folder,
            "dagster/row_count": sum(rows.values()),
            **rows,
        }
        events.append(dg.AssetMaterialization(RECORDS, partition=key, metadata=read))
        events.append(dg.AssetMaterialization(LAKE, partition=key, metadata=written))
    return events


def catch_up(instance: dg.DagsterInstance, manifest: Manifest) -> None:
    """Tell an instance of the snapshots that were loaded, or removed, without it."""
    instance.add_dynamic_partitions(PARTITIONS_NAME, [CONFIGURED_INPUTS])
    known = set(instance.get_dynamic_partitions(PARTITIONS_NAME))
    live = {
        partition_key(snapshot): snapshot
        for snapshot in manifest.snapshots
        if snapshot.source != USAGE
    }
    for key in known - live.keys() - {CONFIGURED_INPUTS}:
        instance.delete_dynamic_partition(PARTITIONS_NAME, key)
    unknown = [snapshot for key, snapshot in live.items() if key not in known]
    for event in materializations(instance, unknown):
        instance.report_runless_asset_event(event)
