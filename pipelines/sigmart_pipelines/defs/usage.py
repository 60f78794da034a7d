"""A project's call sites to Parquet, and from there into the warehouse by the usual steps."""

import dagster as dg

from sigmart_pipelines.defs.writer import WarehouseWriter
from sigmart_warehouse.lake.manifest import Problem


class UsageConfig(dg.Config):
    """Without paths there is nothing to scan, so the asset can be launched with all the others."""

    paths: list[str] = []  # noqa: RUF012 (pydantic copies it)
    against_id: str = ""


@dg.asset(deps=["parquet_lake"], group_name="usage", kinds={"polars", "parquet"})
def call_sites(
    config: UsageConfig, writer: dg.ResourceParam[WarehouseWriter]
) -> dg.MaterializeResult[None]:
    """Where a project uses a library, with the arguments of each call."""
    from sigmart_pipelines.impact.storing import store_usage

    if not config.paths:
        return dg.MaterializeResult()
    writer.progress("Scanning", 0, 0)
    admission, skipped = store_usage(writer.lake, config.paths, config.against_id)
    writer.summary.admissions.append(admission)
    writer.summary.problems += [
        Problem(file.place, "warning", "not_scanned", file.message) for file in skipped
    ]
    rows = admission.snapshot.rows("call_sites")
    return dg.MaterializeResult(
        metadata={"project": admission.snapshot.origin, "dagster/row_count": rows}
    )


USAGE_JOB = dg.define_asset_job(
    "sigmart_usage",
    selection=dg.AssetSelection.assets("call_sites", "staged_warehouse", "warehouse"),
    executor_def=dg.in_process_executor,
    description="Scans a project's calls and publishes the warehouse.",
)
