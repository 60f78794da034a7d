"""Writes the SQL that calls a shipped view or macro with a user's arguments."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.suggestions import did_you_mean
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.sql_catalog import SqlFile, sql_files
from sigmart_warehouse.schema.usage_tables import USAGE_TABLES

Argument = str | int | float | bool | None


def literal(value: Argument) -> str:
    """Write a value as SQL. It is not bound, so that the query can be shown and run elsewhere."""
    if value is None:
        return "NULL"
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return str(value)
    return quote_text(str(value))


def is_true(value: Argument) -> bool:
    """Read a switch as DuckDB's cast to BOOLEAN does."""
    return str(value).lower() in ("true", "t", "yes", "y", "1")


def call(name: str, arguments: Mapping[str, Any], user_files: Iterable[SqlFile] = ()) -> str:
    """Write what follows FROM to read a table, view or table macro.

    A table or a view has no arguments, so there each one names a column and the value to keep.
    """
    files = [*(file for file in sql_files().values() if file.schema), *user_files]
    macros = {file.name: file for file in files if file.object_type == "MACRO TABLE"}
    if name in macros:
        return _macro_call(macros[name], arguments)
    relations = {file.name: file.qualified_name for file in files if file.arguments is None}
    relations |= {table.name: table.name for table in ALL_TABLES}
    if name not in relations:
        public = [file.name for file in files if file.schema == "main"]
        hint = did_you_mean(name, [*public, *(table.name for table in ALL_TABLES)])
        hint = hint or "`sigmart sql` lists them."
        raise SigmartError(name, "no analysis has this name", hint)
    filters = [
        _library_filter(name, value) if column == "library" else _filter(column, value)
        for column, value in arguments.items()
        if value is not None
    ]
    return f"{relations[name]} WHERE {' AND '.join(filters)}" if filters else relations[name]


def _library_filter(relation: str, name: Argument) -> str:
    """Keep a library's rows, without those of other distributions that share its import name."""
    named = f"internal.named_projects({literal(name)})"
    same_project = f"FROM internal.snapshot_identity SEMI JOIN {named} USING (library, project)"
    in_library = f"library IN (SELECT library FROM {named})"
    if (key := _release_column(relation)) is None:
        return in_library
    return f"{in_library} AND ({key} IS NULL OR {key} IN (SELECT {key} {same_project}))"


def _release_column(relation: str) -> str | None:
    """Name the column, if any, that tells which distribution a row describes."""
    if (file := sql_files().get(relation)) and file.schema:
        return file.fields.get("release")
    # The snapshots of the usage tables are scans, not releases.
    tables = [table for table in ALL_TABLES if table not in USAGE_TABLES]
    columns = next((table.column_names for table in tables if table.name == relation), ())
    return next((key for key in ("distribution", "snapshot_id") if key in columns), None)


def _filter(column: str, value: Argument) -> str:
    if column == "version":
        # Normalize each distinct spelling, not each row.
        is_equal = f"internal.plain_version(version) = internal.plain_version({literal(value)})"
        loaded = "SELECT version FROM snapshots UNION SELECT version FROM usage_scans"
        return f"version IN (FROM ({loaded}) WHERE {is_equal})"
    return f"{quote_name(column)} = {literal(value)}"


def _macro_call(macro: SqlFile, arguments: Mapping[str, Any]) -> str:
    accepted, required = macro.plain_arguments, macro.required_arguments
    usage = f"It takes: {', '.join(accepted) or 'no arguments'}."
    if unknown := arguments.keys() - accepted.keys():
        raise SigmartError(macro.name, f"has no argument {', '.join(sorted(unknown))}", usage)
    if missing := [f"{argument}=VALUE" for argument in required if argument not in arguments]:
        raise SigmartError(macro.name, f"needs {' '.join(missing)}", usage)
    parts = [literal(arguments[argument]) for argument in required]
    parts += [
        f"{accepted[argument]} := {literal(value)}"
        for argument, value in arguments.items()
        if argument not in required and value is not None
    ]
    return f"{macro.qualified_name}({', '.join(parts)})"
