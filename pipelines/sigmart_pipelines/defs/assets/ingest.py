"""The step that reads inputs and writes the Parquet files of every table."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

import dagster as dg

from sigmart_pipelines.config.release_dates import parse_release_dates
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import step_writer
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_pipelines.load.ingest import ingest
from sigmart_warehouse.core.formats import printable
from sigmart_warehouse.lake.manifest import InputSpec
from sigmart_warehouse.lake.new_releases import new_releases
from sigmart_warehouse.publish.stamp import is_published, pending_diffs


class InputConfig(dg.Config):
    """One input in a run's configuration."""

    location: str
    library: str | None = None
    version: str | None = None
    from_config: bool = False  # listed in sigmart.toml
    released: list[str] = []  # noqa: RUF012 (pydantic copies it)
    all_releases: bool = False


class IngestConfig(dg.Config):
    """Without inputs, a run reads those of the partition, by default all in sigmart.toml."""

    inputs: list[InputConfig] = []  # noqa: RUF012 (pydantic copies it)
    partition: str = partitions.CONFIGURED_INPUTS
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
        InputConfig(**{name: getattr(spec, name) for name in InputConfig.model_fields}).model_dump(
            exclude_defaults=True
        )
        for spec in specs
    ]
    return {names.prefixed("ingest"): {"config": {"inputs": inputs, "is_tick": is_tick}}}


def ingest_assets(names: Names) -> dg.AssetsDefinition:
    """Define the step. It covers all tables, since one reading of an input fills them all."""

    @dg.multi_asset(
        name=names.prefixed("ingest"),
        specs=[tables.lake_spec(names, table, []) for table in tables.INPUT_TABLES],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def ingest_step(
        context: dg.AssetExecutionContext, config: IngestConfig
    ) -> Iterator[dg.MaterializeResult[None]]:
        """Read the inputs, flatten them with polars, check them, and commit them to the lake."""
        writer = step_writer(context, names)
        _load(context, config, writer)
        if config.partition == partitions.CONFIGURED_INPUTS and _is_idle(context, names, writer):
            context.log.info("Nothing has changed, so the later steps are skipped.")
            return
        manifest = writer.lake.manifest()
        counts = {"changed": len(writer.summary.changes), "rejected": len(writer.summary.rejected)}
        for table in tables.INPUT_TABLES:
            if (key := names.lake_table(table.name)) in context.selected_asset_keys:
                yield dg.MaterializeResult(
                    asset_key=key,
                    metadata=counts | tables.lake_metadata(manifest.snapshots, table),
                    data_version=dg.DataVersion(tables.data_version(manifest, table)),
                )

    return ingest_step


def _load(context: dg.AssetExecutionContext, config: IngestConfig, writer: WarehouseWriter) -> None:
    """Load the inputs that the configuration names."""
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
        specs = partitions.inputs_of(writer.home, writer.settings, before, config.partition)
        force = config.partition != partitions.CONFIGURED_INPUTS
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


def _is_idle(context: dg.AssetExecutionContext, names: Names, writer: WarehouseWriter) -> bool:
    """Whether every asset of the run is up to date, since reporting nothing skips them all."""
    manifest, graph = writer.commit_user_files(), context.job_def.asset_layer
    selected = graph.selected_asset_keys
    steps = cast(dict[str, object], context.run.run_config.get("ops", {}))
    has_work = {
        names.asset("release_news"): writer.settings.webhook and new_releases(manifest),
        names.lake_table("call_sites"): steps.get(names.prefixed("call_sites")),
    }
    is_behind = not is_published(writer.home, manifest) or pending_diffs(writer.home)
    if is_behind or any(map(has_work.get, selected)):
        return False
    events = context.instance.get_latest_materialization_events(selected)
    loaded_at = 0.0
    for table in tables.INPUT_TABLES:
        if (key := names.lake_table(table.name)) in selected:
            event = events.get(key)
            if not event or not tables.has_version(event, tables.data_version(manifest, table)):
                return False
            loaded_at = max(loaded_at, event.timestamp)
    for key in selected - context.selected_asset_keys:
        if not (event := events.get(key)) or event.timestamp < loaded_at:
            return False
        # An asset of the team's may also depend on things that sigmart knows nothing of.
        asset = graph.get(key)
        has_only_ours = asset.parent_keys and asset.parent_keys <= selected
        if not key.has_prefix([*names.prefix]) and (asset.is_partitioned or not has_only_ours):
            return False
    return True
