"""Prints docs/reference/tables.md from the table declarations and the views' SQL files."""

import duckdb

from sigmart_warehouse.publish.table_loader import create_tables, install_sql
from sigmart_warehouse.schema.declarations import Column, Table
from sigmart_warehouse.schema.derived_tables import DERIVED_TABLES
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_folder, sql_files
from sigmart_warehouse.schema.tables import SNAPSHOT_COLUMNS, TABLES

INTRODUCTION = """\
# Tables and views

<!-- Made by `make docs` from warehouse/sigmart_warehouse/schema/ and sql/. -->

Start from one of these three:

| Start from | When you want to |
|---|---|
| [`counted_params`](#counted_params) | Count things. It has each parameter that users can reach once, for the newest release of each library. |
| [`api`](#api) | Look up a callable by any of its names, in any loaded release. It repeats a callable for every alias and subclass, so do not count its rows. |
| [`bi_params`](#bi_params) | Build charts in a BI tool. It is flat, covers all releases, and has columns to filter on. |

The other tables hold what the inputs contain, with each definition in the module where it was
written. NULL means unknown or not applicable; a default of `None` is the text `None`. The
[glossary](../glossary.md) explains the terms. The large tables are views of the schema `internal`,
which may change in any release, and their rows have no order unless you ask for one.

Each arrow leads from a table to the one that it refers to, and names the columns to join on:
"""  # noqa: E501
SHARED_COLUMNS = (
    "Every table from `snapshots` to the usage tables has these columns, so most questions need no "
    "join:\n"
)


def markdown_columns(columns: tuple[Column, ...]) -> str:
    """Write a Markdown table that describes the columns."""
    lines = ["| Column | Type | Meaning |", "|---|---|---|"]
    for column in columns:
        nullable = ", nullable" if column.nullable else ""
        comment = column.comment.replace("|", "\\|").replace("*", "\\*").replace("__", "\\_\\_")
        lines.append(f"| `{column.name}` | {column.type}{nullable} | {comment} |")
    return "\n".join(lines) + "\n"


def _table_section(table: Table, leave_out: tuple[Column, ...] = ()) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
    columns = tuple(column for column in table.columns if column not in leave_out)
    return f"## `{table.name}`\n\n{table.comment}{key}\n\n{markdown_columns(columns)}"


def _diagram() -> str:
    arrows = [
        f'    {table.name} -- "{", ".join(parent.columns)}" --> {parent.table}'
        for table in (*TABLES, *DERIVED_TABLES)
        for parent in table.references
    ]
    reached = '    cross_refs -. "snapshot_id, definition = full_name" .-> callables'
    return "\n".join(["```mermaid", "flowchart RL", *arrows, reached, "```", ""])


def _view_section(view: SqlFile, connection: duckdb.DuckDBPyConnection) -> str:
    query = "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ?"
    rows = connection.execute(query, [view.name]).fetchall()
    text = f"## `{view.name}`\n\n{view.summary} {view.grain}\n"
    commented = tuple(Column(*row) for row in rows if row[2])
    if others := [f"`{name}`" for name, _, comment in rows if not comment]:
        text += f"\nThese columns mean what they do in the tables above: {', '.join(others)}.\n"
    return f"{text}\n{markdown_columns(commented)}" if commented else text


def data_dictionary() -> str:
    """Write the whole page."""
    sections = [_table_section(table, leave_out=SNAPSHOT_COLUMNS) for table in TABLES]
    sections += [_table_section(table) for table in DERIVED_TABLES]
    views = [sql_files()[name] for name in ("counted_params", "current_snapshots", "warnings")]
    views += in_folder("bi")
    with duckdb.connect() as connection:
        create_tables(connection)
        install_sql(connection)
        sections += [_view_section(view, connection) for view in views]
    return "\n".join(
        [INTRODUCTION, _diagram(), SHARED_COLUMNS, markdown_columns(SNAPSHOT_COLUMNS), *sections]
    )


if __name__ == "__main__":
    print(data_dictionary(), end="")
