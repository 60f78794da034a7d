"""Inputs to records, records to Parquet, Parquet to a staged DuckDB file, and the swap."""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.usage import call_sites
from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_pipelines.load.ingest import ingest
from sigmart_pipelines.load.plan.configured_inputs import configured_inputs
from sigmart_pipelines.notify.summaries import announce
from sigmart_warehouse.lake.manifest import InputSpec, Manifest
from sigmart_warehouse.publish.checks import CHECKS
from sigmart_warehouse.publish.staging import StagedWarehouse
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.schema.tables import TABLES

GROUP = "sigmart"


class InputConfig(dg.Config):
    """One input in a run's configuration."""

    location: str
    library: str | None = None
    version: str | None = None
    is_standing: bool = False  # listed in sigmart.toml; stored run configurations use this name


class IngestConfig(dg.Config):
    """Without inputs, a run reads those of its partitions, else those in sigmart.toml."""

    inputs: list[InputConfig] = []  # noqa: RUF012 (pydantic copies it)
    # A tick reads just its inputs, if any, and is silent on problems that were reported before.
    is_tick: bool = False


def ingest_config(specs: Iterable[InputSpec], *, is_tick: bool = False) -> dict[str, Any]:
    """The `ops` part of the configuration of a run that reads `specs`."""
    inputs = [
        InputConfig(
            location=spec.location,
            library=spec.library,
            version=spec.version,
            is_standing=spec.from_config,
        ).model_dump(exclude_defaults=True)
        for spec in specs
    ]
    return {"ingest": {"config": {"inputs": inputs, "is_tick": is_tick}}}


@dg.multi_asset(
    name="ingest",
    specs=[
        dg.AssetSpec(
            partitions.RECORDS,
            description="Modules, classes, signatures and cross-refs, extracted from the inputs.",
            kinds={"python"},
        ),
        dg.AssetSpec(
            partitions.LAKE,
            deps=[partitions.RECORDS],
            description="The records flattened to one Parquet file per table and snapshot.",
            kinds={"polars", "parquet"},
        ),
    ],
    group_name=GROUP,
    partitions_def=partitions.SNAPSHOT_PARTITIONS,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def snapshots(
    context: dg.AssetExecutionContext,
    config: IngestConfig,
    writer: dg.ResourceParam[WarehouseWriter],
) -> Iterator[dg.MaterializeResult[None]]:
    """Read the inputs and write their snapshots to the lake."""
    # One step for both assets: a library is flattened as it is read, not held until all are.
    before = writer.lake.manifest()
    specs = [
        InputSpec(item.location, item.library, item.version, item.is_standing)
        for item in config.inputs
    ]
    if not specs and not config.is_tick:
        specs = _default_inputs(context, before, writer.settings)
    summary = ingest(writer.lake, specs, writer.settings, writer.progress)
    writer.summary = summary
    changed = [admission.snapshot for admission in summary.changes]
    for event in partitions.materializations(context.instance, changed):
        context.log_event(event)
    reported = set(before.problems if config.is_tick else ())
    for problem in summary.problems:
        if problem not in reported:
            log = context.log.error if problem.severity == "error" else context.log.warning
            log(f"{problem.origin}: {problem.message}")
    if summary.rejected and not summary.admissions and not config.is_tick:
        raise NothingLoaded
    counts = {"changed": len(changed), "rejected": len(summary.rejected)}
    for key in (partitions.RECORDS, partitions.LAKE):
        yield dg.MaterializeResult(asset_key=key, metadata=counts)


def _default_inputs(
    context: dg.AssetExecutionContext, manifest: Manifest, settings: Settings
) -> list[InputSpec]:
    if not (context.has_partition_key or context.has_partition_key_range):
        return configured_inputs(settings, manifest)
    specs = partitions.inputs_of(manifest, context.partition_keys)
    if partitions.CONFIGURED_INPUTS in context.partition_keys:
        specs += configured_inputs(settings, manifest)
    return specs


class NothingLoaded(dg.Failure):
    """Fails a run in which every input was rejected."""

    def __init__(self) -> None:
        super().__init__("Every input was rejected, so the warehouse is left as it was.")


@dg.asset(deps=[partitions.LAKE, call_sites], group_name=GROUP, kinds={"duckdb"})
def staged_warehouse(writer: dg.ResourceParam[WarehouseWriter]) -> dg.MaterializeResult[None]:
    """A copy of the warehouse, brought up to date with the lake and not yet published."""
    staged = writer.staged()
    return dg.MaterializeResult(metadata={"snapshots_added": len(staged.added), **_rows(staged)})


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(
            check.__name__, asset=staged_warehouse, description=check.__doc__, blocking=True
        )
        for check in CHECKS
    ]
)
def staged_checks(writer: dg.ResourceParam[WarehouseWriter]) -> Iterator[dg.AssetCheckResult]:
    """Check the staged warehouse before it is published."""
    for check in CHECKS:
        offenders = writer.offenders(check)
        yield dg.AssetCheckResult(
            check_name=check.__name__, passed=not offenders, metadata={"offenders": offenders}
        )


_INPUTS_ACCEPTED = dg.AssetCheckSpec(
    "inputs_accepted", asset="warehouse", description="All inputs were loaded."
)


@dg.asset(
    deps=[staged_warehouse], group_name=GROUP, kinds={"duckdb"}, check_specs=[_INPUTS_ACCEPTED]
)
def warehouse(writer: dg.ResourceParam[WarehouseWriter]) -> Iterator[dg.MaterializeResult[None]]:
    """The DuckDB file that people query."""
    staged = writer.publish()
    rejected = [
        f"{problem.origin}: {problem.message}"
        for problem in staged.manifest.problems
        if problem.severity == "error"
    ]
    accepted = dg.AssetCheckResult(
        passed=not rejected, severity=dg.AssetCheckSeverity.WARN, metadata={"rejected": rejected}
    )
    metadata: dict[str, Any] = {"path": str(writer.home.database), **_rows(staged)}
    if staged.warnings:
        metadata["warnings"] = [
            f"{problem.origin}: {problem.message}" for problem in staged.warnings
        ]
    yield dg.MaterializeResult(metadata=metadata, check_results=[accepted])


@dg.asset(deps=[warehouse], group_name=GROUP)
def release_news(
    context: dg.AssetExecutionContext, writer: dg.ResourceParam[WarehouseWriter]
) -> dg.MaterializeResult[None]:
    """What each new release changes against the one before it; also sent to the webhook."""
    if not is_published(writer.home, writer.lake.manifest()):
        return dg.MaterializeResult(metadata={"summary": "The warehouse is behind the lake."})
    summaries, failure = announce(writer.home, writer.settings, writer.is_recorded)
    if failure:
        context.log.warning(f"{failure.origin}: {failure.message}")
        writer.summary.problems.append(failure)
    summary = "\n\n".join(summary.text for summary in summaries) or "No new release."
    details = dg.MetadataValue.json([summary.payload() for summary in summaries])
    return dg.MaterializeResult(metadata={"summary": summary, "releases": details})


def _rows(staged: StagedWarehouse) -> dict[str, int]:
    live = staged.manifest.snapshots
    rows = {table.name: sum(snapshot.rows(table.name) for snapshot in live) for table in TABLES}
    return {"dagster/row_count": sum(rows.values()), **rows}


ASSETS = [snapshots, call_sites, staged_warehouse, warehouse, staged_checks, release_news]
