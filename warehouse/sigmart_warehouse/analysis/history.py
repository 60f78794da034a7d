"""Lays out the history of one callable as the rows of `sigmart show`."""

from sigmart_warehouse.analysis.show import CallableDetails
from sigmart_warehouse.core.formats import Record, Rows

COLUMNS = [
    *("name", "names", "signatures", "version", "source", "param", "has_default", "value"),
    *("effective", "first_seen", "last_seen", "added_in", "removed_in"),
]


def history_rows(found: CallableDetails) -> Rows:
    """Build one row for each period of the callable and each default of its parameters."""
    shared = {
        "name": found.name,
        "names": found.names,
        "signatures": found.signatures,
        "version": found.release.version,
        "source": found.release.source,
    }
    params = dict.fromkeys(row["param"] for row in found.params + found.param_spans)
    records = (found.spans or [{}]) + [
        row for param in filter(None, params) for row in _param_rows(found, param)
    ]
    return Rows(COLUMNS, [tuple(map({**row, **shared}.get, COLUMNS)) for row in records])


def _param_rows(found: CallableDetails, param: str) -> list[Record]:
    spans, defaults, shown = (
        [row for row in rows if row["param"] == param]
        for rows in (found.param_spans, found.default_spans, found.params)
    )
    current = max(shown, key=lambda row: row["value"] is not None, default={})
    if not defaults:
        return [{**current, **life} for life in spans or [{}]]
    rows = [dict(row) for row in defaults]
    for span in spans:
        starts = [row for row in rows if row["first_seen"] == span["first_seen"]]
        ends = [row for row in rows if row["last_seen"] == span["last_seen"]]
        (starts or rows)[0]["added_in"] = span["added_in"]
        (ends or rows)[-1]["removed_in"] = span["removed_in"]
    return rows
