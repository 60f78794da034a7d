"""What could not be read when a snapshot was loaded."""

from collections.abc import Iterable, Sequence

from sigmart_warehouse.analysis.policy import is_excluded
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot

# The diagnostics which say that a part of the input is missing from its snapshot.
_UNREAD = "('unreadable_module', 'partly_parsed', 'bad_record', 'skipped_file')"


def unread_parts(
    home: Home, snapshots: Iterable[LoadedSnapshot], exclude: Sequence[str] = ()
) -> list[str]:
    """Name each module or record of these snapshots that was not read, with its file and cause.

    A private module counts too, since public names may be defined in it. An excluded one does not.
    """
    parts = []
    for snapshot in dict.fromkeys(snapshots):
        query = Query(
            f"SELECT DISTINCT module, origin, message FROM diagnostics WHERE code IN {_UNREAD} "
            f"AND severity != 'info' AND snapshot_id = {literal(snapshot.snapshot_id)} ORDER BY ALL"
        )
        parts += [
            f"{module or snapshot.library} ({origin}): {message}"
            for module, origin, message in query.rows(home).values
            if not (module and is_excluded(module, exclude))
        ]
    return parts
