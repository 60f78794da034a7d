"""The changes between two snapshots, as the rules in sql/changes find them."""

from collections.abc import Sequence

from sigmart_warehouse.analysis.findings import Change
from sigmart_warehouse.analysis.policy import drop_excluded
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.changes import compared, one_pair
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.schema.declarations import quote_name, quote_text
from sigmart_warehouse.schema.derived_tables import DIFF_COLUMNS
from sigmart_warehouse.schema.sql_catalog import in_folder


def changes_between(
    home: Home, old_id: str, new_id: str, exclude: Sequence[str] = ()
) -> list[Change]:
    """List the changes between two snapshots, the most severe first."""
    columns = [column.name for column in DIFF_COLUMNS]
    select = f"SELECT {', '.join(map(quote_name, columns))}"
    # Not bound, since DuckDB imports pandas and NumPy to look at a bound value.
    pair = f"WHERE old_id = {quote_text(old_id)} AND new_id = {quote_text(new_id)}"
    with connect(home) as connection:
        if connection.execute(f"SELECT 1 FROM release_pairs {pair}").fetchall():
            rows = connection.execute(f"{select} FROM changes {pair} ORDER BY position").fetchall()
        else:
            with compared(connection, one_pair(old_id, new_id)):
                query = f"{select} FROM listed_changes ORDER BY position"
                rows = connection.execute(query).fetchall()
    return drop_excluded(map(Change.from_record, Rows(columns, rows).records()), exclude)


def change_kinds() -> list[str]:
    """List every value that the `change` column can have."""
    return [file.fields["rule"] for file in in_folder("changes") if "rule" in file.fields]
