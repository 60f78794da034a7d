"""Makes a DuckDB database hold what a manifest lists, touching only what differs."""

import glob

import duckdb

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.lake import Lake
from sigmart_warehouse.manifest import FORMAT_VERSION, Manifest, Snapshot
from sigmart_warehouse.schema import Column, Table, quote_name
from sigmart_warehouse.sql_files import installable
from sigmart_warehouse.stamp import sql_digest, tables_digest
from sigmart_warehouse.tables import TABLES

STATE = Table(
    "_sigmart.state",
    grain="fact that sigmart keeps about this file; not for use in queries",
    columns=(
        Column("topic", "VARCHAR", "meta, snapshot, or table and object for what sigmart created."),
        Column("name", "VARCHAR", "The setting, snapshot id or object."),
        Column("value", "VARCHAR", "Its value, folder in the lake, or type."),
    ),
)


def bring_up_to_date(
    connection: duckdb.DuckDBPyConnection, lake: Lake, manifest: Manifest
) -> list[Snapshot]:
    """Returns the snapshots that had to be loaded."""
    if not connection.sql("FROM duckdb_schemas() WHERE schema_name = '_sigmart'").fetchall():
        connection.execute(f"CREATE SCHEMA _sigmart; {STATE.ddl()}")
    meta = read_state(connection, "meta")
    has_other_tables = meta.get("tables") != tables_digest()
    if has_other_tables:
        _create_tables(connection)
    if has_other_tables or meta.get("sql") != sql_digest():
        _install_sql(connection)
    digests = {"tables": tables_digest(), "sql": sql_digest()}
    _write_state(connection, "meta", {"format_version": str(FORMAT_VERSION), **digests})

    loaded = read_state(connection, "snapshot")
    wanted = {each.snapshot_id: each.folder for each in manifest.snapshots}
    gone = [each for each, folder in loaded.items() if wanted.get(each) != folder]
    added = [each for each in manifest.snapshots if loaded.get(each.snapshot_id) != each.folder]
    for table in TABLES:
        for snapshot_id in gone:
            connection.execute(f"DELETE FROM {table.name} WHERE snapshot_id = ?", [snapshot_id])
        _insert(connection, lake, table, [each for each in added if each.rows(table.name)])
    _write_state(connection, "snapshot", wanted)
    _write_problems(connection, manifest)
    return added


def read_state(connection: duckdb.DuckDBPyConnection, topic: str) -> dict[str, str]:
    query = f"SELECT name, value FROM {STATE.name} WHERE topic = ?"
    return dict(connection.execute(query, [topic]).fetchall())


def _write_state(connection: duckdb.DuckDBPyConnection, topic: str, facts: dict[str, str]) -> None:
    connection.execute(f"DELETE FROM {STATE.name} WHERE topic = ?", [topic])
    connection.execute(
        f"INSERT INTO {STATE.name} SELECT ?, unnest(?::VARCHAR[]), unnest(?::VARCHAR[])",
        [topic, list(facts), list(facts.values())],
    )


def _drop_own(connection: duckdb.DuckDBPyConnection, topic: str) -> None:
    for name, kind in read_state(connection, topic).items():
        connection.execute(f"DROP {kind} IF EXISTS {quote_name(name)}")


def _create_tables(connection: duckdb.DuckDBPyConnection) -> None:
    _drop_own(connection, "table")
    connection.execute(";\n".join(["BEGIN", *(table.ddl() for table in TABLES), "COMMIT"]))
    _write_state(connection, "table", {table.name: "TABLE" for table in TABLES})
    _write_state(connection, "snapshot", {})


def _install_sql(connection: duckdb.DuckDBPyConnection) -> None:
    _drop_own(connection, "object")
    files = installable()
    connection.execute(";\n".join(["BEGIN", *(file.ddl() for file in files), "COMMIT"]))
    _write_state(connection, "object", {file.name: file.object_type for file in files})


def _insert(
    connection: duckdb.DuckDBPyConnection, lake: Lake, table: Table, snapshots: list[Snapshot]
) -> None:
    if not snapshots:
        return
    paths = [str(lake.store.local_path(each.file_key(table.name))) for each in snapshots]
    try:
        # By name, so that files written before a column was added still load.
        connection.execute(
            f"INSERT INTO {table.name} BY NAME "
            "FROM read_parquet(?, union_by_name = true, hive_partitioning = false)",
            [[glob.escape(path) for path in paths]],
        )
    except duckdb.InvalidInputException as error:
        raise SigmartError(
            lake.store.local_path("snapshots"),
            f"a Parquet file is damaged ({str(error).splitlines()[0]})",
            "Restore it from a backup, or load the inputs into a new --home.",
        ) from error


def _write_problems(connection: duckdb.DuckDBPyConnection, manifest: Manifest) -> None:
    connection.execute("DELETE FROM diagnostics WHERE snapshot_id IS NULL")
    if problems := manifest.problems:
        connection.execute(
            "INSERT INTO diagnostics BY NAME SELECT unnest(?, recursive := true)",
            [[vars(each) for each in problems]],
        )
