"""What could not be read when a snapshot was loaded."""

from collections.abc import Iterable

from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.declarations import in_snapshots


def load_warnings(home: Home, snapshot_id: str) -> list[str]:
    """List a snapshot's warnings, each with the file that it concerns."""
    query = Query(
        "SELECT origin || ': ' || message FROM diagnostics WHERE severity = 'warning' "
        f"AND snapshot_id = {literal(snapshot_id)} ORDER BY origin"
    )
    return [message for (message,) in query.rows(home).values]


def unreadable_modules(home: Home, snapshot_ids: Iterable[str]) -> list[str]:
    """List the modules of these snapshots that could not be parsed."""
    query = Query(
        "SELECT DISTINCT module FROM diagnostics JOIN modules USING (snapshot_id, module) "
        "WHERE code = 'unreadable_module' AND NOT is_read "
        f"AND {in_snapshots(snapshot_ids)} ORDER BY module"
    )
    return [module for (module,) in query.rows(home).values]
