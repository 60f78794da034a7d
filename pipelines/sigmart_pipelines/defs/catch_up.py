"""Tells a Dagster instance what was loaded or removed outside its runs."""

from typing import Any

import dagster as dg

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.assets.ingest import partition_events
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.load.plan.configured_inputs import expand_globs
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES
from sigmart_warehouse.schema.tables import TABLES
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES


def catch_up(instance: dg.DagsterInstance, names: Names, home: Home, settings: Settings) -> None:
    """Bring the instance's partitions and the tables' data versions up to date with the home."""
    manifest = Lake.of(home).manifest()
    _update_partitions(instance, names, home, settings, manifest)
    if is_published(home, manifest):
        _update_tables(instance, names, home, manifest)


def _update_partitions(
    instance: dg.DagsterInstance, names: Names, home: Home, settings: Settings, manifest: Manifest
) -> None:
    name, lookup = partitions.partitions_name(names), partitions.InputSnapshots(manifest)
    inputs = partitions.known_inputs(home, settings, manifest)
    snapshots = {key: lookup.of(spec) for key, spec in inputs.items()}
    configured = lookup.of(*expand_globs(settings.inputs))
    existing = set(instance.get_dynamic_partitions(name))
    for key in existing - inputs.keys() - {partitions.CONFIGURED_INPUTS}:
        instance.delete_dynamic_partition(name, key)
    # An input that is not loaded yet gets its partition from the run that reads it.
    new = {key: found for key, found in snapshots.items() if found and key not in existing}
    if partitions.CONFIGURED_INPUTS not in existing:
        instance.add_dynamic_partitions(name, [partitions.CONFIGURED_INPUTS])
        new |= {partitions.CONFIGURED_INPUTS: configured} if manifest.snapshots else {}
    if new:
        instance.add_dynamic_partitions(name, list(new))
        for table in tables.INPUT_TABLES:
            for event in partition_events(names, table, manifest, new):
                instance.report_runless_asset_event(event)


def _update_tables(
    instance: dg.DagsterInstance, names: Names, home: Home, manifest: Manifest
) -> None:
    for table in (*TABLES, *HISTORY_TABLES):
        try:
            row_count, version = tables.published_state(home, manifest, table)
        except SigmartError:
            return  # another program is writing to the file, so a later call reports the rest
        metadata = {"dagster/row_count": row_count}
        if table in USAGE_TABLES:  # its files have no partitions to report
            _report_if_changed(instance, names.lake_table(table.name), version, metadata)
        _report_if_changed(instance, names.asset(table.name), version, metadata)


def _report_if_changed(
    instance: dg.DagsterInstance, key: dg.AssetKey, version: str, metadata: dict[str, Any]
) -> None:
    tags = tables.version_tags(version)
    event = instance.get_latest_materialization_event(key)
    last = event and event.asset_materialization and event.asset_materialization.tags
    if not (last and tags.items() <= last.items()):
        instance.report_runless_asset_event(
            dg.AssetMaterialization(key, metadata=metadata, tags=tags)
        )
