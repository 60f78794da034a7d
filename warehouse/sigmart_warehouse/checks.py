"""What must hold of a staged warehouse before it is published. Each check lists its offenders."""

from collections.abc import Callable

from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.home import Home
from sigmart_warehouse.schema import Table, quote_name, quote_text
from sigmart_warehouse.side_by_side import side_by_side
from sigmart_warehouse.staging import Staged
from sigmart_warehouse.tables import TABLES

Check = Callable[[Staged], list[str]]


def _added_rows(staged: Staged, table: str) -> str:
    ids = ", ".join(quote_text(each.snapshot_id) for each in staged.added) or "NULL"
    return f"(FROM {table} WHERE snapshot_id IN ({ids}))"


def _added_tables(staged: Staged) -> list[Table]:
    return [table for table in TABLES if any(each.rows(table.name) for each in staged.added)]


def _offenders(staged: Staged, queries: dict[str, str]) -> list[str]:
    """Each query lists offending rows, and stands under the words for them."""
    labels = {each.snapshot_id: each.label for each in staged.manifest.snapshots}
    counting = [f"SELECT snapshot_id, count(*) FROM ({e}) GROUP BY ALL" for e in queries.values()]
    return [
        f"{labels[each]}: {count} {what}"
        for what, counts in zip(queries, side_by_side(staged.connection, counting), strict=True)
        for each, count in counts
    ]


def unique_keys(staged: Staged) -> list[str]:
    """No two rows of a table share its key."""
    queries = {
        f"repeated keys in {table.name}": (
            f"SELECT min(snapshot_id) AS snapshot_id FROM {_added_rows(staged, table.name)} "
            f"GROUP BY {', '.join(map(quote_name, table.key))} HAVING count(*) > 1"
        )
        for table in _added_tables(staged)
        if table.key
    }
    return _offenders(staged, queries)


def no_orphan_rows(staged: Staged) -> list[str]:
    """Every row's snapshot, module, callable or parameter exists."""
    queries = {}
    for table in _added_tables(staged):
        for parent in table.references:
            columns = list(map(quote_name, parent.columns))
            queries[f"rows of {table.name} not in {parent.table}"] = (
                f"SELECT snapshot_id FROM {_added_rows(staged, table.name)} "
                f"ANTI JOIN {_added_rows(staged, parent.table)} USING ({', '.join(columns)}) "
                f"WHERE {' AND '.join(f'{column} IS NOT NULL' for column in columns)}"
            )
    return _offenders(staged, queries)


def counts_match_lake(staged: Staged) -> list[str]:
    """Each table has as many rows as the manifest lists for it."""
    offenders = []
    for table in TABLES:
        query = f"SELECT count(snapshot_id) FROM {table.name}"
        [(found,)] = staged.connection.sql(query).fetchall()
        expected = sum(each.rows(table.name) for each in staged.manifest.snapshots)
        if found != expected:
            offenders.append(f"{table.name} has {found} rows, and the lake {expected}")
    return offenders


CHECKS: tuple[Check, ...] = (unique_keys, no_orphan_rows, counts_match_lake)


def check_failure(home: Home, offenders: list[str]) -> SigmartError:
    return SigmartError(
        home.database,
        f"not updated, because a check failed: {'; '.join(offenders[:3])}",
        "Run `sigmart rebuild`. If that fails too, `sigmart remove` the snapshot that is named.",
    )
