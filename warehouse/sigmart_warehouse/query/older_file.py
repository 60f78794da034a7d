"""Lets queries run on a DuckDB file that another version of sigmart built, without changing it.

The file's views and macros are those of that version. Until a run replaces the file, today's are
created in the connection's memory, on top of the file's tables.
"""

import re
from contextlib import suppress

import duckdb

from sigmart_warehouse.publish.stamp import sql_digest, tables_digest
from sigmart_warehouse.publish.state_table import read_state
from sigmart_warehouse.schema.sql_catalog import installable, sql_files
from sigmart_warehouse.schema.tables import TABLES


def overlay_current_sql(connection: duckdb.DuckDBPyConnection, query: str | None) -> bool:
    """Put today's objects in front of those of the attached `warehouse`, if they differ.

    Creating all of them takes about a second, so with `query` only those that it needs are made.
    Returns whether they differed.
    """
    meta = read_state(connection, "meta")
    if not meta or (meta.get("sql"), meta.get("tables")) == (sql_digest(), tables_digest()):
        return False
    present = {name for (name,) in connection.execute("SHOW TABLES").fetchall()}
    connection.execute("SET search_path = 'memory.main,warehouse.main'")
    needed = None if query is None else _words_reached(query)
    for table in TABLES:
        if needed is not None and table.name not in needed:
            continue
        # A column or table that was added since is unknown for the snapshots in this file.
        nulls = ", ".join(f'NULL::{column.type} AS "{column.name}"' for column in table.columns)
        rows = f" UNION ALL BY NAME FROM warehouse.{table.name}" if table.name in present else ""
        connection.execute(f"CREATE VIEW {table.name} AS (SELECT {nulls} WHERE false){rows}")
    for file in installable():
        if needed is not None and file.name not in needed:
            continue
        # What needs a table that only a run can fill stays missing, and its use asks for a rebuild.
        with suppress(duckdb.CatalogException, duckdb.BinderException):
            connection.execute(file.ddl())
    return True


def _words_reached(query: str) -> set[str]:
    """Collect the words of a query, and of every view and macro that it leads to."""
    words: set[str] = set()
    texts = [query.lower()]
    while texts:
        new = set(re.findall(r"\w+", texts.pop())) - words
        words |= new
        texts += [
            re.sub(r"(?m)^\s*--.*", "", sql_files()[word].text) for word in new & sql_files().keys()
        ]
    return words
