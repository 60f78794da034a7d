"""The steps that publish: one loads the lake into DuckDB, and the next compares the releases."""

from collections.abc import Iterator, Sequence

import dagster as dg

from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import step_writer
from sigmart_warehouse.lake.manifest import Manifest, format_problems
from sigmart_warehouse.publish.checks import CheckResult, ChecksFailed, checks_of
from sigmart_warehouse.schema.declarations import Table
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES
from sigmart_warehouse.schema.tables import LAKE_TABLES, TABLES

_Results = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]


def publish_assets(names: Names) -> dg.AssetsDefinition:
    """Define the first step. It covers all tables, since readers must see one atomic swap."""

    @dg.multi_asset(
        name=names.prefixed("tables"),
        specs=[tables.table_spec(names, table) for table in TABLES],
        check_specs=[
            dg.AssetCheckSpec(name, asset=names.asset(table.name), description=text, blocking=True)
            for table in LAKE_TABLES
            for name, text in checks_of(table).items()
        ],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def publish_step(context: dg.AssetExecutionContext) -> _Results:
        """Load the lake into a copy of the DuckDB file, check it, and swap it in."""
        writer = step_writer(context, names)
        manifest = writer.commit_user_files()
        try:
            publication = writer.publish(manifest, thorough=bool(context.selected_asset_check_keys))
        except ChecksFailed as failure:
            yield from _check_results(context, names, failure.results)
            raise
        for warning in format_problems(publication.warnings):
            context.log.warning(warning)
        yield from _table_results(context, names, manifest, TABLES)
        yield from _check_results(context, names, publication.checks)
        # A selection such as `*my_asset` has no history step, and `changes` would stay incomplete.
        history = {names.asset("warehouse"), *(names.asset(table.name) for table in HISTORY_TABLES)}
        if history.isdisjoint(context.job_def.asset_layer.selected_asset_keys):
            writer.compare_releases(manifest)

    return publish_step


def history_assets(names: Names) -> dg.AssetsDefinition:
    """Define the second step, after which the warehouse is complete."""
    warehouse = dg.AssetSpec(
        names.asset("warehouse"),
        deps=[names.asset(table.name) for table in (*TABLES, *HISTORY_TABLES)],
        description="The DuckDB file that people query, with all its tables, views and macros.",
        group_name=names.group,
        kinds={"duckdb"},
    )
    inputs_accepted = dg.AssetCheckSpec(
        "inputs_accepted", asset=warehouse.key, description="All inputs were loaded."
    )

    @dg.multi_asset(
        name=names.prefixed("warehouse"),
        specs=[*(tables.table_spec(names, table) for table in HISTORY_TABLES), warehouse],
        check_specs=[inputs_accepted],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def history_step(context: dg.AssetExecutionContext) -> _Results:
        """Compare each new release with the one before it. The tables can be queried meanwhile."""
        writer = step_writer(context, names)
        manifest = writer.commit_user_files()
        diffs = writer.compare_releases(manifest)
        yield from _table_results(context, names, manifest, HISTORY_TABLES, diffs_computed=diffs)
        if warehouse.key in context.selected_asset_keys:
            rows = {
                table.name: tables.published_state(writer.home, manifest, table)[0]
                for table in LAKE_TABLES
            }
            total = sum(rows.values())
            yield dg.MaterializeResult(
                asset_key=warehouse.key,
                metadata={"path": str(writer.home.database), "dagster/row_count": total, **rows},
            )
        if inputs_accepted.key in context.selected_asset_check_keys:
            errors = [problem for problem in manifest.problems if problem.severity == "error"]
            yield dg.AssetCheckResult(
                asset_key=warehouse.key,
                check_name=inputs_accepted.name,
                passed=not errors,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"rejected": format_problems(errors)},
            )

    return history_step


def _table_results(
    context: dg.AssetExecutionContext,
    names: Names,
    manifest: Manifest,
    published: Sequence[Table],
    **metadata: int,
) -> _Results:
    home = step_writer(context, names).home
    for table in published:
        if (key := names.asset(table.name)) in context.selected_asset_keys:
            row_count, version = tables.published_state(home, manifest, table)
            yield dg.MaterializeResult(
                asset_key=key,
                metadata={"dagster/row_count": row_count, **metadata},
                data_version=dg.DataVersion(version),
            )


def _check_results(
    context: dg.AssetExecutionContext, names: Names, results: Sequence[CheckResult]
) -> Iterator[dg.AssetCheckResult]:
    for result in results:
        asset = names.asset(result.table)
        if dg.AssetCheckKey(asset, result.name) in context.selected_asset_check_keys:
            yield dg.AssetCheckResult(
                asset_key=asset,
                check_name=result.name,
                passed=not result.failures,
                metadata={"rows_examined": result.rows_examined, "offenders": result.messages},
            )
