"""What sigmart records in the DuckDB file about that file."""

import duckdb

from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.lake.manifest_format import decode_manifest, encode_manifest
from sigmart_warehouse.schema.declarations import Column, Table

Connection = duckdb.DuckDBPyConnection

SCHEMA = "_sigmart"
STATE = Table(
    f"{SCHEMA}.state",
    grain="fact that sigmart keeps about this file; not for use in queries",
    columns=(
        Column(
            "topic",
            "VARCHAR",
            "meta, manifest, snapshot, or table and object for what sigmart created.",
        ),
        Column("name", "VARCHAR", "The setting, snapshot id or object."),
        Column("value", "VARCHAR", "Its value, folder in the lake, or type."),
    ),
)


def create_state(connection: Connection) -> None:
    query = f"FROM duckdb_tables() WHERE schema_name = '{SCHEMA}' AND table_name = 'state'"
    if not connection.sql(query).fetchall():
        connection.execute(f"CREATE SCHEMA IF NOT EXISTS {SCHEMA}; {STATE.ddl()}")


def read_state(connection: Connection, topic: str) -> dict[str, str]:
    query = f"SELECT name, value FROM {STATE.name} WHERE topic = ?"
    try:
        return dict(connection.execute(query, [topic]).fetchall())
    except duckdb.CatalogException:  # a file that sigmart did not make
        return {}


def write_state(connection: Connection, topic: str, facts: dict[str, str]) -> None:
    connection.execute(f"DELETE FROM {STATE.name} WHERE topic = ?", [topic])
    connection.execute(
        f"INSERT INTO {STATE.name} SELECT ?, unnest(?::VARCHAR[]), unnest(?::VARCHAR[])",
        [topic, list(facts), list(facts.values())],
    )


def write_manifest(connection: Connection, manifest: Manifest) -> None:
    """With this and its rows, the file is a whole backup of the lake."""
    write_state(connection, "manifest", {"json": encode_manifest(manifest).decode()})


def read_manifest(connection: Connection, subject: object) -> Manifest | None:
    """The one that the file was built from."""
    try:
        text = read_state(connection, "manifest").get("json", "")
        return decode_manifest(text.encode(), subject)
    except (ValueError, duckdb.Error):
        return None
