"""Makes a DuckDB database hold what a manifest lists, touching only what differs."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from sigmart_warehouse.core.identity import identify
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Problem, Snapshot
from sigmart_warehouse.publish.changes import drop_outdated_changes, has_all_changes
from sigmart_warehouse.publish.releases import date_changes, write_listings, write_releases
from sigmart_warehouse.publish.row_loader import delete_snapshots, insert_snapshots
from sigmart_warehouse.publish.stamp import code_digests
from sigmart_warehouse.publish.state_table import (
    Connection,
    create_state,
    drop_recorded,
    insert_records,
    read_state,
    write_manifest,
    write_state,
)
from sigmart_warehouse.publish.user_files import install_user_files
from sigmart_warehouse.publish.user_objects import names_in_use, refuse_taken_names
from sigmart_warehouse.schema.declarations import in_snapshots, quote_text
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.sql_catalog import SqlFile, installable, sql_files
from sigmart_warehouse.schema.storage import (
    PLAIN_TABLES,
    SHARED_TABLES,
    SIGNATURE_VIEWS,
    internal_tables,
)
from sigmart_warehouse.schema.tables import LAKE_TABLES

# The signature of a class that has no constructor.
_EMPTY_SIGNATURE = """
INSERT INTO internal.signature_params (signature_key, overload, is_counted) VALUES (0, 0, true)
"""


@dataclass
class LoadResult:
    """What loading a manifest did."""

    added: list[Snapshot]
    warnings: list[Problem]
    # DuckDB leaves deleted rows in the file's bytes, and those of a scan may hold secrets.
    has_deleted_scans: bool


def drop_outdated(connection: Connection, subject: object, *, from_scratch: bool) -> bool:
    """Drop the objects that another version made, or all. Returns whether the tables went too."""
    meta = read_state(connection, "meta")
    with_tables = from_scratch or meta.get("tables") != code_digests()["tables"]
    if not with_tables and meta == code_digests():
        return False
    create_state(connection)
    names = {file.qualified_name for file in installable()}
    drop_recorded(connection, "user_sql")
    drop_recorded(connection, "object")
    if with_tables:
        names |= _table_kinds().keys()
        drop_recorded(connection, "table")
    refuse_taken_names(connection, names, subject)
    return with_tables


def create_tables(connection: Connection) -> None:
    """Create sigmart's tables, with no rows."""
    create_state(connection)
    statements = [
        "CREATE SCHEMA IF NOT EXISTS internal",
        *(f"CREATE TABLE internal.{name} ({sql})" for name, sql in internal_tables().items()),
        *(table.ddl() for table in PLAIN_TABLES),
        *(shared.table.ddl(shared.view()) for shared in SHARED_TABLES),
        *(table.ddl(sql_files()[table.name].code) for table in SIGNATURE_VIEWS),
        _EMPTY_SIGNATURE,
    ]
    connection.execute(";\n".join(["BEGIN", *statements, "COMMIT"]))
    write_state(connection, "table", _table_kinds())
    for topic in ("snapshot", "listing", "exact"):
        write_state(connection, topic, {})


def _table_kinds() -> dict[str, str]:
    declared = {table.name: "TABLE" if table in PLAIN_TABLES else "VIEW" for table in ALL_TABLES}
    return declared | {f"internal.{name}": "TABLE" for name in internal_tables()}


def install_sql(connection: Connection) -> None:
    """Create the views and macros, and compute the stored models."""
    files = installable()
    connection.execute("\n;".join(["BEGIN", *(file.ddl() for file in files), "COMMIT"]))
    write_state(connection, "object", {file.qualified_name: file.object_type for file in files})
    write_state(connection, "meta", code_digests())


def load(connection: Connection, lake: Lake, manifest: Manifest) -> LoadResult:
    """Delete and insert rows until the tables match the manifest. It compares no releases."""
    loaded = read_state(connection, "snapshot")
    wanted = {snapshot.snapshot_id: snapshot.folder for snapshot in manifest.snapshots}
    gone = [id_ for id_, folder in loaded.items() if wanted.get(id_) != folder]
    added = [new for new in manifest.snapshots if loaded.get(new.snapshot_id) != new.folder]
    scans = []
    if gone:
        scans = connection.execute(f"FROM usage_scans WHERE {in_snapshots(gone)}").fetchall()
        delete_snapshots(connection, gone)
    insert_snapshots(connection, lake, added)
    has_sql = bool(read_state(connection, "object"))
    if has_new_rows := bool(added or gone or not has_sql):
        _write_facts(connection, manifest)
        if has_sql:
            _refresh_stored_models(connection, gone, [new.snapshot_id for new in added])
        else:
            install_sql(connection)
        write_state(connection, "snapshot", wanted)
    relisted = write_listings(connection, manifest)
    if has_new_rows or relisted:
        write_releases(connection)
        drop_outdated_changes(connection, gone)
    if relisted:
        date_changes(connection, f"library IN ({', '.join(map(quote_text, relisted))})")
    write_manifest(connection, manifest)
    connection.execute("DELETE FROM diagnostics WHERE snapshot_id IS NULL")
    insert_records(connection, "diagnostics", list(map(vars, manifest.problems)))
    return LoadResult(added, install_user_files(connection, manifest.user_files), bool(scans))


def _write_facts(connection: Connection, manifest: Manifest) -> None:
    snapshots = [snapshot for snapshot in manifest.snapshots if snapshot.source != USAGE]
    records = [
        {
            "snapshot_id": snapshot.snapshot_id,
            "project": release.project,
            "is_stub": release.is_stub,
            "is_supplement": release.is_supplement,
            "known_as": sorted(release.known_as),
            **{table: snapshot.rows(table) for table in ("callables", "params", "defaults")},
        }
        for snapshot, release in zip(snapshots, identify(snapshots), strict=True)
    ]
    connection.execute("TRUNCATE internal.snapshot_facts")
    insert_records(connection, "internal.snapshot_facts", records)


def matches_manifest(connection: Connection, manifest: Manifest) -> bool:
    """Whether sigmart's objects all exist, with their columns and the manifest's row counts."""
    try:
        for table in LAKE_TABLES:
            query = f"SELECT snapshot_id, count(*) FROM {table.name} GROUP BY snapshot_id"
            counts = dict(connection.sql(query).fetchall())
            counts.pop(None, None)
            listed = {
                snapshot.snapshot_id: rows
                for snapshot in manifest.snapshots
                if (rows := snapshot.rows(table.name))
            }
            columns = connection.sql(f"FROM {table.name}").columns
            if list(columns) != table.column_names or counts != listed:
                return False
        return has_all_changes(connection) and not missing_objects(connection)
    except duckdb.ProgrammingError:
        return False


def missing_objects(connection: Connection) -> list[str]:
    """List sigmart's tables, views and macros that someone has dropped."""
    recorded = read_state(connection, "table") | read_state(connection, "object")
    return sorted(recorded.keys() - names_in_use(connection))


def _refresh_stored_models(
    connection: Connection, replaced_ids: Sequence[str], added_ids: Sequence[str]
) -> None:
    """Compute the stored models again, as far as their headers say that they may have changed."""
    stored = [file for file in installable() if file.object_type == "TABLE"]

    def rows_of(view: str) -> set[tuple[object, ...]]:
        return set(connection.execute(f"SELECT snapshot_id, * FROM internal.{view}").fetchall())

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
        connection.execute(f"DELETE FROM {file.qualified_name} WHERE {in_snapshots(replaced_ids)}")
    if added_ids:
        rows = f"FROM (\n{file.code}\n) WHERE {in_snapshots(added_ids)}"
        connection.execute(f"INSERT INTO {file.qualified_name} {rows}")
