"""The step that reads inputs and writes the Parquet files of every table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from sigmart_pipelines.config.release_dates import parse_release_dates
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import step_writer
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_pipelines.load.ingest import ingest
from sigmart_pipelines.load.plan.configured_inputs import configured_inputs, expand_globs
from sigmart_warehouse.core.formats import printable
from sigmart_warehouse.lake.manifest import InputSpec, Manifest, Snapshot
from sigmart_warehouse.schema.declarations import Table


class InputConfig(dg.Config):
    """One input in a run's configuration."""

    location: str
    library: str | None = None
    version: str | None = None
    from_config: bool = False  # listed in sigmart.toml
    released: list[str] = []  # noqa: RUF012 (pydantic copies it)
    all_releases: bool = False


class IngestConfig(dg.Config):
    """Without inputs, a run reads those of its partitions, or else those in sigmart.toml."""

    inputs: list[InputConfig] = []  # noqa: RUF012 (pydantic copies it)
    # A tick reads just its inputs, if any, and is silent on problems that were reported before.
    is_tick: bool = False


class NothingLoaded(dg.Failure):
    """Fails a run in which every input was rejected."""

    def __init__(self) -> None:
        super().__init__("Every input was rejected, so the warehouse is left as it was.")


def ingest_config(
    names: Names, specs: Iterable[InputSpec], *, is_tick: bool = False
) -> dict[str, Any]:
    """Build the `ops` part of the configuration of a run that reads these inputs."""
    inputs = [
        InputConfig(
            location=spec.location,
            library=spec.library,
            version=spec.version,
            from_config=spec.from_config,
            released=list(spec.released),
            all_releases=spec.all_releases,
        ).model_dump(exclude_defaults=True)
        for spec in specs
    ]
    return {names.prefixed("ingest"): {"config": {"inputs": inputs, "is_tick": is_tick}}}


def ingest_assets(names: Names) -> dg.AssetsDefinition:
    """Define the step. It covers all tables, since one reading of an input fills them all."""
    specs = [tables.lake_spec(names, table, []) for table in tables.INPUT_TABLES]
    outputs = {"__".join(spec.key.path): spec for spec in specs}

    @dg.op(
        name=names.prefixed("ingest"),
        out={name: dg.Out(dg.Nothing, is_required=False) for name in outputs},
        required_resource_keys={names.resource},
    )
    def ingest_step(
        context: dg.AssetExecutionContext, config: IngestConfig
    ) -> Iterator[dg.MaterializeResult[None]]:
        """Read the inputs, flatten them with polars, check them, and commit them to the lake."""
        writer = step_writer(context, names)
        has_keys = context.has_partition_key or context.has_partition_key_range
        keys = list(context.partition_keys) if has_keys else []
        inputs = _load(context, config, writer, keys)
        yield from _report(context, names, writer, inputs, keys)

    # Not `multi_asset`: with `can_subset`, it makes an input of each dependency between its own
    # assets, and Dagster then fails any run that was launched without a partition.
    assets = dg.AssetsDefinition.from_op(
        ingest_step,
        keys_by_output_name={name: spec.key for name, spec in outputs.items()},
        internal_asset_deps={
            name: {dep.asset_key for dep in spec.deps} for name, spec in outputs.items()
        },
        partitions_def=dg.DynamicPartitionsDefinition(name=partitions.partitions_name(names)),
        backfill_policy=dg.BackfillPolicy.single_run(),
        can_subset=True,
    )
    declared = {spec.key: spec for spec in outputs.values()}
    return assets.map_asset_specs(
        lambda spec: declared[spec.key].replace_attributes(partitions_def=spec.partitions_def)
    )


def partition_events(
    names: Names,
    table: Table,
    manifest: Manifest,
    snapshots_by_key: Mapping[str, Sequence[Snapshot]],
) -> Iterator[dg.AssetMaterialization]:
    """Describe a table's loaded partitions that no run has as its own."""
    tags = tables.version_tags(tables.data_version(manifest, table))
    for key, snapshots in snapshots_by_key.items():
        metadata = tables.lake_metadata(snapshots, table)
        yield dg.AssetMaterialization(
            names.lake_table(table.name), partition=key, metadata=metadata, tags=tags
        )


def _load(
    context: dg.AssetExecutionContext,
    config: IngestConfig,
    writer: WarehouseWriter,
    keys: list[str],
) -> list[InputSpec]:
    """Load the inputs that the configuration or the partitions name, and return them."""
    before, force = writer.lake.manifest(), False
    specs = [
        InputSpec(
            item.location,
            item.library,
            item.version,
            item.from_config,
            writer.pins.get(item.location),
            parse_release_dates(item.released),
            item.all_releases,
        )
        for item in config.inputs
    ]
    if not specs and not config.is_tick:
        if keys:
            specs = partitions.inputs_of(writer.home, writer.settings, before, keys)
            force = keys != [partitions.CONFIGURED_INPUTS]
        else:
            specs = configured_inputs(writer.settings, before)
    progress = writer.progress or (
        lambda activity, done, total: context.log.info(printable(activity))
    )
    writer.summary = summary = ingest(writer.lake, specs, writer.settings, progress, force=force)
    reported = set(before.problems if config.is_tick else ())
    for problem in summary.problems:
        if problem not in reported:
            log = context.log.error if problem.severity == "error" else context.log.warning
            log(f"{problem.origin}: {problem.message}")
    if summary.rejected and not summary.admissions and not config.is_tick:
        raise NothingLoaded
    return specs


def _report(
    context: dg.AssetExecutionContext,
    names: Names,
    writer: WarehouseWriter,
    inputs: list[InputSpec],
    keys: list[str],
) -> Iterator[dg.MaterializeResult[None]]:
    manifest = writer.lake.manifest()
    loaded = _loaded_partitions(writer, manifest, inputs)
    context.instance.add_dynamic_partitions(partitions.partitions_name(names), list(loaded))
    counts = {"changed": len(writer.summary.changes), "rejected": len(writer.summary.rejected)}
    for table in tables.INPUT_TABLES:
        # Dagster records only the selected assets and the run's partitions, but all were written.
        if (asset := names.lake_table(table.name)) not in context.selected_asset_keys:
            if not context.instance.is_ephemeral:
                for event in partition_events(names, table, manifest, loaded):
                    context.log_event(event)
            continue
        others = {key: snapshots for key, snapshots in loaded.items() if key not in keys}
        for event in partition_events(names, table, manifest, others):
            context.log_event(event)
        for key in keys:
            metadata = tables.lake_metadata(loaded.get(key, []), table)
            context.add_asset_metadata(metadata, asset_key=asset, partition_key=key)
        yield dg.MaterializeResult(
            asset_key=asset,
            metadata=counts if keys else counts | tables.lake_metadata(manifest.snapshots, table),
            data_version=dg.DataVersion(tables.data_version(manifest, table)),
        )


def _loaded_partitions(
    writer: WarehouseWriter, manifest: Manifest, inputs: list[InputSpec]
) -> dict[str, list[Snapshot]]:
    """Map the key of each of these inputs that is loaded to its snapshots."""
    lookup = partitions.InputSnapshots(manifest)
    loaded = {
        partitions.partition_key(writer.home, spec): snapshots
        for spec in inputs
        if (snapshots := lookup.of(spec))
    }
    configured = lookup.of(*expand_globs(writer.settings.inputs))
    return loaded | {partitions.CONFIGURED_INPUTS: configured}
