"""The table in which sigmart records what the DuckDB file holds."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

import duckdb

from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.lake.manifest_format import decode_manifest, encode_manifest
from sigmart_warehouse.schema.declarations import Column, Table, quote_name, quote_text

Connection = duckdb.DuckDBPyConnection

SCHEMA = "_sigmart"
STATE = Table(
    f"{SCHEMA}.state",
    grain="fact that sigmart keeps about this file; not for use in queries",
    columns=(
        Column(
            "topic",
            "VARCHAR",
            "meta, diff, manifest, snapshot; or table, object and user_sql for what was created.",
        ),
        Column("name", "VARCHAR", "The setting, snapshot id or object."),
        Column("value", "VARCHAR", "Its value, folder in the lake, or type."),
    ),
)


def create_state(connection: Connection) -> None:
    """Create the state table if it is missing."""
    query = f"FROM duckdb_tables() WHERE schema_name = '{SCHEMA}' AND table_name = 'state'"
    if not connection.sql(query).fetchall():
        connection.execute(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}; {STATE.ddl()}")


def insert_records(
    connection: Connection, table: str, records: Sequence[Mapping[str, object]]
) -> None:
    """Insert rows that all have the same keys.

    They go as JSON text, because DuckDB imports pandas and NumPy to look at a bound value.
    """
    if records:
        shape = quote_text(json.dumps([dict.fromkeys(records[0], "VARCHAR")]))
        rows = f"unnest(from_json({quote_text(json.dumps(records))}, {shape}), recursive := true)"
        connection.execute(f"INSERT INTO {table} BY NAME SELECT {rows}")


def read_state(connection: Connection, topic: str) -> dict[str, str]:
    """Read the entries of one topic."""
    query = f"SELECT name, value FROM {STATE.name} WHERE topic = {quote_text(topic)}"
    try:
        return dict(connection.execute(query).fetchall())
    except duckdb.CatalogException:  # a file that sigmart did not make
        return {}


def write_state(connection: Connection, topic: str, facts: dict[str, str]) -> None:
    """Replace the entries of one topic."""
    connection.execute(f"DELETE FROM {STATE.name} WHERE topic = {quote_text(topic)}")
    records = [{"topic": topic, "name": name, "value": value} for name, value in facts.items()]
    insert_records(connection, STATE.name, records)


def drop_recorded(connection: Connection, topic: str) -> None:
    """Drop the tables, views or macros that a topic lists, and its entries."""
    for name, kind in read_state(connection, topic).items():
        quoted = ".".join(map(quote_name, name.split(".")))
        # If it is now of another kind, it is a user's, and its name is found to be taken.
        with suppress(duckdb.CatalogException):
            connection.execute(f"DROP {kind} IF EXISTS {quoted}")
    write_state(connection, topic, {})


def write_manifest(connection: Connection, manifest: Manifest) -> None:
    """Store the manifest, which makes the file a complete backup of the lake."""
    write_state(connection, "manifest", {})
    text = quote_text(encode_manifest(manifest).decode())  # too large to wrap in JSON once more
    connection.execute(f"INSERT INTO {STATE.name} VALUES ('manifest', 'json', {text})")


def read_manifest(connection: Connection, subject: object) -> Manifest | None:
    """Read the manifest that the file was built from. Returns None if it is unreadable."""
    try:
        text = read_state(connection, "manifest").get("json", "")
        return decode_manifest(text.encode(), subject)
    except (ValueError, duckdb.Error):
        return None
