"""Runs the diff, and keeps the `changes` table equal to the diffs of all consecutive releases."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sigmart_warehouse.core.batching import split_by_weight
from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.publish.releases import date_changes
from sigmart_warehouse.publish.stamp import digest_of
from sigmart_warehouse.publish.state_table import Connection, read_state, write_state
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import DIFF_COLUMNS, PAIR_COLUMNS
from sigmart_warehouse.schema.sql_catalog import diff_steps, reached_from, sql_files

Pair = tuple[str, str]  # the ids of the old and the new snapshot

_NAMES_AT_ONCE = 300_000  # the steps hold the names of all the snapshots of a pass in memory
_PAIR = ", ".join(column.name for column in PAIR_COLUMNS)
_DIFF = ", ".join(quote_name(column.name) for column in DIFF_COLUMNS)
# A pair is kept only if all that describes it still holds, such as its dates.
_DELETE_OUTDATED = f"""
DELETE FROM release_pairs
WHERE list_has_any([old_id, new_id], {{replaced}}::VARCHAR[]) OR (old_id, new_id) IN (
    SELECT old_id, new_id FROM (
        SELECT {_PAIR}, project, version_key, old_released_at FROM release_pairs
        EXCEPT FROM internal.consecutive_releases
    )
)
"""
_DELETE_UNPAIRED = (
    "DELETE FROM changes WHERE (old_id, new_id) NOT IN (SELECT old_id, new_id FROM release_pairs)"
)
_MARK_COMPARED = """
UPDATE releases SET is_compared = NOT is_compared
WHERE is_compared <> (
    coalesce(ordinal, 1) = 1
    OR (library, project, version_key) IN (SELECT library, project, version_key FROM release_pairs)
)
"""
_MISSING = """
SELECT old_id, new_id
FROM internal.consecutive_releases ANTI JOIN release_pairs USING (old_id, new_id)
ORDER BY library, project, version_key
"""
_MISCOUNTED = """
SELECT count(*) FROM release_pairs
FULL JOIN (SELECT old_id, new_id, count(*) AS found FROM changes GROUP BY ALL)
    USING (old_id, new_id)
WHERE changes IS DISTINCT FROM coalesce(found, 0)
"""


@contextmanager
def compared(connection: Connection, requested_pairs: str) -> Iterator[None]:
    """Run the diff's steps as temporary tables, of which `listed_changes` is the result.

    `requested_pairs` is a query with the columns `pair`, `old_id` and `new_id`.
    """
    steps = {"requested_pairs": requested_pairs} | {step.name: step.code for step in diff_steps()}
    # DuckDB 2.0 misreads a filter on a struct's field that its statistics show to be true or NULL.
    connection.execute("SET disabled_optimizers = 'statistics_propagation'")
    for name, query in steps.items():
        connection.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS\n{query}")
    connection.execute("RESET disabled_optimizers")
    yield
    connection.execute(";".join(f"DROP TABLE temp.{name}" for name in steps))


def one_pair(old_id: str, new_id: str) -> str:
    """Write the query that asks `compared` for the diff of any two snapshots."""
    return f"SELECT 1 AS pair, {quote_text(old_id)} AS old_id, {quote_text(new_id)} AS new_id"


@cache
def _rules_digest() -> str:
    return digest_of([file.text for file in reached_from("pair_changes")])


def drop_outdated_changes(connection: Connection, replaced_ids: list[str]) -> None:
    """Delete the diffs that other rules made, or whose releases are no longer neighbours."""
    if read_state(connection, "diff") != (state := {"rules": _rules_digest()}):
        connection.execute("TRUNCATE changes; TRUNCATE release_pairs")
        write_state(connection, "diff", state)
    replaced = f"[{', '.join(map(quote_text, replaced_ids))}]"
    if connection.execute(_DELETE_OUTDATED.format(replaced=replaced)).fetchall() != [(0,)]:
        connection.execute(_DELETE_UNPAIRED)
    connection.execute(_MARK_COMPARED)


def count_pending(connection: Connection) -> int:
    """Count the pairs of consecutive releases that are not compared yet."""
    return len(connection.execute(_MISSING).fetchall())


def pending_batches(connection: Connection, manifest: Manifest) -> list[list[Pair]]:
    """List the pairs that are not compared yet, in batches that one pass can hold."""
    pairs = connection.execute(_MISSING).fetchall()
    names = {snapshot.snapshot_id: snapshot.rows("names") for snapshot in manifest.snapshots}
    return split_by_weight(pairs, [names[new_id] for _, new_id in pairs], _NAMES_AT_ONCE)


def store_changes(connection: Connection, pairs: list[Pair]) -> None:
    """Compare pairs of consecutive releases in one pass, and store the result."""
    # A diff builds lists, which cannot spill to the disk as loading does.
    connection.execute("RESET memory_limit")
    requested = f"""
        SELECT row_number() OVER (ORDER BY library, project, version_key) AS pair, *
        FROM internal.consecutive_releases
        WHERE new_id IN ({", ".join(quote_text(new_id) for _, new_id in pairs)})
    """
    with compared(connection, requested):
        connection.execute(f"""
            INSERT INTO changes BY NAME
            SELECT {_PAIR}, {_DIFF}, position, noted_in, noted_by
            FROM listed_changes JOIN requested_pairs USING (pair)
            LEFT JOIN (\n{sql_files()["noted_changes"].code}\n) USING (pair, position)
            ORDER BY pair, position
        """)
        summary = sql_files()["summarized_pairs"].code
        connection.execute(f"INSERT INTO release_pairs BY NAME\n{summary}")
    date_changes(connection, "changed_in IS NULL")
    connection.execute(_MARK_COMPARED)


def has_all_changes(connection: Connection) -> bool:
    """Whether each pair still has as many rows as its diff gave."""
    return connection.execute(_MISCOUNTED).fetchall() == [(0,)]
