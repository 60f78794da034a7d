"""Exports one snapshot as a signature catalog, or one of its tables."""

import json
from itertools import groupby
from typing import Any

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.declarations import Table, quote_name
from sigmart_warehouse.schema.tables import TABLES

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
ORDER BY api.public_name, api.overload, api.position
"""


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
    tables = {table.name: table for table in TABLES}
    if name not in tables:
        raise SigmartError(name, "not a table", f"Choose one of: {', '.join(tables)}.")
    return tables[name]


def table_query(name: str, snapshot_id: str) -> Query:
    """Build the query for a snapshot's rows of one table, in a fixed order."""
    table = find_table(name)
    columns = ", ".join(map(quote_name, table.column_names))
    order = ", ".join(map(quote_name, table.key)) or "ALL"
    return Query(
        f"SELECT {columns} FROM {name} WHERE snapshot_id = {literal(snapshot_id)} ORDER BY {order}"
    )
