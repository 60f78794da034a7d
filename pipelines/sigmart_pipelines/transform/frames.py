"""The tables that hold what a reader found, before they are tied to a snapshot."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, count, repeat
from operator import attrgetter
from typing import Any

import polars as pl

from sigmart_pipelines.readers import records
from sigmart_warehouse.schema import tables
from sigmart_warehouse.schema.declarations import Table

Frames = dict[str, pl.DataFrame]

SIGNATURE_KEY = ["module", "full_name", "ordinal"]
# Each with the order of its rows, which makes equal content give equal frames.
READ_TABLES = {
    tables.MODULES: ["module"],
    tables.CLASSES: ["module", "full_name"],
    tables.CALLABLES: SIGNATURE_KEY,
    tables.PARAMS: [*SIGNATURE_KEY, "position"],
    tables.DEFAULTS: [*SIGNATURE_KEY, "position"],
    tables.VARIABLES: ["module", "full_name"],
    tables.CROSS_REFS: ["module", "name"],
    tables.DIAGNOSTICS: ["module"],
}
_OF_MODULE = {
    tables.CLASSES: ("classes", records.Class),
    tables.CALLABLES: ("signatures", records.Signature),
    tables.VARIABLES: ("variables", records.Variable),
    tables.CROSS_REFS: ("cross_refs", records.CrossRef),
    tables.DIAGNOSTICS: ("diagnostics", records.Diagnostic),
}
_CALLABLE = ("module", "full_name")
# For the digest. The rest follows from other tables, and would be most of the work.
_TELLING_COLUMNS = {
    "names": pl.col("public_name", "is_primary"),
    "params": pl.exclude("module"),
    "defaults": pl.exclude("module"),
    "diagnostics": pl.col("code", "name"),
}
_ADDED_LATER = {"callable_id", *(column.name for column in tables.SNAPSHOT_COLUMNS)}
_MODULE_FIELDS = [name for name in tables.MODULES.column_names if name not in _ADDED_LATER]


@cache
def own_schema(table: Table) -> dict[str, pl.DataType]:
    return {name: type for name, type in table.polars_schema().items() if name not in _ADDED_LATER}


def frame_of(table: Table, fields: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> pl.DataFrame:
    """The fields of `rows` that are columns of the table."""
    # A slice of one long list is far quicker than turning the rows with zip.
    values = list(chain.from_iterable(rows))
    return pl.DataFrame(
        [
            _series(name, values[fields.index(name) :: len(fields)], type)
            for name, type in own_schema(table).items()
            if name in fields
        ]
    )


def _series(name: str, values: Sequence[Any], type: pl.DataType) -> pl.Series:
    if not values or (values[0] is None and values.count(None) == len(values)):
        return pl.Series(name, [], type).extend_constant(None, len(values))
    if type == pl.List(pl.String):  # polars would make a series of each list
        joined = _series(name, ["\n".join(each) for each in values], pl.String())
        return joined.str.split("\n").list.filter(pl.element() != "")
    try:
        return pl.Series(name, values, type)
    except (UnicodeEncodeError, TypeError):
        return pl.Series(name, [_without_surrogates(each) for each in values], type)


def _without_surrogates(value: Any) -> Any:
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def flatten(modules: Iterable[records.Module], notes: Sequence[records.Diagnostic]) -> Frames:
    whole = list(modules)
    names = pl.DataFrame([_series("module", [each.module for each in whole], pl.String())])
    rows = [tuple(getattr(each, name) for name in _MODULE_FIELDS) for each in whole]
    frames = {"modules": frame_of(tables.MODULES, _MODULE_FIELDS, rows)}
    for table, (attribute, record) in _OF_MODULE.items():
        frames[table.name] = _children(names, table, record, map(attrgetter(attribute), whole))
    frames["callables"] = frames["callables"].with_columns(ordinal=_counted_within(*_CALLABLE))
    frames |= _parameters(frames["callables"], [s for each in whole for s in each.signatures])
    frames["diagnostics"] = _with_notes(frames["diagnostics"], notes)
    return _sorted(
        {table.name: frames[table.name].select(*own_schema(table)) for table in READ_TABLES}
    )


def _children(
    parents: pl.DataFrame, table: Table, record: Any, groups: Iterable[Sequence[tuple[Any, ...]]]
) -> pl.DataFrame:
    """The records of each group, beside the row of `parents` that it belongs to."""
    lists = list(groups)
    own = frame_of(table, record._fields, list(chain.from_iterable(lists)))
    index = list(chain.from_iterable(map(repeat, count(), map(len, lists))))
    index_series = pl.Series("parent", index, pl.UInt32)
    return parents[index_series].hstack(own).with_columns(index_series)


def _parameters(callables: pl.DataFrame, signatures: list[records.Signature]) -> Frames:
    lists = [each.params for each in signatures]
    params = _children(callables.select(SIGNATURE_KEY), tables.PARAMS, records.Param, lists)
    params = params.with_columns(position=_counted_within("parent"))
    defaults = [param.default for param in chain.from_iterable(lists)]
    # There are few distinct ones: in a mypy cache, all are the same.
    distinct = {id(each): each for each in defaults if each}
    place = dict(zip(distinct, count()))
    index = pl.Series([place.get(id(each)) for each in defaults], dtype=pl.UInt32)
    owners = params.select(*SIGNATURE_KEY, "position", param="name").filter(index.is_not_null())
    values = frame_of(tables.DEFAULTS, records.Default._fields, list(distinct.values()))
    return {"params": params, "defaults": owners.hstack(values[index.drop_nulls()])}


def _counted_within(*columns: str) -> pl.Expr:
    return pl.int_range(pl.len(), dtype=pl.Int32).over(columns)


def _with_notes(diagnostics: pl.DataFrame, notes: Sequence[records.Diagnostic]) -> pl.DataFrame:
    """With those of the whole extract, which have no module, first."""
    general = frame_of(tables.DIAGNOSTICS, records.Diagnostic._fields, notes)
    return pl.concat([general, diagnostics], how="diagonal").select(diagnostics.columns)


def concatenated(batches: Sequence[Frames], notes: Sequence[records.Diagnostic]) -> Frames:
    """What `flatten` gives for all modules, from what it gave for runs of them."""
    frames = {
        name: pl.concat([batch[name] for batch in batches], rechunk=True) for name in batches[0]
    }
    frames["diagnostics"] = _with_notes(frames["diagnostics"], notes)
    return frames if frames["modules"]["module"].is_sorted() else _sorted(frames)


def merge_partial(earlier: Frames, later: Frames) -> Frames:
    """The later modules, and those earlier ones that were not read again."""
    unread = later["modules"].filter(~pl.col("is_read"))["module"]
    failed = set(unread) & set(earlier["modules"]["module"])
    fresh = pl.col("module").is_in(list(set(later["modules"]["module"]) - failed))
    return _sorted(
        {
            name: pl.concat(
                [earlier[name].filter(~fresh), frame.filter(fresh.fill_null(True))], how="diagonal"
            ).select(frame.columns)
            for name, frame in later.items()
        }
    )


def _sorted(frames: Frames) -> Frames:
    return {
        table.name: frames[table.name].sort(order, maintain_order=True)
        for table, order in READ_TABLES.items()
    }


def content_digest(library: str, source: str, frames: Frames) -> str:
    """Equal for equal content, however the input was saved."""
    digest = hashlib.sha256(f"{library} {source}".encode(errors="replace"))
    for name, frame in frames.items():
        if name == "diagnostics":  # most tell of the files; these decide if a removal is proven
            frame = frame.filter(pl.col("code").str.contains("^run_time_|^skipped_name$"))
        buffer = io.BytesIO()
        telling = frame.select(_TELLING_COLUMNS.get(name, pl.all()))
        telling.with_columns(pl.col(pl.List(pl.String)).list.join(" ")).write_csv(buffer)
        digest.update(buffer.getbuffer())
    return digest.hexdigest()
