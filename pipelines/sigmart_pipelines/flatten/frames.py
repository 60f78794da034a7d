"""The tables that hold what a reader found, before they are tied to a snapshot."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from sigmart_pipelines import records
from sigmart_warehouse import tables
from sigmart_warehouse.schema import Table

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
_ADDED_LATER = {"callable_id", *(column.name for column in tables.SNAPSHOT_COLUMNS)}
_MODULE_FIELDS = [name for name in tables.MODULES.column_names if name not in _ADDED_LATER]


def own_schema(table: Table) -> dict[str, pl.DataType]:
    return {name: type for name, type in table.polars_schema().items() if name not in _ADDED_LATER}


def frame_of(table: Table, fields: Sequence[str], rows: Sequence[tuple[Any, ...]]) -> pl.DataFrame:
    """The fields of `rows` that are columns of the table."""
    values = dict(zip(fields, zip(*rows, strict=True), strict=True)) if rows else {}
    schema = own_schema(table).items()
    return pl.DataFrame(
        [_series(name, values[name] if rows else (), type) for name, type in schema]
    )


def _series(name: str, values: Sequence[Any], type: pl.DataType) -> pl.Series:
    try:
        return pl.Series(name, values, type)
    except (UnicodeEncodeError, TypeError):
        return pl.Series(name, [_without_surrogates(each) for each in values], type)


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_surrogates(each) for each in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def flatten(modules: Iterable[records.Module], notes: Sequence[records.Diagnostic]) -> Frames:
    rows: dict[Table, list[tuple[Any, ...]]] = {table: [] for table in READ_TABLES}
    callables, params, defaults = rows[tables.CALLABLES], rows[tables.PARAMS], rows[tables.DEFAULTS]
    for module in modules:
        scope = (module.module,)
        rows[tables.MODULES].append(tuple(getattr(module, name) for name in _MODULE_FIELDS))
        rows[tables.CLASSES] += [scope + each for each in module.classes]
        rows[tables.VARIABLES] += [scope + each for each in module.variables]
        rows[tables.CROSS_REFS] += [scope + each for each in module.cross_refs]
        rows[tables.DIAGNOSTICS] += [scope + each for each in module.diagnostics]
        seen: Counter[str] = Counter()
        for signature in module.signatures:
            key = (module.module, signature.full_name, seen[signature.full_name])
            seen[signature.full_name] += 1
            callables.append(key + signature)
            for position, param in enumerate(signature.params):
                params.append((*key, position, *param))
                if param.default is not None:
                    defaults.append((*key, position, param.name, *param.default))
    rows[tables.DIAGNOSTICS] += [(None, *each) for each in notes]
    fields = {
        tables.MODULES: _MODULE_FIELDS,
        tables.CLASSES: ["module", *records.Class._fields],
        tables.CALLABLES: [*SIGNATURE_KEY, *records.Signature._fields],
        tables.PARAMS: [*SIGNATURE_KEY, "position", *records.Param._fields],
        tables.DEFAULTS: [*SIGNATURE_KEY, "position", "param", *records.Default._fields],
        tables.VARIABLES: ["module", *records.Variable._fields],
        tables.CROSS_REFS: ["module", *records.CrossRef._fields],
        tables.DIAGNOSTICS: ["module", *records.Diagnostic._fields],
    }
    return _sorted({table.name: frame_of(table, fields[table], rows[table]) for table in rows})


def add_up(earlier: Frames, later: Frames) -> Frames:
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
    """Equal for equal content. Diagnostics tell how a file was saved, so they do not count."""
    digest = hashlib.sha256(f"{library} {source}".encode(errors="replace"))
    for name, frame in frames.items():
        if name != "diagnostics":
            buffer = io.BytesIO()
            lists = pl.col(pl.List(pl.String))
            frame.with_columns(lists.list.join(" ")).write_csv(buffer)
            digest.update(buffer.getbuffer())
    return digest.hexdigest()
