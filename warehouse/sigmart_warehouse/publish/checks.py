"""The checks that a staged warehouse must pass before it is published."""

from collections.abc import Callable, Iterator

from sigmart_warehouse.core.batching import split_by_weight
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.publish.parallel import execute_parallel
from sigmart_warehouse.publish.staging import StagedWarehouse
from sigmart_warehouse.schema.declarations import Table, quote_name, quote_text
from sigmart_warehouse.schema.tables import TABLES

Check = Callable[[StagedWarehouse], list[str]]
# Yields queries for the offending rows of a table, each with a description of those rows.
Queries = Callable[[list[Snapshot], Table], Iterator[tuple[str, str]]]
_ROWS_AT_ONCE = 2_000_000  # the hash tables of more would spill to the disk


def _rows(batch: list[Snapshot], table: str) -> str:
    ids = ", ".join(quote_text(snapshot.snapshot_id) for snapshot in batch)
    return f"(FROM {table} WHERE snapshot_id IN ({ids}))"


def _offenders(staged: StagedWarehouse, queries_of: Queries) -> list[str]:
    labels = {snapshot.snapshot_id: snapshot.label for snapshot in staged.added}
    offenders = []
    sizes = [sum(file.rows for file in snapshot.files.values()) for snapshot in staged.added]
    # Every key holds its snapshot's id, so snapshots can be checked apart.
    for batch in split_by_weight(staged.added, sizes, _ROWS_AT_ONCE):
        filled = [table for table in TABLES if any(snapshot.rows(table.name) for snapshot in batch)]
        queries = dict(query for table in filled for query in queries_of(batch, table))
        counting = [
            f"SELECT snapshot_id, count(*) FROM ({query}) GROUP BY ALL" for query in queries
        ]
        counted = zip(queries.values(), execute_parallel(staged.connection, counting), strict=True)
        offenders += [f"{labels[id_]}: {n} {what}" for what, found in counted for id_, n in found]
    return offenders


def unique_keys(staged: StagedWarehouse) -> list[str]:
    """No two rows of a table share its key."""
    return _offenders(staged, _repeated_keys)


def _repeated_keys(batch: list[Snapshot], table: Table) -> Iterator[tuple[str, str]]:
    if table.key:
        query = (
            f"SELECT min(snapshot_id) AS snapshot_id FROM {_rows(batch, table.name)} "
            f"GROUP BY {', '.join(map(quote_name, table.key))} HAVING count(*) > 1"
        )
        yield query, f"repeated keys in {table.name}"


def no_orphan_rows(staged: StagedWarehouse) -> list[str]:
    """Every row's snapshot, module, callable or parameter exists."""
    return _offenders(staged, _orphans)


def _orphans(batch: list[Snapshot], table: Table) -> Iterator[tuple[str, str]]:
    for parent in table.references:
        columns = list(map(quote_name, parent.columns))
        query = (
            f"SELECT snapshot_id FROM {_rows(batch, table.name)} "
            f"ANTI JOIN {_rows(batch, parent.table)} USING ({', '.join(columns)}) "
            f"WHERE {' AND '.join(f'{column} IS NOT NULL' for column in columns)}"
        )
        yield query, f"rows of {table.name} not in {parent.table}"


def counts_match_lake(staged: StagedWarehouse) -> list[str]:
    """Each table has as many rows as the manifest lists for it."""
    offenders = []
    for table in TABLES:
        query = f"SELECT count(snapshot_id) FROM {table.name}"
        [(found,)] = staged.connection.sql(query).fetchall()
        expected = sum(snapshot.rows(table.name) for snapshot in staged.manifest.snapshots)
        if found != expected:
            offenders.append(f"{table.name} has {found} rows, and the lake {expected}")
    return offenders


CHECKS: tuple[Check, ...] = (unique_keys, no_orphan_rows, counts_match_lake)


def check_failure(home: Home, offenders: list[str]) -> SigmartError:
    """Build the error for failed checks."""
    return SigmartError(
        home.database,
        f"not updated, because a check failed: {'; '.join(offenders[:3])}",
        "Run `sigmart rebuild`. If that fails too, `sigmart remove` the snapshot that is named.",
    )
