"""Makes a DuckDB database hold what a manifest lists, touching only what differs."""

import glob
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Manifest, Problem, Snapshot
from sigmart_warehouse.publish.changes import (
    DiffProgress,
    forget_changes,
    has_all_changes,
    update_changes,
)
from sigmart_warehouse.publish.parallel import execute_parallel
from sigmart_warehouse.publish.stamp import sql_digest, tables_digest
from sigmart_warehouse.publish.state_table import (
    Connection,
    create_state,
    drop_recorded,
    read_state,
    write_manifest,
    write_state,
)
from sigmart_warehouse.publish.user_files import drop_user_sql, install_user_files
from sigmart_warehouse.publish.user_objects import names_in_use, refuse_taken_names
from sigmart_warehouse.schema.declarations import Table, in_snapshots, quote_text
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.sql_catalog import SqlFile, installable
from sigmart_warehouse.schema.tables import TABLES


@dataclass
class LoadResult:
    """What loading a manifest did."""

    added: list[Snapshot]
    diffs: int  # the pairs of releases that were compared
    warnings: list[Problem]


def create_objects(connection: Connection) -> None:
    """Create sigmart's tables, views and macros in an empty database."""
    create_state(connection)
    _create_tables(connection)
    _install_sql(connection)


def update_objects(connection: Connection, subject: object, *, from_scratch: bool) -> None:
    """Recreate sigmart's objects if asked to, or if another version made them."""
    create_state(connection)
    meta = read_state(connection, "meta")
    new_tables = from_scratch or meta.get("tables") != tables_digest()
    if not new_tables and meta.get("sql") == sql_digest():
        return
    names = {file.name for file in installable()}
    drop_user_sql(connection)
    drop_recorded(connection, "object")
    if new_tables:
        names |= {table.name for table in ALL_TABLES}
        drop_recorded(connection, "table")
        connection.execute("CHECKPOINT")  # frees the old tables' blocks for the new ones
    refuse_taken_names(connection, names, subject)
    if new_tables:
        _create_tables(connection)
    forget_changes(connection)
    _install_sql(connection)


def load(
    connection: Connection, lake: Lake, manifest: Manifest, progress: DiffProgress
) -> LoadResult:
    """Delete and insert rows until the tables match the manifest."""
    loaded = read_state(connection, "snapshot")
    wanted = {snapshot.snapshot_id: snapshot.folder for snapshot in manifest.snapshots}
    gone = [
        snapshot_id for snapshot_id, folder in loaded.items() if wanted.get(snapshot_id) != folder
    ]
    added = [
        snapshot
        for snapshot in manifest.snapshots
        if loaded.get(snapshot.snapshot_id) != snapshot.folder
    ]
    for table in TABLES if gone else ():
        connection.execute(f"DELETE FROM {table.name} WHERE {in_snapshots(gone)}")
    largest_first = sorted(
        TABLES, key=lambda table: -sum(snapshot.rows(table.name) for snapshot in added)
    )
    sources = {table.name: lake_rows(lake, table, added) for table in largest_first}
    inserts = [f"INSERT INTO {table} BY NAME {rows}" for table, rows in sources.items() if rows]
    execute_parallel(connection, inserts)
    if added or gone:
        _refresh_stored_models(connection, gone, [snapshot.snapshot_id for snapshot in added])
    write_state(connection, "snapshot", wanted)
    write_manifest(connection, manifest)
    _write_problems(connection, manifest)
    diffs = update_changes(connection, gone, progress)
    return LoadResult(added, diffs, install_user_files(connection, manifest.user_files))


def lake_rows(lake: Lake, table: Table, snapshots: Sequence[Snapshot]) -> str | None:
    """Verify the snapshots' files of a table, and return a query that reads them, if any."""
    if not (filled := [snapshot for snapshot in snapshots if snapshot.rows(table.name)]):
        return None
    # In the order of their ids, so that DuckDB can skip the row groups of other snapshots.
    filled.sort(key=lambda snapshot: snapshot.snapshot_id)
    paths = [glob.escape(str(path)) for path in lake.checked_paths(filled, table.name)]
    # By name, so that files written before a column was added still load.
    options = "union_by_name = true, hive_partitioning = false"
    return f"FROM read_parquet([{', '.join(map(quote_text, paths))}], {options})"


def matches_manifest(connection: Connection, manifest: Manifest) -> bool:
    """Whether sigmart's objects all exist, with their columns and the manifest's row counts."""
    for table in TABLES:
        try:
            columns = connection.sql(f"FROM {table.name}").columns
            query = f"SELECT snapshot_id, count(*) FROM {table.name} GROUP BY snapshot_id"
            counts = dict(connection.sql(query).fetchall())
        except duckdb.ProgrammingError:
            return False
        counts.pop(None, None)
        listed = {
            snapshot.snapshot_id: rows
            for snapshot in manifest.snapshots
            if (rows := snapshot.rows(table.name))
        }
        if list(columns) != table.column_names or counts != listed:
            return False
    try:
        return has_all_changes(connection) and not missing_objects(connection)
    except duckdb.ProgrammingError:
        return False


def missing_objects(connection: Connection) -> list[str]:
    """List sigmart's views and macros that someone has dropped."""
    return sorted(read_state(connection, "object").keys() - names_in_use(connection))


def _refresh_stored_models(
    connection: Connection, replaced_ids: Sequence[str], added_ids: Sequence[str]
) -> None:
    """Compute the stored models again, as far as their headers say that they may have changed."""
    stored = [file for file in installable() if file.object_type == "TABLE"]

    def rows_of(view: str) -> set[tuple[object, ...]]:
        return set(connection.execute(f"SELECT snapshot_id, * FROM {view}").fetchall())

    views = {file.fields["members"] for file in stored if "members" in file.fields}
    before = {view: rows_of(view) for view in views}
    for file in stored:
        if file.fields.get("refresh") == "per snapshot":
            _refresh_snapshots(connection, file, replaced_ids, added_ids)
            continue
        if view := file.fields.get("members"):
            is_replaced = not {row[0] for row in before[view]}.isdisjoint(replaced_ids)
            if not is_replaced and rows_of(view) == before[view]:
                continue
        connection.execute(file.ddl())


def _refresh_snapshots(
    connection: Connection, file: SqlFile, replaced_ids: Sequence[str], added_ids: Sequence[str]
) -> None:
    if replaced_ids:
        connection.execute(f"DELETE FROM {file.name} WHERE {in_snapshots(replaced_ids)}")
    if added_ids:
        rows = f"FROM (\n{file.text}\n) WHERE {in_snapshots(added_ids)}"
        connection.execute(f"INSERT INTO {file.name} {rows}")


def _create_tables(connection: Connection) -> None:
    connection.execute(";\n".join(["BEGIN", *(table.ddl() for table in ALL_TABLES), "COMMIT"]))
    write_state(connection, "table", {table.name: "TABLE" for table in ALL_TABLES})
    write_state(connection, "snapshot", {})


def _install_sql(connection: Connection) -> None:
    files = installable()
    connection.execute(";\n".join(["BEGIN", *(file.ddl() for file in files), "COMMIT"]))
    write_state(connection, "object", {file.name: file.object_type for file in files})
    write_state(connection, "meta", {"tables": tables_digest(), "sql": sql_digest()})


def _write_problems(connection: Connection, manifest: Manifest) -> None:
    connection.execute("DELETE FROM diagnostics WHERE snapshot_id IS NULL")
    if problems := manifest.problems:
        connection.execute(
            "INSERT INTO diagnostics BY NAME SELECT unnest(?, recursive := true)",
            [[vars(problem) for problem in problems]],
        )
