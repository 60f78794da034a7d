"""The step that loads the lake into DuckDB, checks every table, and swaps the file in."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

import dagster as dg

from sigmart_pipelines.config.user_files import wanted_user_files
from sigmart_pipelines.defs.assets import tables
from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.defs.resources import WarehouseWriter, step_writer
from sigmart_pipelines.load.summary import no_progress
from sigmart_warehouse.lake.manifest import Manifest, format_problems
from sigmart_warehouse.publish.checks import CheckResult, ChecksFailed, checks_of
from sigmart_warehouse.publish.transaction import Publication, publish
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES
from sigmart_warehouse.schema.tables import TABLES


def publish_assets(names: Names) -> dg.AssetsDefinition:
    """Define the step. It is one step for all tables, since readers must see one atomic swap."""
    warehouse = names.asset("warehouse")
    inputs_accepted = dg.AssetCheckSpec(
        "inputs_accepted", asset=warehouse, description="All inputs were loaded."
    )
    check_specs = [
        dg.AssetCheckSpec(name, asset=names.asset(table.name), description=text, blocking=True)
        for table in TABLES
        for name, text in checks_of(table).items()
    ]
    table_specs = [tables.table_spec(names, table) for table in (*TABLES, *HISTORY_TABLES)]
    file_spec = dg.AssetSpec(
        warehouse,
        deps=table_specs,
        description="The DuckDB file that people query, with all its tables, views and macros.",
        group_name=names.group,
        kinds={"duckdb"},
    )

    @dg.multi_asset(
        name=names.prefixed("warehouse"),
        specs=[*table_specs, file_spec],
        check_specs=[*check_specs, inputs_accepted],
        required_resource_keys={names.resource},
        can_subset=True,
    )
    def publish_step(
        context: dg.AssetExecutionContext,
    ) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
        """Load the lake into a copy of the DuckDB file, check it, and swap it in."""
        writer = step_writer(context, names)
        manifest = _with_user_files(writer)
        try:
            publication = _publish(context, writer, manifest)
        except ChecksFailed as failure:
            yield from _check_results(context, names, failure.results)
            raise
        yield from _results(context.selected_asset_keys, names, writer, manifest, publication)
        yield from _check_results(context, names, publication.checks)
        if inputs_accepted.key in context.selected_asset_check_keys:
            errors = [problem for problem in manifest.problems if problem.severity == "error"]
            yield dg.AssetCheckResult(
                asset_key=warehouse,
                check_name=inputs_accepted.name,
                passed=not errors,
                severity=dg.AssetCheckSeverity.WARN,
                metadata={"rejected": format_problems(errors)},
            )

    return publish_step


def _with_user_files(writer: WarehouseWriter) -> Manifest:
    """Commit the users' SQL and concepts, so that later runs and rebuilds have them too."""
    manifest = writer.lake.manifest()
    if (files := wanted_user_files(writer.settings, manifest)) == manifest.user_files:
        return manifest
    return writer.lake.commit(lambda latest: replace(latest, user_files=files))


def _publish(
    context: dg.AssetExecutionContext, writer: WarehouseWriter, manifest: Manifest
) -> Publication:
    progress = writer.progress or no_progress
    progress("Loading DuckDB", 0, 0)
    # Snapshots are checked before they are committed. A second check only serves the asset checks.
    thorough = bool(context.selected_asset_check_keys)
    checked = [] if thorough else writer.summary.changes
    publication = publish(
        writer.home,
        writer.lake,
        manifest,
        checked_folders={admission.snapshot.folder for admission in checked},
        thorough=thorough,
        progress=partial(progress, "Comparing releases"),
    )
    writer.summary.is_published = publication.is_new_file
    writer.summary.problems += publication.warnings
    return publication


def _results(
    selected: Set[dg.AssetKey],
    names: Names,
    writer: WarehouseWriter,
    manifest: Manifest,
    publication: Publication,
) -> Iterator[dg.MaterializeResult[None]]:
    rows = {}
    for table in TABLES:
        metadata = tables.table_metadata(manifest, table)
        rows[table.name] = metadata["dagster/row_count"]
        if (key := names.asset(table.name)) in selected:
            version = dg.DataVersion(tables.data_version(manifest, table))
            yield dg.MaterializeResult(asset_key=key, metadata=metadata, data_version=version)
    for table in HISTORY_TABLES:
        if (key := names.asset(table.name)) in selected:
            row_count, version_text = tables.history_state(writer.home, table)
            yield dg.MaterializeResult(
                asset_key=key,
                metadata={"dagster/row_count": row_count, "diffs_computed": publication.diffs},
                data_version=dg.DataVersion(version_text),
            )
    if (key := names.asset("warehouse")) in selected:
        totals = {
            "path": str(writer.home.database),
            "dagster/row_count": sum(rows.values()),
            **rows,
        }
        if publication.warnings:
            totals["warnings"] = format_problems(publication.warnings)
        yield dg.MaterializeResult(asset_key=key, metadata=totals)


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
