"""Describes the warehouse's tables and views as dbt sources."""

from typing import Any

import yaml

from sigmart_warehouse.schema.declarations import Table, quote_name
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.sql_catalog import SqlFile, installable


def dbt_sources() -> bytes:
    """Write a sources.yml with the descriptions, and with tests of the keys and references."""
    views = (file for file in installable() if file.schema == "main" and file.arguments is None)
    source = {
        "name": "sigmart",
        "description": "Python library APIs: callables, parameters and defaults, by release.",
        "database": "{{ var('sigmart_database', 'sigmart') }}",
        "schema": "main",
        "tables": [*map(_table, ALL_TABLES), *map(_view, sorted(views, key=lambda f: f.name))],
    }
    return str(yaml.safe_dump({"version": 2, "sources": [source]}, sort_keys=False)).encode()


def _table(table: Table) -> dict[str, Any]:
    def test(kind: str, subject: str, names: tuple[str, ...], **arguments: str) -> dict[str, Any]:
        name = f"sigmart_{table.name}_{subject}"
        return {kind: {"name": name, "arguments": {"column_name": _row(names), **arguments}}}

    tests = [test("unique", "has_unique_keys", table.key)] if table.key else []
    for parent in table.references:
        target = {"to": f"source('sigmart', '{parent.table}')", "field": _row(parent.columns)}
        tests.append(test("relationships", f"refers_to_{parent.table}", parent.columns, **target))
    columns = [
        {"name": column.name, "data_type": column.type, "description": column.comment}
        | {"data_tests": ["not_null"] * (column.name in table.key and not column.nullable)}
        for column in table.columns
    ]
    return {
        "name": table.name,
        "description": table.comment,
        "data_tests": tests,
        "columns": columns,
    }


def _view(file: SqlFile) -> dict[str, Any]:
    columns = [{"name": name, "description": text} for name, text in file.column_comments.items()]
    return {"name": file.name, "description": file.comment, "columns": columns}


def _row(names: tuple[str, ...]) -> str:
    """dbt's own tests take one expression, so several columns go as a row."""
    return f"({', '.join(map(quote_name, names))})"
