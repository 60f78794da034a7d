"""Tells a Dagster instance what was loaded or removed outside its runs."""

import dagster as dg

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.naming import Names
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES
from sigmart_warehouse.schema.tables import LAKE_TABLES, TABLES


def catch_up(instance: dg.DagsterInstance, names: Names, home: Home, settings: Settings) -> bool:
    """Bring the instance's partitions and data versions up to date. False if that failed."""
    manifest = Lake.of(home).manifest()
    name = partitions.partitions_name(names)
    keys = [partitions.CONFIGURED_INPUTS, *partitions.known_inputs(home, settings, manifest)]
    for key in set(instance.get_dynamic_partitions(name)).difference(keys):
        instance.delete_dynamic_partition(name, key)
    instance.add_dynamic_partitions(name, keys)
    if not is_published(home, manifest):
        return False
    for table in (*TABLES, *HISTORY_TABLES):
        try:
            row_count, version = tables.published_state(home, manifest, table)
        except SigmartError:
            return False  # another program is writing to the file
        files = [names.lake_table(table.name)] if table in LAKE_TABLES else []
        for asset in [*files, names.asset(table.name)]:
            if not tables.has_version(instance.get_latest_materialization_event(asset), version):
                metadata, tags = {"dagster/row_count": row_count}, tables.version_tags(version)
                event = dg.AssetMaterialization(asset, metadata=metadata, tags=tags)
                instance.report_runless_asset_event(event)
    return True
