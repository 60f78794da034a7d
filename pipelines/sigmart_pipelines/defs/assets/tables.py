"""Derives the asset specs, versions and metadata of a table from its declaration."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg

from sigmart_pipelines.defs.naming import Names
from sigmart_pipelines.readers.versions import reader_versions
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import Manifest, Snapshot
from sigmart_warehouse.publish.stamp import digest_of
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.declarations import Table
from sigmart_warehouse.schema.tables import API, DIAGNOSTICS, LAKE_TABLES
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES

_BY_NAME = {table.name: table for table in LAKE_TABLES}
_ORDER = TopologicalSorter({table.name: table.derived_from for table in LAKE_TABLES}).static_order()
# Dagster needs each asset to be reported after those that it is derived from.
INPUT_TABLES = [_BY_NAME[name] for name in _ORDER if _BY_NAME[name] not in USAGE_TABLES]


def lake_spec(names: Names, table: Table, upstream: Sequence[dg.AssetKey]) -> dg.AssetSpec:
    """Describe a table's Parquet files. `upstream` is what the table is filled from."""
    return dg.AssetSpec(
        names.lake_table(table.name),
        deps=[names.lake_table(name) for name in table.derived_from] or upstream,
        description=f"{table.comment} One Parquet file for each snapshot.",
        metadata={"dagster/column_schema": _column_schema(table)},
        code_version=digest_of([_shape(table), reader_versions()])[:12],
        group_name=names.prefixed("lake"),
        kinds={"polars", "parquet"},
    )


def table_spec(names: Names, table: Table) -> dg.AssetSpec:
    """Describe a published table."""
    return dg.AssetSpec(
        names.asset(table.name),
        deps=[names.lake_table(table.name)]
        if table in LAKE_TABLES
        else [names.asset(name) for name in table.derived_from],
        description=table.comment,
        metadata={"dagster/column_schema": _column_schema(table), "dagster/table_name": table.name},
        code_version=digest_of(_shape(table))[:12],
        group_name=names.prefixed("tables"),
        kinds={"duckdb"},
    )


def data_version(manifest: Manifest, table: Table) -> str:
    """Hash a table's files. An input that gives the same rows again keeps its old files."""
    hashes = sorted(
        snapshot.files[name].sha256
        for snapshot in manifest.snapshots
        for name in (table.derived_from if table is API else [table.name])
        if snapshot.rows(name)
    )
    problems = sorted(map(repr, manifest.problems)) if table is DIAGNOSTICS else []
    return digest_of([_shape(table), hashes, problems])[:16]


def published_state(home: Home, manifest: Manifest, table: Table) -> tuple[int, str]:
    """Return the row count and the data version of a published table."""
    if table in LAKE_TABLES:
        rows = sum(snapshot.rows(table.name) for snapshot in manifest.snapshots)
        # A rejected input has a row of diagnostics, but no snapshot.
        return rows + len(manifest.problems) * (table is DIAGNOSTICS), data_version(manifest, table)
    if table is API:
        [(rows,)] = Query("SELECT count(*) FROM api").rows(home).values
        return rows, data_version(manifest, table)
    query = Query(f"SELECT count(*), sum(hash(stored))::VARCHAR FROM {table.name} AS stored")
    [(rows, checksum)] = query.rows(home).values
    return rows, digest_of([_shape(table), checksum])[:16]


def version_tags(version: str) -> dict[str, str]:
    """Return the tags that give a reported materialization its data version."""
    return {"dagster/data_version": version, "dagster/data_version_is_user_provided": "true"}


def has_version(event: dg.EventLogEntry | None, version: str) -> bool:
    """Whether the event is a materialization with this data version."""
    tags = event and event.asset_materialization and event.asset_materialization.tags
    return version_tags(version).items() <= (tags or {}).items()


def lake_metadata(snapshots: Sequence[Snapshot], table: Table) -> dict[str, Any]:
    """Describe some snapshots' rows in a table."""
    rows = sum(snapshot.rows(table.name) for snapshot in snapshots)
    return {"dagster/row_count": rows, "snapshots": len(snapshots)}


def _shape(table: Table) -> list[tuple[str, str]]:
    return [(column.name, column.type) for column in table.columns]


def _column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(
                column.name,
                column.type,
                column.comment,
                dg.TableColumnConstraints(nullable=column.nullable),
            )
            for column in table.columns
        ]
    )
