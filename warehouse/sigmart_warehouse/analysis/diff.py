"""The changes between two snapshots, as the rules in sql/changes find them."""

from collections.abc import Sequence

from sigmart_warehouse.analysis.findings import Change
from sigmart_warehouse.analysis.policy import drop_excluded
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.sql_catalog import in_folder


def changes_between(
    home: Home, old_id: str, new_id: str, exclude: Sequence[str] = ()
) -> list[Change]:
    """List the changes between two snapshots, the most severe first."""
    rows = Query.named("snapshot_changes", old_id=old_id, new_id=new_id).rows(home)
    return drop_excluded(map(Change.from_record, rows.records()), exclude)


def change_kinds() -> list[str]:
    """List every value that the `change` column can have."""
    return [file.fields["rule"] for file in in_folder("changes") if "rule" in file.fields]
