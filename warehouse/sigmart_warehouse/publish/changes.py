"""Keeps the `changes` table equal to the diffs of all consecutive releases."""

from collections.abc import Callable, Sequence

from sigmart_warehouse.publish.parallel import AT_ONCE, execute_parallel
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import DIFF_COLUMNS, PAIR_COLUMNS

_PAIR = ", ".join(column.name for column in PAIR_COLUMNS)
_DIFF = ", ".join(quote_name(column.name) for column in DIFF_COLUMNS)
# A pair is kept only if all that describes it still holds, such as its dates.
_DELETE_OUTDATED = f"""
DELETE FROM release_pairs
WHERE list_has_any([old_id, new_id], ?::VARCHAR[]) OR (old_id, new_id) IN (
    SELECT (old_id, new_id) FROM (
        SELECT {_PAIR}, project, version_key, old_released_at FROM release_pairs
        EXCEPT FROM consecutive_releases
    )
)
"""
_DELETE_UNPAIRED = (
    "DELETE FROM changes WHERE (old_id, new_id) NOT IN (SELECT (old_id, new_id) FROM release_pairs)"
)
_MISSING = """
SELECT old_id, new_id FROM consecutive_releases ANTI JOIN release_pairs USING (old_id, new_id)
ORDER BY library, project, version_key
"""
_MISCOUNTED = """
SELECT count(*) FROM release_pairs
FULL JOIN (SELECT old_id, new_id, count(*) AS found FROM changes GROUP BY ALL)
    USING (old_id, new_id)
WHERE changes IS DISTINCT FROM coalesce(found, 0)
"""
# A diff's plan is so large that these passes of the optimizer cost more time than they save.
_SLOW_PASSES = """
SELECT string_agg(name, ',') FROM duckdb_optimizers()
WHERE name IN ('projection_pullup', 'statistics_propagation')
"""

DiffProgress = Callable[[int, int], None]  # receives the numbers of finished and of all diffs


def update_changes(
    connection: Connection, replaced_ids: Sequence[str], progress: DiffProgress
) -> int:
    """Compare the pairs that are new, or whose rows were replaced. Returns how many there were."""
    if connection.execute(_DELETE_OUTDATED, [list(replaced_ids)]).fetchall() != [(0,)]:
        connection.execute(_DELETE_UNPAIRED)
    pairs = connection.execute(_MISSING).fetchall()
    if not pairs:
        return 0
    # The diff of a large library builds lists, which cannot spill to the disk as loading does.
    connection.execute("RESET memory_limit")
    [(passes,)] = connection.execute(_SLOW_PASSES).fetchall()
    connection.execute(f"SET disabled_optimizers = {quote_text(passes or '')}")
    if len(pairs) >= AT_ONCE:
        # A diff is thousands of small steps, and sharing those between threads wastes CPU time.
        connection.execute("SET threads = 1")
    progress(0, len(pairs))
    statements = [_insert_statement(old_id, new_id) for old_id, new_id in pairs]
    execute_parallel(connection, statements, lambda done: progress(done, len(pairs)))
    connection.execute("RESET disabled_optimizers; RESET threads")
    connection.execute("INSERT INTO release_pairs BY NAME FROM summarized_pairs")
    return len(pairs)


def _insert_statement(old_id: str, new_id: str) -> str:
    old, new = quote_text(old_id), quote_text(new_id)
    return (
        f"INSERT INTO changes BY NAME SELECT {_PAIR}, {_DIFF}, position "
        f"FROM (SELECT *, row_number() OVER () AS position FROM snapshot_changes({old}, {new})), "
        f"(FROM consecutive_releases WHERE old_id = {old} AND new_id = {new})"
    )


def forget_changes(connection: Connection) -> None:
    """Empty the tables, so that new rules compare every pair again."""
    connection.execute("TRUNCATE changes; TRUNCATE release_pairs")


def has_all_changes(connection: Connection) -> bool:
    """Whether each pair still has as many rows as its diff gave."""
    return connection.execute(_MISCOUNTED).fetchall() == [(0,)]
