"""The changes between two snapshots, as the rules in sql/changes find them."""

from collections.abc import Sequence
from contextlib import suppress

import duckdb

from sigmart_warehouse.analysis.findings import Change
from sigmart_warehouse.analysis.policy import drop_excluded
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import DIFF_COLUMNS
from sigmart_warehouse.schema.sql_catalog import in_folder


def changes_between(
    home: Home, old_id: str, new_id: str, exclude: Sequence[str] = ()
) -> list[Change]:
    """List the changes between two snapshots, the most severe first."""
    rows = _stored_changes(home, old_id, new_id)
    if rows is None:
        rows = Query.named("snapshot_changes", old_id=old_id, new_id=new_id).rows(home)
    return drop_excluded(map(Change.from_record, rows.records()), exclude)


def _stored_changes(home: Home, old_id: str, new_id: str) -> Rows | None:
    columns = [column.name for column in DIFF_COLUMNS]
    # Not bound, since DuckDB imports pandas and NumPy to look at a bound value.
    pair = f"WHERE old_id = {quote_text(old_id)} AND new_id = {quote_text(new_id)}"
    is_stored = f"SELECT 1 FROM release_pairs {pair}"
    stored = f"SELECT {', '.join(map(quote_name, columns))} FROM changes {pair} ORDER BY position"
    with (
        connect(home, query=f"{is_stored}; {stored}") as connection,
        # A warehouse that an older sigmart published lacks these tables, or some columns.
        suppress(duckdb.CatalogException, duckdb.BinderException),
    ):
        if connection.execute(is_stored).fetchall():
            return Rows(columns, connection.execute(stored).fetchall())
    return None


def change_kinds() -> list[str]:
    """List every value that the `change` column can have."""
    return [file.fields["rule"] for file in in_folder("changes") if "rule" in file.fields]
