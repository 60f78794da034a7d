"""Checks the Parquet files, the manifest and the DuckDB file against each other."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple

import duckdb

from sigmart_warehouse.core.errors import SigmartError, first_line
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake, LakeDamage, manifest_keys
from sigmart_warehouse.lake.manifest import Manifest, Snapshot
from sigmart_warehouse.lake.migrations import format_version
from sigmart_warehouse.publish.crash_marker import unfinished_since
from sigmart_warehouse.publish.published_file import attach_read_only
from sigmart_warehouse.publish.row_loader import lake_rows
from sigmart_warehouse.publish.stamp import code_digests, pending_diffs, write_ahead_logs
from sigmart_warehouse.publish.state_table import Connection, read_manifest, read_state
from sigmart_warehouse.publish.table_loader import missing_objects
from sigmart_warehouse.publish.transaction import (
    WAITING,
    StatusCallback,
    is_behind,
    no_status,
    require_home,
)
from sigmart_warehouse.publish.user_objects import read_every_table
from sigmart_warehouse.repair.rebuild import unrecoverable_remedy
from sigmart_warehouse.schema.declarations import Table, quote_name
from sigmart_warehouse.schema.tables import LAKE_TABLES

_REBUILD = "Run `sigmart rebuild`."


class HomeProblem(NamedTuple):
    """Something wrong with a file of the home, and what to do about it."""

    severity: str  # error, or info if it does no harm
    file: str
    problem: str
    remedy: str


def _error(file: object, problem: str, remedy: str = _REBUILD) -> HomeProblem:
    return HomeProblem("error", str(file), problem, remedy)


def verify_home(home: Home, report_status: StatusCallback = no_status) -> list[HomeProblem]:
    """Compare the Parquet files, the manifest and the DuckDB file, without changing any."""
    require_home(home)
    lake = Lake.of(home)
    with ExitStack() as stack:
        with suppress(SigmartError):  # a read-only home has no writer to wait for
            stack.enter_context(home.locked(lambda: report_status(WAITING)))
        problems, connection = _open_warehouse(home, stack)
        try:
            manifest = lake.manifest()
        except LakeDamage as error:
            return [_error(error.subject, error.cause), *problems]
        built_from = connection and read_manifest(connection, home.database)
        if not manifest.number or (built_from and is_behind(manifest, built_from)):
            return [
                _error(lake.store.describe("manifests"), "the newest manifest is missing"),
                *problems,
            ]
        if not (manifest.snapshots or manifest.retired or home.database.exists()):
            problems = []  # nothing was ever loaded, so no warehouse is missing
        problems += _manifest_copies(lake, manifest)
        loaded_ids = read_state(connection, "snapshot") if connection else {}
        damage = {snapshot.snapshot_id: lake.damage(snapshot) for snapshot in manifest.snapshots}
        problems += _parquet_files(manifest, damage, loaded_ids)
        if connection:
            intact = [
                snapshot for snapshot in manifest.snapshots if not damage[snapshot.snapshot_id]
            ]
            problems += _warehouse(home, connection, lake, manifest, intact)
        return problems + list(_leftovers(home, lake, manifest))


def _open_warehouse(home: Home, stack: ExitStack) -> tuple[list[HomeProblem], Connection | None]:
    if not home.database.exists():
        return [_error(home.database, "it is missing")], None
    try:
        connection = stack.enter_context(attach_read_only(home.database))
        read_every_table(connection)
    except duckdb.Error as error:
        if "WAL" in str(error) and (logs := write_ahead_logs(home.database)):
            return [_error(logs[0], "this write-ahead log does not match the warehouse")], None
        return [_error(home.database, f"it is damaged ({first_line(error)})")], None
    return [], connection


def _manifest_copies(lake: Lake, manifest: Manifest) -> Iterator[HomeProblem]:
    for key in manifest_keys(manifest.number):
        if not lake.read_manifest(key):
            yield _error(
                lake.store.describe(key), "this copy of the manifest is missing or damaged"
            )


def _parquet_files(
    manifest: Manifest, damage: dict[str, dict[str, LakeDamage]], loaded_ids: dict[str, str]
) -> Iterator[HomeProblem]:
    lost = [
        snapshot.snapshot_id
        for snapshot in manifest.snapshots
        if damage[snapshot.snapshot_id] and loaded_ids.get(snapshot.snapshot_id) != snapshot.folder
    ]
    for snapshot_id, errors in damage.items():
        restore = "Run `sigmart rebuild`, which restores it from the warehouse's rows."
        remedy = unrecoverable_remedy(lost) if snapshot_id in lost else restore
        yield from (_error(error.subject, error.cause, remedy) for error in errors.values())


def _warehouse(
    home: Home, connection: Connection, lake: Lake, manifest: Manifest, intact: list[Snapshot]
) -> Iterator[HomeProblem]:
    file = home.database
    if manifest.format_version < format_version():
        yield _error(home.root, f"it is in the older format {manifest.format_version}")
        return
    if read_state(connection, "meta") != code_digests():
        yield _error(file, "it was built by another version of sigmart")
        return
    if missing := missing_objects(connection):
        yield _error(file, f"it lacks {', '.join(missing[:5])}")
    loaded_ids = read_state(connection, "snapshot")
    if loaded_ids != {snapshot.snapshot_id: snapshot.folder for snapshot in manifest.snapshots}:
        yield _error(file, "it is behind the lake, as happens after an interrupted run")
        return
    unknown = loaded_ids.keys() - {snapshot.snapshot_id for snapshot in intact}
    for table in LAKE_TABLES:
        if problem := _differences(connection, lake, table, intact, unknown):
            yield _error(file, f"the table {table.name} {problem}")


def _differences(
    connection: Connection, lake: Lake, table: Table, intact: list[Snapshot], unknown: set[str]
) -> str | None:
    columns = ", ".join(map(quote_name, table.column_names))

    def digests(rows: str) -> dict[str, int]:
        query = f"SELECT snapshot_id, sum(hash({columns})) FROM ({rows}) GROUP BY snapshot_id"
        return dict(connection.sql(query).fetchall())

    try:
        found = digests(f"FROM {table.name} WHERE snapshot_id IS NOT NULL")
    except duckdb.ProgrammingError:
        return "is missing, or lacks a column"
    # The table's own columns fill in for those that older files lack.
    rows = lake_rows(lake, table, intact)
    expected = digests(f"(FROM {table.name} LIMIT 0) UNION ALL BY NAME {rows}") if rows else {}
    ids = sorted((found.keys() | expected.keys()) - unknown)
    labels = {snapshot.snapshot_id: snapshot.label for snapshot in intact}
    differing = [
        labels.get(snapshot_id, snapshot_id)
        for snapshot_id in ids
        if found.get(snapshot_id) != expected.get(snapshot_id)
    ]
    return f"differs from the lake for {', '.join(differing[:3])}" if differing else None


def _leftovers(home: Home, lake: Lake, manifest: Manifest) -> Iterator[HomeProblem]:
    if unfinished_since(home):
        yield HomeProblem(
            "info", str(home.root), "a run was interrupted", "The next run cleans up."
        )
    elif folders := lake.unlisted(manifest):
        problem = f"no manifest lists {len(folders)} of its folders"
        yield HomeProblem(
            "info", lake.store.describe("snapshots"), problem, "`sigmart prune` deletes them."
        )
    if pending := pending_diffs(home):
        problem = f"{pending} pairs of releases are not compared yet"
        yield HomeProblem("info", str(home.database), problem, "The next run compares them.")
    if home.set_aside.is_dir() and any(home.set_aside.iterdir()):
        problem = "it holds files that could not be used"
        yield HomeProblem(
            "info", str(home.set_aside), problem, "Delete it if none of your tables is missing."
        )
