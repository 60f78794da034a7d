"""Inserts and deletes the rows of snapshots, in the layout of schema/storage.py."""

import glob
from collections.abc import Iterator, Sequence

from sigmart_warehouse.core.batching import split_by_weight
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.schema.declarations import (
    Table,
    column_definitions,
    in_snapshots,
    quote_name,
    quote_text,
)
from sigmart_warehouse.schema.sql_catalog import sql_files
from sigmart_warehouse.schema.storage import PLAIN_TABLES, SHARED_TABLES, SharedTable
from sigmart_warehouse.schema.tables import DEFAULTS, KEYWORDS, LAKE_TABLES, NAMES, PARAMS

_ROWS_AT_ONCE = 1_000_000  # a batch is held in memory
_PLAIN = [table for table in LAKE_TABLES if table in PLAIN_TABLES]
_IN_BATCH = "library IN (SELECT DISTINCT library FROM new_snapshots)"
_INSERT_KEYS = """
INSERT INTO internal.snapshot_keys
SELECT
    (SELECT coalesce(max(snapshot_key), 0) FROM internal.snapshot_keys)
        + row_number() OVER (ORDER BY library, version_key, snapshot_id),
    snapshot_id, library, version, source
FROM new_snapshots
"""
_INSERT_DIGESTS = """
INSERT INTO internal.signature_digests
SELECT signature_key, library, digest FROM new_definitions WHERE is_new ORDER BY signature_key
"""
_INSERT_LINES = """
INSERT INTO internal.effective_lines
SELECT snapshot_key, split_part(callable_id, ':', 2)::INTEGER, position, effective_line
FROM new_defaults JOIN internal.snapshot_keys USING (snapshot_id)
WHERE effective_line IS NOT NULL
ORDER BY ALL
"""
_DELETE_SIGNATURES = """
DELETE FROM internal.signature_digests
WHERE library IN (SELECT library FROM gone) AND signature_key NOT IN (
    SELECT signature_key FROM internal.snapshot_callables SEMI JOIN kept USING (snapshot_key)
);
DELETE FROM internal.signature_params
WHERE signature_key > 0
    AND signature_key NOT IN (SELECT signature_key FROM internal.signature_digests)
"""


def lake_rows(lake: Lake, table: Table, snapshots: Sequence[Snapshot]) -> str | None:
    """Verify the snapshots' files of a table, and return a query that reads them, if any."""
    if not (filled := [snapshot for snapshot in snapshots if snapshot.rows(table.name)]):
        return None
    paths = [glob.escape(str(path)) for path in lake.checked_paths(filled, table.name)]
    # By name, so that files written before a column was added still load.
    options = "union_by_name = true, hive_partitioning = false"
    return f"FROM read_parquet([{', '.join(map(quote_text, paths))}], {options})"


def insert_snapshots(connection: Connection, lake: Lake, snapshots: Sequence[Snapshot]) -> None:
    """Load the snapshots' Parquet files, and store only the rows that are not stored yet."""
    loaded = connection.execute("SELECT DISTINCT library FROM snapshots").fetchall()
    for batch, are_first in _batches(snapshots, {library for (library,) in loaded}):
        for table in _PLAIN:
            if rows := lake_rows(lake, table, batch):
                connection.execute(f"INSERT INTO {table.name} BY NAME {rows}")
        ids = in_snapshots(snapshot.snapshot_id for snapshot in batch)
        connection.execute(f"CREATE TEMP TABLE new_snapshots AS FROM snapshots WHERE {ids}")
        connection.execute(_INSERT_KEYS)
        read = [PARAMS, DEFAULTS, KEYWORDS, *(shared.table for shared in SHARED_TABLES)]
        # `names` is most of all rows, and reading its files twice takes less than copying them.
        viewed = [] if are_first else [NAMES]
        kinds = {
            table.name: _read_new_rows(connection, lake, table, batch, as_view=table in viewed)
            for table in read
        }
        _insert_signatures(connection)
        for shared in SHARED_TABLES:
            if any(snapshot.rows(shared.table.name) for snapshot in batch):
                _insert_shared(connection, shared, are_first)
        for name, kind in {"snapshots": "TABLE", "definitions": "TABLE", **kinds}.items():
            connection.execute(f"DROP {kind} new_{name}")


def _batches(
    snapshots: Sequence[Snapshot], known: set[str]
) -> Iterator[tuple[list[Snapshot], bool]]:
    """Split the snapshots, and say of each batch whether all are the first of their libraries."""
    ordered = sorted(snapshots, key=lambda snapshot: snapshot.release_key)
    first = {
        snapshot.library: snapshot
        for snapshot in reversed(ordered)
        if snapshot.library not in known and snapshot.rows("snapshots")
    }
    later = [snapshot for snapshot in ordered if first.get(snapshot.library) is not snapshot]
    for group, are_first in ((list(reversed(first.values())), True), (later, False)):
        sizes = [sum(file.rows for file in snapshot.files.values()) for snapshot in group]
        for batch in split_by_weight(group, sizes, _ROWS_AT_ONCE):
            yield batch, are_first


def _read_new_rows(
    connection: Connection, lake: Lake, table: Table, batch: Sequence[Snapshot], *, as_view: bool
) -> str:
    """Create the temporary object new_TABLE, and return its kind."""
    rows = lake_rows(lake, table, batch)
    if rows and as_view:
        connection.execute(f"""
            CREATE TEMP VIEW new_{table.name} AS
            (FROM {table.name} LIMIT 0)  -- for the columns that older files lack
            UNION ALL BY NAME SELECT *, (file_index::BIGINT << 32) + file_row_number AS rowid {rows}
        """)
        return "VIEW"
    columns = (column for column in table.columns if column.name not in ("version", "source"))
    connection.execute(f"CREATE TEMP TABLE new_{table.name} ({column_definitions(columns)})")
    if rows:
        insert = f"INSERT INTO new_{table.name} BY NAME SELECT * EXCLUDE (version, source) {rows}"
        connection.execute(insert)
    return "TABLE"


def _insert_signatures(connection: Connection) -> None:
    files = sql_files()
    connection.execute(f"CREATE TEMP TABLE new_definitions AS\n{files['new_definitions'].code}")
    params = files["new_signature_params"].code
    connection.execute(f"INSERT INTO internal.signature_params BY NAME\n{params}")
    connection.execute(f"{_INSERT_DIGESTS};{_INSERT_LINES}")


def _insert_shared(connection: Connection, shared: SharedTable, are_first: bool) -> None:
    new, distinct = f"new_{shared.table.name}", f"internal.{shared.distinct_table}"
    names = [quote_name(column.name) for column in shared.shared_columns]
    columns = ", ".join(names)
    [(last,)] = connection.execute(f"SELECT coalesce(max(row_key), 0) FROM {distinct}").fetchall()
    if are_first:  # so every row is new, and no two are equal
        key = f"{last} + 1 + new.rowid"
        connection.execute(f"INSERT INTO {distinct} SELECT {key}, {columns} FROM {new} AS new")
        rows = f"{new} AS new"
    else:
        is_equal = " AND ".join(f"new.{name} IS NOT DISTINCT FROM stored.{name}" for name in names)
        stored = f"JOIN (FROM {distinct} WHERE {_IN_BATCH}) AS stored ON {is_equal}"
        connection.execute(f"""
            INSERT INTO {distinct}
            SELECT {last} + row_number() OVER (ORDER BY min(place)) AS row_key, {columns}
            FROM (SELECT new.rowid AS place, new.* FROM {new} AS new ANTI {stored})
            GROUP BY {columns} ORDER BY row_key
        """)
        key, rows = "stored.row_key", f"{new} AS new {stored}"
    narrow = ["snapshot_key", f"{key} AS row_key", *(f"new.{name}" for name in shared.narrow)]
    rows += " JOIN internal.snapshot_keys USING (snapshot_id)"
    if shared.has_signature:
        # A class without a constructor has the empty signature, whose key is 0.
        empty = "CASE WHEN new.full_name IS NOT NULL THEN 0 END"
        narrow += [f"coalesce(signature_key, {empty}) AS signature_key", "first_callable"]
        rows += """ LEFT JOIN new_definitions AS definition
            ON definition.snapshot_id = new.snapshot_id
            AND definition.module = new.module AND definition.full_name = new.full_name"""
    connection.execute(f"""
        INSERT INTO internal.{shared.narrow_table} BY NAME
        SELECT {", ".join(narrow)} FROM {rows} ORDER BY snapshot_key, row_key
    """)


def delete_snapshots(connection: Connection, snapshot_ids: Sequence[str]) -> None:
    """Delete the snapshots' rows, and the distinct rows that no other snapshot has."""
    is_gone = in_snapshots(snapshot_ids)
    connection.execute(f"""
        CREATE TEMP TABLE gone AS FROM internal.snapshot_keys WHERE {is_gone};
        DELETE FROM internal.snapshot_keys WHERE {is_gone};
        CREATE TEMP TABLE kept AS FROM internal.snapshot_keys SEMI JOIN gone USING (library)
    """)
    for table in _PLAIN:
        connection.execute(f"DELETE FROM {table.name} WHERE {is_gone}")
    for name in ("effective_lines", *(shared.narrow_table for shared in SHARED_TABLES)):
        keys = "SELECT snapshot_key FROM gone"
        connection.execute(f"DELETE FROM internal.{name} WHERE snapshot_key IN ({keys})")
    for shared in SHARED_TABLES:
        connection.execute(f"""
            DELETE FROM internal.{shared.distinct_table}
            WHERE library IN (SELECT library FROM gone) AND row_key NOT IN (
                SELECT row_key FROM internal.{shared.narrow_table}
                SEMI JOIN kept USING (snapshot_key)
            )
        """)
    connection.execute(f"{_DELETE_SIGNATURES}; DROP TABLE gone; DROP TABLE kept")
