"""Inputs to records, records to Parquet, Parquet to a staged DuckDB file, and the swap."""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from sigmart_pipelines.defs import partitions
from sigmart_pipelines.defs.resources import Workbench
from sigmart_pipelines.ingest import ingest
from sigmart_warehouse.checks import CHECKS
from sigmart_warehouse.manifest import InputSpec
from sigmart_warehouse.staging import Staged
from sigmart_warehouse.stamp import is_published
from sigmart_warehouse.tables import TABLES

GROUP = "sigmart"


class InputConfig(dg.Config):
    location: str
    library: str | None = None
    version: str | None = None
    is_standing: bool = False


class IngestConfig(dg.Config):
    """Without inputs, a run reads those of its partitions, else those in sigmart.toml."""

    inputs: list[InputConfig] = []  # noqa: RUF012 (pydantic copies it)


def ingest_config(specs: Iterable[InputSpec]) -> dict[str, Any]:
    """The `ops` part of the configuration of a run that reads `specs`."""
    inputs = [{key: value for key, value in vars(each).items() if value} for each in specs]
    return {"ingest": {"config": {"inputs": inputs}}}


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
    context: dg.AssetExecutionContext, config: IngestConfig, workbench: dg.ResourceParam[Workbench]
) -> Iterator[dg.MaterializeResult[None]]:
    # One step for both assets: a library is flattened as it is read, not held until all are.
    specs = [InputSpec(**each.model_dump()) for each in config.inputs]
    if not specs and (context.has_partition_key or context.has_partition_key_range):
        specs = partitions.inputs_of(workbench.lake.manifest(), context.partition_keys)
        if partitions.CONFIGURED_INPUTS in context.partition_keys:
            specs += workbench.settings.inputs
    specs = specs or list(workbench.settings.inputs)
    summary = ingest(workbench.lake, specs, workbench.settings, workbench.progress)
    workbench.summary = summary
    for event in partitions.materializations(
        context.instance, (e.snapshot for e in summary.changes)
    ):
        context.log_event(event)
    for problem in summary.problems:
        context.log.warning(f"{problem.origin}: {problem.message}")
    if summary.rejected and not summary.admissions:
        raise NothingLoaded
    counts = {"changed": len(summary.changes), "rejected": len(summary.rejected)}
    for key in (partitions.RECORDS, partitions.LAKE):
        yield dg.MaterializeResult(asset_key=key, metadata=counts)


class NothingLoaded(dg.Failure):
    def __init__(self) -> None:
        super().__init__("Every input was rejected, so the warehouse is left as it was.")


@dg.asset(deps=[partitions.LAKE], group_name=GROUP, kinds={"duckdb"})
def staged_warehouse(workbench: dg.ResourceParam[Workbench]) -> dg.MaterializeResult[None]:
    """A copy of the warehouse, brought up to date with the lake and not yet published."""
    staged = workbench.staged()
    return dg.MaterializeResult(metadata={"snapshots_added": len(staged.added), **_rows(staged)})


@dg.multi_asset_check(
    specs=[
        dg.AssetCheckSpec(
            check.__name__, asset=staged_warehouse, description=check.__doc__, blocking=True
        )
        for check in CHECKS
    ]
)
def staged_checks(workbench: dg.ResourceParam[Workbench]) -> Iterator[dg.AssetCheckResult]:
    for check in CHECKS:
        offenders = workbench.offenders(check)
        yield dg.AssetCheckResult(
            check_name=check.__name__, passed=not offenders, metadata={"offenders": offenders}
        )


@dg.asset(deps=[staged_warehouse], group_name=GROUP, kinds={"duckdb"})
def warehouse(workbench: dg.ResourceParam[Workbench]) -> dg.MaterializeResult[None]:
    """The DuckDB file that people query."""
    staged = workbench.staged()
    # Dagster lets a person launch this asset without its checks.
    workbench.require_sound()
    if not is_published(workbench.home, staged.manifest):
        staged.publish()
        workbench.summary.is_published = True
    return dg.MaterializeResult(metadata={"path": str(workbench.home.database), **_rows(staged)})


def _rows(staged: Staged) -> dict[str, int]:
    live = staged.manifest.snapshots
    rows = {table.name: sum(each.rows(table.name) for each in live) for table in TABLES}
    return {"dagster/row_count": sum(rows.values()), **rows}


ASSETS = [snapshots, staged_warehouse, warehouse, staged_checks]
