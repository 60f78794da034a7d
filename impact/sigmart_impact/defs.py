"""The Dagster step and job that scan a project's calls and write them to the lake."""

from collections.abc import Iterator

import dagster as dg

from sigmart_impact.storing import store_usage
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.instance import open_instance
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.pipeline import run_job
from sigmart_pipelines.defs.resources import step_writer
from sigmart_pipelines.defs.writer import WarehouseWriter, open_writer
from sigmart_pipelines.load.gc_tuning import gc_paused
from sigmart_pipelines.load.summary import Progress, RunSummary
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import USAGE, Problem
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES


class UsageConfig(dg.Config):
    """Without paths there is nothing to scan, so the step can be launched with all the others."""

    paths: list[str] = []  # noqa: RUF012 (pydantic copies it)
    against_id: str = ""
    keep_strings: bool = False


def usage_definitions(names: Names) -> dg.Definitions:
    """Define the step, and the job that also publishes what it wrote."""

    @dg.multi_asset(
        name=names.prefixed("call_sites"),
        specs=[
            tables.lake_spec(names, table, [names.lake_table("callables")])
            for table in USAGE_TABLES
        ],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def usage_step(
        context: dg.AssetExecutionContext, config: UsageConfig
    ) -> Iterator[dg.MaterializeResult[None]]:
        """Find where a project uses a library, with the arguments of each call."""
        writer = step_writer(context, names)
        if config.paths:
            _scan(writer, config)
        manifest = writer.lake.manifest()
        scans = [snapshot for snapshot in manifest.snapshots if snapshot.source == USAGE]
        for table in USAGE_TABLES:
            if (key := names.lake_table(table.name)) in context.selected_asset_keys:
                yield dg.MaterializeResult(
                    asset_key=key,
                    metadata=tables.lake_metadata(scans, table),
                    data_version=dg.DataVersion(tables.data_version(manifest, table)),
                )

    job = dg.define_asset_job(
        names.prefixed("usage"),
        selection=dg.AssetSelection.assets(usage_step)
        | dg.AssetSelection.assets(names.asset("warehouse")).upstream(depth=1),
        description="Scans a project's calls and publishes the warehouse.",
    )
    return dg.Definitions(assets=[usage_step], jobs=[job])


def run_usage(home: Home, config: UsageConfig, progress: Progress) -> RunSummary:
    """Scan a project's calls and publish them, through the Dagster job."""
    names = Names()
    with (
        gc_paused(),
        open_writer(home, Settings.find(home), progress) as writer,
        open_instance(writer.home) as instance,
    ):
        ops = {names.prefixed("call_sites"): {"config": config.model_dump()}}
        essential = [names.lake_table("call_sites"), *map(names.asset, ["call_sites", "warehouse"])]
        run_job(writer, instance, "usage", ops, essential, usage_definitions(names))
    return writer.summary


def _scan(writer: WarehouseWriter, config: UsageConfig) -> None:
    if writer.progress:
        writer.progress("Scanning", 0, 0)
    admission, skipped = store_usage(
        writer.home, writer.lake, config.paths, config.against_id, config.keep_strings
    )
    writer.summary.admissions.append(admission)
    writer.summary.problems += [
        Problem(file.place, "warning", "not_scanned", file.message) for file in skipped
    ]
