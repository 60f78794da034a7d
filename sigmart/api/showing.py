"""Looking up one callable."""

from typing import TYPE_CHECKING

from sigmart_warehouse.analysis.show import Description, Record, describe
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    import polars as pl

COLUMNS = [
    *("name", "names", "signatures", "version", "source", "param", "has_default", "value"),
    *("effective", "first_seen", "last_seen", "added_in", "removed_in"),
]


def show(
    name: str, *, version: str | None = None, source: str | None = None, home: StrPath | None = None
) -> "pl.DataFrame":
    """A callable's names, signatures and history, in the newest release that has it or `version`.

    Rows without a `param` say when the callable came and went. Each parameter has a row for every
    default that it has had, whatever the `source`.
    """
    import polars as pl

    lists = pl.List(pl.String())
    schema: dict[str, pl.DataType] = dict.fromkeys(COLUMNS, pl.String())
    schema.update(names=lists, signatures=lists, has_default=pl.Boolean())
    rows = history_rows(describe(Home.locate(home), name, version, source))
    return pl.DataFrame(rows.values, schema=schema, orient="row")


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
