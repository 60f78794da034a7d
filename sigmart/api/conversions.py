"""How the public functions take arguments, and return rows, warnings and files."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart_pipelines.config.settings import Settings
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import SigmartError, writing
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    import polars as pl

OneOrMany = str | Sequence[str] | None  # a repeatable option: one value or a list


def as_list(words: OneOrMany) -> list[str]:
    """Turn a repeatable option into a list."""
    return [words] if isinstance(words, str) else list(words or ())


def exclude_patterns(home: Home, exclude: OneOrMany) -> list[str]:
    """Combine the given exclude patterns with those in sigmart.toml."""
    return [*as_list(exclude), *Settings.find(home).exclude]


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


def save(home: Home, output: StrPath, content: bytes) -> Path:
    """Write a file atomically, refusing to overwrite a file of the warehouse."""
    path = Path(output).expanduser()
    target = path.resolve()
    if target in (home.database, home.stamp) or target.is_relative_to(home.lake):
        raise SigmartError(path, "is part of the warehouse", "Choose another file with -o.")
    with writing(path, "Choose another file with -o."):
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(content)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
    return path
