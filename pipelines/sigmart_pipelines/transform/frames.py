"""Builds the frames that hold a reader's records, before they are tied to a snapshot."""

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
# The tables that readers fill, with their sort keys. Sorting makes equal content give equal frames.
READ_TABLES = {
    tables.MODULES: ["module"],
    tables.CLASSES: ["module", "full_name"],
    tables.CALLABLES: SIGNATURE_KEY,
    tables.PARAMS: [*SIGNATURE_KEY, "position"],
    tables.DEFAULTS: [*SIGNATURE_KEY, "position"],
    tables.KEYWORDS: [*SIGNATURE_KEY, "name"],
    tables.DEPRECATED_DEFINITIONS: ["module", "full_name", "param"],
    tables.WARNED_DEFINITIONS: ["module", "full_name"],
    tables.DEAD_NAMES: ["module", "full_name"],
    tables.VARIABLES: ["module", "full_name"],
    tables.CROSS_REFS: ["module", "name"],
    tables.DIAGNOSTICS: ["module"],
}
_MODULE_CHILDREN = {
    tables.CLASSES: ("classes", records.Class._fields),
    tables.CALLABLES: ("signatures", records.Signature._fields),
    tables.VARIABLES: ("variables", records.Variable._fields),
    tables.CROSS_REFS: ("cross_refs", records.CrossRef._fields),
    tables.DEPRECATED_DEFINITIONS: ("deprecations", records.Deprecation._fields),
    tables.WARNED_DEFINITIONS: ("warnings", records.CallWarning._fields),
    tables.DEAD_NAMES: ("dead_names", records.DeadName._fields),
    tables.DIAGNOSTICS: ("diagnostics", records.Diagnostic._fields),
}
_KEYWORD_FIELDS = (*records.Keyword._fields, *records.Param._fields, *records.Default._fields)
_NO_DEFAULT = (None,) * len(records.Default._fields)
_CALLABLE = ("module", "full_name")
# The columns that the digest covers. The others are derived, and would dominate its cost.
_DIGEST_COLUMNS = {
    "names": pl.col("public_name", "is_primary", "is_exported"),
    "params": pl.exclude("module"),
    "defaults": pl.exclude("module"),
    "diagnostics": pl.col("code", "name"),
}
_ADDED_LATER = {"callable_id", *(column.name for column in tables.SNAPSHOT_COLUMNS)}
_DERIVED = {
    "params": ("resolved_annotation",),
    "cross_refs": ("definition", "definition_kind"),
    "names": ("deprecated",),
}
_MODULE_FIELDS = [name for name in tables.MODULES.column_names if name not in _ADDED_LATER]


@cache
def own_schema(table: Table) -> dict[str, pl.DataType]:
    """Return a table's schema without the columns that are added when a snapshot is written."""
    later = _ADDED_LATER.union(_DERIVED.get(table.name, ()))
    return {name: type for name, type in table.polars_schema().items() if name not in later}


def build_frame(
    table: Table, fields: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> pl.DataFrame:
    """Build a frame from those fields of `rows` that are columns of the table."""
    # Slicing one long list is much faster than transposing the rows with zip.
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
        texts = [None if value is None else "\n".join(value) for value in values]
        joined = _series(name, texts, pl.String())
        return joined.str.split("\n").list.filter(pl.element() != "")
    try:
        return pl.Series(name, values, type)
    except (UnicodeEncodeError, TypeError):
        return pl.Series(name, [_without_surrogates(value) for value in values], type)


def _without_surrogates(value: Any) -> Any:
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def flatten(modules: Iterable[records.Module]) -> Frames:
    """Convert module records to sorted frames."""
    module_list = list(modules)
    names = pl.DataFrame(
        [_series("module", [module.module for module in module_list], pl.String())]
    )
    rows = [tuple(getattr(module, name) for name in _MODULE_FIELDS) for module in module_list]
    frames = {"modules": build_frame(tables.MODULES, _MODULE_FIELDS, rows)}
    for table, (attribute, fields) in _MODULE_CHILDREN.items():
        frames[table.name] = _child_frame(
            names, table, fields, map(attrgetter(attribute), module_list)
        )
    frames["callables"] = frames["callables"].with_columns(ordinal=_row_number_within(*_CALLABLE))
    frames |= _parameter_frames(
        frames["callables"], [s for module in module_list for s in module.signatures]
    )
    return _sort_frames(
        {table.name: frames[table.name].select(*own_schema(table)) for table in READ_TABLES}
    )


def _child_frame(
    parents: pl.DataFrame,
    table: Table,
    fields: Sequence[str],
    groups: Iterable[Sequence[tuple[Any, ...]]],
) -> pl.DataFrame:
    """Build a frame of each group's records, joined to the matching row of `parents`."""
    lists = list(groups)
    own = build_frame(table, fields, list(chain.from_iterable(lists)))
    index = list(chain.from_iterable(map(repeat, count(), map(len, lists))))
    index_series = pl.Series("parent", index, pl.UInt32)
    return parents[index_series].hstack(own).with_columns(index_series)


def _parameter_frames(callables: pl.DataFrame, signatures: list[records.Signature]) -> Frames:
    lists = [signature.params for signature in signatures]
    keys = callables.select(SIGNATURE_KEY)
    params = _child_frame(keys, tables.PARAMS, records.Param._fields, lists)
    params = params.with_columns(position=_row_number_within("parent"))
    defaults = [param.default for param in chain.from_iterable(lists)]
    # Convert each distinct default once. There are few, and a mypy cache has only one.
    distinct = {id(default): default for default in defaults if default}
    index_by_id = dict(zip(distinct, count()))
    index = pl.Series([index_by_id.get(id(default)) for default in defaults], dtype=pl.UInt32)
    owners = params.select(*SIGNATURE_KEY, "position", param="name").filter(index.is_not_null())
    values = build_frame(tables.DEFAULTS, records.Default._fields, list(distinct.values()))
    keywords = [[*map(_flatten_keyword, signature.keywords)] for signature in signatures]
    return {
        "params": params,
        "defaults": owners.hstack(values[index.drop_nulls()]),
        "keywords": _child_frame(keys, tables.KEYWORDS, _KEYWORD_FIELDS, keywords),
    }


def _flatten_keyword(keyword: records.Keyword) -> tuple[Any, ...]:
    return (*keyword, *keyword.param, *(keyword.param.default or _NO_DEFAULT))


def _row_number_within(*columns: str) -> pl.Expr:
    return pl.int_range(pl.len(), dtype=pl.Int32).over(columns)


def concat_batches(
    batches: Sequence[Frames], input_diagnostics: Sequence[records.Diagnostic]
) -> Frames:
    """Combine the frames of several batches into what `flatten` would give for all modules."""
    frames = {
        name: pl.concat([batch[name] for batch in batches], rechunk=True) for name in batches[0]
    }
    # These concern the whole input, and so have no module.
    general = build_frame(tables.DIAGNOSTICS, records.Diagnostic._fields, input_diagnostics)
    own = frames["diagnostics"]
    frames["diagnostics"] = pl.concat([general, own], how="diagonal").select(own.columns)
    return frames if frames["modules"]["module"].is_sorted() else _sort_frames(frames)


def merge_partial(earlier: Frames, later: Frames) -> Frames:
    """Combine the modules of a partial read with the earlier modules that it did not read."""
    unread = later["modules"].filter(~pl.col("is_read"))["module"]
    failed = set(unread) & set(earlier["modules"]["module"])
    fresh = pl.col("module").is_in(list(set(later["modules"]["module"]) - failed))
    return _sort_frames(
        {
            name: pl.concat(
                [earlier[name].filter(~fresh), frame.filter(fresh.fill_null(True))], how="diagonal"
            ).select(frame.columns)
            for name, frame in later.items()
        }
    )


def _sort_frames(frames: Frames) -> Frames:
    return {
        table.name: frames[table.name].sort(order, maintain_order=True)
        for table, order in READ_TABLES.items()
    }


def content_digest(library: str, source: str, frames: Frames) -> str:
    """Hash a snapshot's content, independently of how its input was saved."""
    digest = hashlib.sha256(f"{library} {source}".encode(errors="replace"))
    for name, frame in frames.items():
        if name == "diagnostics":  # only these codes affect whether a removal is proven
            frame = frame.filter(pl.col("code").str.contains("^run_time_|^skipped_name$"))
        buffer = io.BytesIO()
        selected = frame.select(_DIGEST_COLUMNS.get(name, pl.all()))
        selected.with_columns(pl.col(pl.List(pl.String)).list.join(" ")).write_csv(buffer)
        digest.update(buffer.getbuffer())
    return digest.hexdigest()
