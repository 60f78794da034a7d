"""How the Python API returns rows and warnings to its caller."""

import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    import polars as pl


def to_frame(
    rows: Rows,
    *,
    int32: Sequence[str] = (),
    int64: Sequence[str] = (),
    booleans: Sequence[str] = (),
    lists: Sequence[str] = (),
    times: Sequence[str] = (),
) -> "pl.DataFrame":
    """Build a polars frame. Columns are text unless they are listed under another type."""
    import polars as pl

    schema: dict[str, pl.DataType] = dict.fromkeys(rows.columns, pl.String())
    schema |= dict.fromkeys(int32, pl.Int32()) | dict.fromkeys(int64, pl.Int64())
    schema |= dict.fromkeys(booleans, pl.Boolean()) | dict.fromkeys(lists, pl.List(pl.String))
    schema |= dict.fromkeys(times, pl.Datetime("us"))
    return pl.DataFrame(rows.values, schema=schema, orient="row")


def warn_caller(messages: Iterable[str]) -> None:
    """Issue warnings that point at the line which called the public function."""
    for message in messages:
        warnings.warn(message, stacklevel=3)
