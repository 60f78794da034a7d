"""Lays out the history of one callable as the rows of `sigmart show`."""

from sigmart_warehouse.analysis.show import CallableDetails
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Record, Rows
from sigmart_warehouse.core.suggestions import did_you_mean

_MEANING = ("description", "choices", "deprecated")  # as they are in the release that is shown
COLUMNS = [
    *("name", "names", "signatures", "version", "source", "param", "has_default", "value"),
    *("effective", "first_seen", "last_seen", "added_in", "removed_in"),
    *("added", "removed", "replaced", "first_seen_at", "last_seen_at"),
    *_MEANING,
]


def history_rows(found: CallableDetails, only_param: str | None = None) -> Rows:
    """Build one row for each period of the callable and each default of its parameters."""
    shared = {
        "name": found.name,
        "names": found.names,
        "signatures": found.signatures,
        "version": found.release.version,
        "source": found.release.source,
    }
    params = dict.fromkeys(row["param"] for row in found.params + found.param_spans)
    if only_param is not None:
        if only_param not in params:
            known = list(filter(None, params))
            remedy = did_you_mean(only_param, known) or f"It has: {', '.join(known) or 'none'}."
            raise SigmartError(
                found.name, f"has no parameter {only_param} in any loaded release", remedy
            )
        params = {only_param: None}
    records = (found.spans or [{}]) + [
        row for param in filter(None, params) for row in _param_rows(found, param)
    ]
    for number, row in enumerate(records):
        meaning = found.meanings.get(row.get("param"), {})
        records[number] = {**row, **{column: meaning.get(column) for column in _MEANING}}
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
        (starts or rows)[0].update(added_in=span["added_in"], added=span["added"])
        (ends or rows)[-1].update(removed_in=span["removed_in"], removed=span["removed"])
    return rows
