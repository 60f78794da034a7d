"""Exports snapshots: as a signature catalog, a table, or a Hive-partitioned Parquet dataset."""

import json
import shutil
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import duckdb

from sigmart_warehouse.core.atomic_files import temporary_path_beside
from sigmart_warehouse.core.errors import SigmartError, write_failure
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.declarations import Table, quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import HISTORY_TABLES, RELEASES
from sigmart_warehouse.schema.tables import TABLES

EXPORTED_TABLES = (*TABLES, *HISTORY_TABLES)
_STARS = {"var_positional": "*", "var_keyword": "**"}
_UNKNOWN_VALUE = "..."  # as in a stub: there is a default, but its value is unknown

_SIGNATURES = """
SELECT
    api.public_name, api.overload, api.position, api.param, api.kind, api.has_default,
    coalesce(api.value, CASE WHEN api.value_type = 'opaque' THEN defaults.text END) AS written,
    snapshots.knows_defaults
FROM api
JOIN snapshots ON snapshots.snapshot_id = api.snapshot_id
LEFT JOIN defaults ON defaults.callable_id = api.callable_id AND defaults.param = api.param
WHERE api.snapshot_id = {snapshot_id} AND api.callable_kind IS DISTINCT FROM 'property'
    AND coalesce(api.declared_by, 'signature') = 'signature'
ORDER BY api.public_name, api.overload, api.position
"""
_MARKER = "_sigmart_dataset"  # engines skip files whose names start with an underscore
# Not the version: engines infer a key's type from its text, and would read 1.10 as the number 1.1.
_OPTIONS = "FORMAT parquet, PARTITION_BY (library, source)"


def catalog(home: Home, snapshot_id: str) -> bytes:
    """Write a JSON list with a record for each signature of each public name."""
    rows = Query(_SIGNATURES.format(snapshot_id=literal(snapshot_id))).rows(home).records()
    signatures = groupby(rows, lambda row: (row["public_name"], row["overload"]))
    records = (
        {"full_name": name, "name": name.rpartition(".")[2], "params": _params(list(rows))}
        for (name, _), rows in signatures
    )
    return ("[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n").encode()


def _params(rows: list[dict[str, Any]]) -> dict[str, str | None] | list[str]:
    params = {
        _STARS.get(row["kind"], "") + (row["param"] or f"arg{row['position']}"): row
        for row in rows
        if row["position"] is not None
    }
    # In the main shape null means required, so what is not known goes as names alone.
    if not rows[0]["knows_defaults"] or any(row["has_default"] is None for row in params.values()):
        return list(params)
    return {
        name: (row["written"] or _UNKNOWN_VALUE) if row["has_default"] else None
        for name, row in params.items()
    }


def find_table(name: str) -> Table:
    """Look up a table's declaration by the name that a user gave."""
    tables = {table.name: table for table in EXPORTED_TABLES}
    if name not in tables:
        raise SigmartError(name, "not a table", f"Choose one of: {', '.join(tables)}.")
    return tables[name]


def table_query(name: str, snapshot_id: str) -> Query:
    """Build the query for a snapshot's rows of one table, in a fixed order."""
    table = find_table(name)
    columns = ", ".join(map(quote_name, table.column_names))
    order = ", ".join(map(quote_name, table.key)) or "ALL"
    return Query(f"SELECT {columns} FROM {name} WHERE {_of(table, [snapshot_id])} ORDER BY {order}")


def _of(table: Table, snapshot_ids: Sequence[str]) -> str:
    """Write the condition for the snapshots' rows, the changes up to them, or their releases."""
    ids = ", ".join(map(literal, snapshot_ids))
    if table is RELEASES:
        projects = f"SELECT library, project FROM releases WHERE snapshot_ids && [{ids}]"
        return f"(library, project) IN ({projects})"
    return f"{'new_id' if table in HISTORY_TABLES else 'snapshot_id'} IN ({ids})"


def write_dataset(
    home: Home, folder: Path, tables: Sequence[Table], snapshot_ids: Sequence[str] | None
) -> None:
    """Write FOLDER/TABLE/library=.../source=.../*.parquet, replacing an earlier export there."""
    folder = folder.resolve()
    _require_replaceable(home, folder)
    building, replaced = temporary_path_beside(folder), temporary_path_beside(folder)
    try:
        with connect(home, allow_files=True) as connection:
            building.mkdir(parents=True)
            (building / _MARKER).touch()
            for table in tables:
                where = "true" if snapshot_ids is None else _of(table, snapshot_ids)
                _write_table(connection, table, where, building / table.name)
        if folder.exists():
            folder.rename(replaced)
        building.rename(folder)
        shutil.rmtree(replaced, ignore_errors=True)
    except (OSError, duckdb.IOException) as error:
        raise write_failure(folder, error, "Choose another folder with -o.") from error
    finally:
        shutil.rmtree(building, ignore_errors=True)


def _require_replaceable(home: Home, folder: Path) -> None:
    if folder.is_relative_to(home.lake) or home.root.is_relative_to(folder):
        raise SigmartError(folder, "is part of the warehouse", "Choose another folder with -o.")
    is_empty = folder.is_dir() and not any(folder.iterdir())
    if folder.exists() and not is_empty and not (folder / _MARKER).exists():
        cause = "already exists, and is not an earlier export"
        raise SigmartError(folder, cause, "Choose a new or empty folder with -o.")


def _write_table(connection: Connection, table: Table, where: str, folder: Path) -> None:
    copy = f"COPY (FROM {table.name} WHERE {where}) TO"
    if table not in HISTORY_TABLES:
        connection.execute(f"{copy} {quote_text(str(folder))} ({_OPTIONS})").fetchall()
    if not any(folder.glob("*/*/*.parquet")):
        # An empty table gets a file too, since a folder without one is an error in most engines.
        folder.mkdir(exist_ok=True)
        connection.execute(f"{copy} {quote_text(str(folder / 'data.parquet'))}").fetchall()
