"""Lays out the history of one callable as the rows of `sigmart show`."""

from sigmart_warehouse.analysis.show import Description
from sigmart_warehouse.core.formats import Record, Rows

COLUMNS = [
    *("name", "names", "signatures", "version", "source", "param", "has_default", "value"),
    *("effective", "first_seen", "last_seen", "added_in", "removed_in"),
]


def history_rows(found: Description) -> Rows:
    shared = {
        "name": found.name,
        "names": found.names,
        "signatures": found.signatures,
        "version": found.release.version,
        "source": found.release.source,
    }
    params = dict.fromkeys(each["param"] for each in found.params + found.param_spans)
    records = (found.spans or [{}]) + [
        row for param in filter(None, params) for row in _param_rows(found, param)
    ]
    return Rows(COLUMNS, [tuple(map({**each, **shared}.get, COLUMNS)) for each in records])


def _param_rows(found: Description, param: str) -> list[Record]:
    spans, defaults, shown = (
        [each for each in rows if each["param"] == param]
        for rows in (found.param_spans, found.default_spans, found.params)
    )
    current = max(shown, key=lambda each: each["value"] is not None, default={})
    if not defaults:
        return [{**current, **each} for each in spans or [{}]]
    rows = [dict(each) for each in defaults]
    for span in spans:
        starts = [each for each in rows if each["first_seen"] == span["first_seen"]]
        ends = [each for each in rows if each["last_seen"] == span["last_seen"]]
        (starts or rows)[0]["added_in"] = span["added_in"]
        (ends or rows)[-1]["removed_in"] = span["removed_in"]
    return rows
