"""The tables, views and macros that users keep in the DuckDB file beside sigmart's."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import duckdb

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.publish.state_table import SCHEMA, Connection, read_state
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.sql_catalog import installable

_RELATIONS = """
    SELECT schema_name, table_name, NULL AS sql FROM duckdb_tables()
    WHERE database_name = current_database()
    UNION ALL
    SELECT schema_name, view_name, sql FROM duckdb_views()
    WHERE database_name = current_database() AND NOT internal
"""
_MACROS = """
    SELECT DISTINCT schema_name, function_name FROM duckdb_functions()
    WHERE database_name = current_database() AND NOT internal
"""


def names_in_use(connection: Connection) -> set[str]:
    """Return the names of all tables, views and macros, with their schema unless it is `main`."""
    rows = connection.sql(_RELATIONS).fetchall() + connection.sql(_MACROS).fetchall()
    return {_qualified(schema, name) for schema, name, *_ in rows}


def _qualified(schema: str, name: str) -> str:
    return name if schema == "main" else f"{schema}.{name}"


def refuse_taken_names(connection: Connection, names: Collection[str], subject: object) -> None:
    """Raise an error if a user's object has a name that sigmart is about to use."""
    if clashes := sorted(name for name in names_in_use(connection) if name.lower() in names):
        raise SigmartError(
            subject,
            f"not updated, because this sigmart needs the name of your {', '.join(clashes[:5])}",
            "Rename yours, or keep it in a schema of your own (CREATE SCHEMA mine), and run again.",
        )


def read_every_table(connection: Connection) -> None:
    """Read all rows, since DuckDB notices a damaged block only when it reads it."""
    for schema, name, view_sql in connection.sql(_RELATIONS).fetchall():
        if view_sql is None:
            table = f"{quote_name(schema)}.{quote_name(name)}"
            with suppress(duckdb.ProgrammingError):  # such as a type that needs an extension
                connection.sql(f"SELECT max(hash(COLUMNS(*))) FROM {table}").fetchall()


def salvage(connection: Connection, damaged: Path) -> list[str]:
    """Copy the users' tables and views that can still be read, and return their names."""
    [(target,)] = connection.sql("SELECT current_database()").fetchall()
    relations = []
    with suppress(duckdb.Error):
        connection.execute(f"ATTACH {quote_text(str(damaged))} AS damaged (READ_ONLY); USE damaged")
        relations = connection.sql(_RELATIONS).fetchall()
        from_files = read_state(connection, "user_sql")  # these are installed again
        theirs = from_files | read_state(connection, "table") | read_state(connection, "object")
        relations = [row for row in relations if _qualified(*row[:2]) not in theirs]
    connection.execute(f"USE {quote_name(target)}")
    own = {*read_state(connection, "table"), *(file.qualified_name for file in installable())}
    saved = []
    for schema, name, view_sql in relations:
        if schema == SCHEMA or _qualified(schema, name) in own:
            continue
        table = f"{quote_name(schema)}.{quote_name(name)}"
        with suppress(duckdb.Error):
            connection.execute(f"CREATE SCHEMA IF NOT EXISTS {quote_name(schema)}")
            connection.execute(view_sql or f"CREATE TABLE {table} AS FROM damaged.{table}")
            saved.append(name)
    connection.execute("DETACH DATABASE IF EXISTS damaged")
    return saved
