"""The step that scans a project's calls and writes them to the lake."""

from collections.abc import Iterator

import dagster as dg

from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_warehouse.lake.manifest import USAGE, Problem
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES


class UsageConfig(dg.Config):
    """Without paths there is nothing to scan, so the step can be launched with all the others."""

    paths: list[str] = []  # noqa: RUF012 (pydantic copies it)
    against_id: str = ""
    keep_strings: bool = False


def usage_assets(names: Names) -> dg.AssetsDefinition:
    """Define the step."""
    specs = [
        tables.lake_spec(names, table, [names.lake_table("api")])
        for table in tables.with_assets(names, USAGE_TABLES)
    ]
    scan = dg.AssetSpec(
        "call_sites",
        deps=["parquet_lake"],
        description="The scan of a project's uses of a library, for all the usage tables.",
        group_name="usage",
        kinds={"polars", "parquet"},
    )

    @dg.multi_asset(
        name=names.op("call_sites"),
        specs=[*specs, scan] if names.standalone else specs,
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def usage_step(
        context: dg.AssetExecutionContext, config: UsageConfig
    ) -> Iterator[dg.MaterializeResult[None]]:
        """Find where a project uses a library, with the arguments of each call."""
        writer: WarehouseWriter = getattr(context.resources, names.resource).writer
        scanned = _scan(writer, config) if config.paths else {}
        manifest = writer.lake.manifest()
        scans = [snapshot for snapshot in manifest.snapshots if snapshot.source == USAGE]
        for table in USAGE_TABLES:
            if (key := names.lake_table(table.name)) in context.selected_asset_keys:
                yield dg.MaterializeResult(
                    asset_key=key,
                    metadata=tables.lake_metadata(scans, table),
                    data_version=dg.DataVersion(tables.data_version(manifest, table)),
                )
        if scan.key in context.selected_asset_keys:
            yield dg.MaterializeResult(asset_key=scan.key, metadata=scanned)

    return usage_step


def _scan(writer: WarehouseWriter, config: UsageConfig) -> dict[str, str | int]:
    from sigmart_impact.storing import store_usage

    if writer.progress:
        writer.progress("Scanning", 0, 0)
    admission, skipped = store_usage(
        writer.home, writer.lake, config.paths, config.against_id, config.keep_strings
    )
    writer.summary.admissions.append(admission)
    writer.summary.problems += [
        Problem(file.place, "warning", "not_scanned", file.message) for file in skipped
    ]
    snapshot = admission.snapshot
    return {"project": snapshot.origin, "dagster/row_count": snapshot.rows("call_sites")}
