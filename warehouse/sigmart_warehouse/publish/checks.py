"""The checks on keys, references and row counts, for new Parquet files and for a warehouse."""

import glob
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import duckdb

from sigmart_warehouse.core.batching import split_by_weight
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Manifest, Snapshot
from sigmart_warehouse.publish.parallel import execute_parallel
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.schema.declarations import Table, in_snapshots, quote_name, quote_text
from sigmart_warehouse.schema.tables import LAKE_TABLES

UNIQUE_KEYS = "unique_keys"
NO_ORPHAN_ROWS = "no_orphan_rows"
COUNT_MATCHES_LAKE = "counts_match_lake"

_ROWS_AT_ONCE = 700_000  # the hash tables of more take memory, and are no faster

# Writes the subquery that reads the rows of some snapshots in a table.
_RowSource = Callable[[Sequence[Snapshot], str], str]


@dataclass
class CheckResult:
    """The result of one check on one table."""

    table: str
    name: str
    rows_examined: int = 0
    failures: list[tuple[Snapshot | None, str]] = field(default_factory=list)

    @property
    def messages(self) -> list[str]:
        """Each failure as text, with the snapshot that it concerns."""
        return [
            f"{snapshot.label}: {text}" if snapshot else text for snapshot, text in self.failures
        ]


class ChecksFailed(SigmartError):
    """A staged warehouse failed a check, and so was not published."""

    def __init__(self, home: Home, results: Sequence[CheckResult]) -> None:
        messages = [message for result in results for message in result.messages]
        super().__init__(
            home.database,
            f"not updated, because a check failed: {'; '.join(messages[:3])}",
            "Run `sigmart rebuild`. If that fails too, `sigmart remove` the snapshot that is "
            "named.",
        )
        self.results = results


def checks_of(table: Table) -> dict[str, str]:
    """Map the name of each check that applies to a table to its description."""
    checks = {}
    if table.key:
        checks[UNIQUE_KEYS] = f"No two rows have the same {', '.join(table.key)}."
    if table.references:
        parents = " and ".join(reference.table for reference in table.references)
        checks[NO_ORPHAN_ROWS] = f"Every row refers to an existing row of {parents}."
    return checks | {COUNT_MATCHES_LAKE: "The table has as many rows as its Parquet files."}


def check_new_files(lake: Lake, snapshots: Sequence[Snapshot]) -> dict[str, str]:
    """Check snapshots before they are committed. Returns what is wrong, by snapshot id."""

    def files(batch: Sequence[Snapshot], table: str) -> str:
        keys = [snapshot.file_key(table) for snapshot in batch if table in snapshot.files]
        paths = (quote_text(glob.escape(str(path))) for path in lake.store.local_paths(keys))
        return f"read_parquet([{', '.join(paths)}], hive_partitioning = false)"

    distinct = list({snapshot.snapshot_id: snapshot for snapshot in snapshots}.values())
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        results = _check_rows(connection, distinct, LAKE_TABLES, files, _all_queries)
    return {
        snapshot.snapshot_id: text
        for result in results
        for snapshot, text in result.failures
        if snapshot
    }


def check_warehouse(
    connection: Connection,
    manifest: Manifest,
    added: Sequence[Snapshot],
    unchecked: Sequence[Snapshot],
    *,
    thorough: bool,
) -> list[CheckResult]:
    """Check the row counts of the added snapshots, and the keys and references of the unchecked.

    With `thorough`, all rows are counted, and a table in which the unchecked snapshots have no rows
    is examined whole, so that no check passes after examining nothing.
    """

    def rows(batch: Sequence[Snapshot], table: str) -> str:
        return f"(FROM {table} WHERE {in_snapshots(snapshot.snapshot_id for snapshot in batch)})"

    changed = [table for table in LAKE_TABLES if _count(unchecked, table)]
    results = _check_rows(connection, unchecked, changed, rows, _key_queries)
    if thorough:
        others = [table for table in LAKE_TABLES if table not in changed]
        results += _check_rows(connection, manifest.snapshots, others, rows, _key_queries)
        return results + [
            _check_count(connection, table, manifest.snapshots) for table in LAKE_TABLES
        ]
    only = in_snapshots(snapshot.snapshot_id for snapshot in added)
    filled = [table for table in LAKE_TABLES if _count(added, table)]
    return results + [_check_count(connection, table, added, only) for table in filled]


def _count(snapshots: Sequence[Snapshot], table: Table) -> int:
    return sum(snapshot.rows(table.name) for snapshot in snapshots)


def _check_count(
    connection: Connection, table: Table, snapshots: Sequence[Snapshot], only: str = "true"
) -> CheckResult:
    query = f"SELECT count(snapshot_id) FROM {table.name} WHERE {only}"
    [(found,)] = connection.sql(query).fetchall()
    result = CheckResult(table.name, COUNT_MATCHES_LAKE, found)
    if found != (expected := _count(snapshots, table)):
        result.failures.append((None, f"{table.name} has {found} rows, and the lake {expected}"))
    return result


# A check's name, the words for its offending rows, and the query that lists their snapshot ids.
_Query = tuple[str, str, str]


def _check_rows(
    connection: Connection,
    snapshots: Sequence[Snapshot],
    tables: Sequence[Table],
    source: _RowSource,
    queries_of: Callable[[Table, Callable[[str], str]], Iterator[_Query]],
) -> list[CheckResult]:
    results = {
        (table.name, name): CheckResult(table.name, name, _count(snapshots, table))
        for table in tables
        for name in checks_of(table)
        if name != COUNT_MATCHES_LAKE
    }
    by_id = {snapshot.snapshot_id: snapshot for snapshot in snapshots}
    sizes = [sum(snapshot.rows(table.name) for table in tables) for snapshot in snapshots]
    # Every key contains its snapshot's id, so snapshots can be checked apart.
    for batch in split_by_weight(snapshots, sizes, _ROWS_AT_ONCE):
        queries = [
            (table.name, *query)
            for table in tables
            if _count(batch, table)
            for query in queries_of(table, partial(source, batch))
        ]
        counting = [
            f"SELECT snapshot_id, count(*) FROM ({sql}) GROUP BY ALL" for *_, sql in queries
        ]
        answers = execute_parallel(connection, counting)
        for (table_name, name, words, _), counts in zip(queries, answers, strict=True):
            result = results.setdefault((table_name, name), CheckResult(table_name, name))
            result.failures += [(by_id[id_], f"{count} {words}") for id_, count in counts]
    return list(results.values())


def _key_queries(table: Table, rows_of: Callable[[str], str]) -> Iterator[_Query]:
    if table.key:
        query = (
            f"SELECT min(snapshot_id) AS snapshot_id FROM {rows_of(table.name)} "
            f"GROUP BY {', '.join(map(quote_name, table.key))} HAVING count(*) > 1"
        )
        yield UNIQUE_KEYS, f"repeated keys in {table.name}", query
    for parent in table.references:
        columns = list(map(quote_name, parent.columns))
        query = (
            f"SELECT snapshot_id FROM {rows_of(table.name)} AS child "
            f"ANTI JOIN {rows_of(parent.table)} AS parent USING ({', '.join(columns)}) "
            f"WHERE {' AND '.join(f'{column} IS NOT NULL' for column in columns)}"
        )
        yield NO_ORPHAN_ROWS, f"rows of {table.name} not in {parent.table}", query


def _all_queries(table: Table, rows_of: Callable[[str], str]) -> Iterator[_Query]:
    """Also look for the NULLs that DuckDB would refuse to load."""
    yield from _key_queries(table, rows_of)
    required = [quote_name(column.name) for column in table.columns if not column.nullable]
    tests = " OR ".join(f"{column} IS NULL" for column in required)
    query = f"SELECT snapshot_id FROM {rows_of(table.name)} WHERE {tests}"
    yield "required_values", f"rows of {table.name} that lack a required value", query
