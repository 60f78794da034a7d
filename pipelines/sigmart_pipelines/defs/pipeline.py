"""The one asset graph, and how a command runs a job of it in its own process."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import dagster as dg

from sigmart_pipelines.defs.assets.ingest import NothingLoaded, ingest_assets, ingest_config
from sigmart_pipelines.defs.assets.news import news_asset
from sigmart_pipelines.defs.assets.publish import history_assets, publish_assets
from sigmart_pipelines.defs.instance import COMMAND_TAG, open_instance
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.partitions import partitions_name, request_partition
from sigmart_pipelines.defs.resources import SigmartResource
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_pipelines.load.gc_tuning import promote_to_old_generation
from sigmart_pipelines.notify.summaries import mark_announced
from sigmart_warehouse.lake.manifest import InputSpec


def build_pipeline(
    names: Names, resource: SigmartResource, downstream: Sequence[dg.AssetsDefinition] = ()
) -> dg.Definitions:
    """Define the assets and the refresh job, which also materializes `downstream`."""
    assets = [
        *(define(names) for define in (ingest_assets, publish_assets, history_assets, news_asset)),
        *downstream,
    ]
    refresh_job = dg.define_asset_job(
        names.prefixed("refresh"),
        selection=dg.AssetSelection.assets(*assets),
        description="Reads the inputs and publishes the warehouse.",
        config=dg.PartitionedConfig(
            dg.DynamicPartitionsDefinition(name=partitions_name(names)),
            run_config_for_partition_key_fn=lambda key: {
                "ops": {names.prefixed("ingest"): {"config": {"partition": key}}}
            },
        ),
    )
    return dg.Definitions(assets=assets, jobs=[refresh_job], resources={names.resource: resource})


def refresh(writer: WarehouseWriter, specs: Sequence[InputSpec]) -> None:
    """Run the refresh job for these inputs. The writer has the outcome."""
    names = Names()
    with open_instance(writer.home) as instance:
        writer.pins = {spec.location: spec.pin for spec in specs if spec.pin}
        config = ingest_config(names, specs, is_tick=not specs)
        key = request_partition(instance, names, writer.home, specs)
        tags = {"dagster/partition": key} if key else {}
        essential = [names.lake_table("snapshots"), *map(names.asset, ["snapshots", "warehouse"])]
        if writer.settings.webhook:
            essential.append(names.asset("release_news"))
        run_job(writer, instance, "refresh", config, essential, tags=tags)
        if instance.is_ephemeral and not writer.settings.webhook:
            mark_announced(writer.lake)


def run_job(
    writer: WarehouseWriter,
    instance: dg.DagsterInstance,
    job: str,
    ops_config: Mapping[str, Any],
    essential: Sequence[dg.AssetKey],
    *definitions: dg.Definitions,
    tags: Mapping[str, str] = {},
) -> None:
    """Run a job of the pipeline or of these further definitions. The writer has the outcome.

    Where Dagster keeps no history, only the `essential` assets are selected. Each step fills and
    checks all of its tables anyway, and reporting every one adds a tenth to a small run's time.
    """
    names = Names()
    pipeline = build_pipeline(names, SigmartResource(home=str(writer.home.root)))
    # No step returns a value, and the default IO manager is slow to import.
    in_memory = dg.Definitions(resources={"io_manager": dg.mem_io_manager})
    merged = dg.Definitions.merge(pipeline, in_memory, *definitions)
    definition = merged.resolve_job_def(names.prefixed(job))
    if instance.is_ephemeral:
        definition = definition.get_subset(
            asset_selection=set(essential), asset_check_selection=set()
        )
    config = {"ops": ops_config, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    promote_to_old_generation()  # all so far is imports
    try:
        with suppress(NothingLoaded):  # the summary says why
            definition.execute_in_process(
                config, instance=instance, tags={COMMAND_TAG: job, **tags}
            )
    except dg.DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except dg.DagsterUserCodeExecutionError as error:
        raise error.user_exception from None
