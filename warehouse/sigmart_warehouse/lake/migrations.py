"""The steps from each storage format to the next.

A new nullable column or a changed SQL file needs none. Anything else that an existing manifest or
Parquet file would not fit needs one: append it to MIGRATIONS, which raises the format version.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl

Document = dict[str, Any]


@dataclass(frozen=True)
class Migration:
    """The change from one format to the next, as pure functions that may be run again."""

    manifest: Callable[[Document], Document] = dict  # of the manifest's JSON
    # Of one snapshot's tables, by name. None leaves the Parquet files as they are.
    tables: "Callable[[dict[str, pl.DataFrame]], dict[str, pl.DataFrame]] | None" = None


MIGRATIONS = [
    # To format 2, which only adds tables and manifest keys. It has a number of its own because an
    # older sigmart would drop those keys, with the users' SQL and release dates, when it writes.
    Migration(),
]


def format_version() -> int:
    """Return the format that this sigmart writes."""
    return 1 + len(MIGRATIONS)


def migrations_from(version: int) -> list[Migration]:
    """List the migrations that lead from a format to the current one."""
    return MIGRATIONS[version - 1 :]
