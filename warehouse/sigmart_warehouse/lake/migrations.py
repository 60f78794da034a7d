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


def _without_api(frames: "dict[str, pl.DataFrame]") -> "dict[str, pl.DataFrame]":
    """Move what only `api` held to `names` and `params`, and correct the effective defaults."""
    import polars as pl

    frames = dict(frames)
    if "params" not in frames:  # a usage scan
        return frames
    api = frames.pop("api")
    if "deprecations" in frames:
        notices = frames["deprecations"].filter(pl.col("param").is_null())
        messages = notices.select("public_name", deprecated="message")
        frames["names"] = frames["names"].join(
            messages, on="public_name", how="left", maintain_order="left"
        )
    if "resolved_annotation" in api.columns:
        key = ["module", "annotation"]
        resolved = api.select(*key, "resolved_annotation").drop_nulls().unique(key)
        frames["params"] = frames["params"].join(
            resolved, on=key, how="left", maintain_order="left"
        )
    if "keywords" in frames:
        is_stated = pl.col("value").is_not_null()
        frames["keywords"] = frames["keywords"].with_columns(
            has_default=pl.when(is_stated).then(True),
            value_type=pl.when(is_stated).then(pl.lit("unknown")),
        )
    # A None that the body replaces was recorded as the value that applies.
    is_known = pl.col("effective_from").ne_missing("computed")
    frames["defaults"] = frames["defaults"].with_columns(
        pl.when(is_known).then(pl.col("effective", "effective_file", "effective_line"))
    )
    return frames


MIGRATIONS = [
    # To format 2, which only adds tables and manifest keys. It has a number of its own because an
    # older sigmart would drop those keys, with the users' SQL and release dates, when it writes.
    Migration(),
    # To format 3, in which `api` is a view.
    Migration(tables=_without_api),
]


def format_version() -> int:
    """Return the format that this sigmart writes."""
    return 1 + len(MIGRATIONS)


def migrate_tables(frames: "dict[str, pl.DataFrame]", version: int) -> "dict[str, pl.DataFrame]":
    """Convert one snapshot's tables from a format to the current one."""
    for migration in migrations_from(version):
        frames = migration.tables(frames) if migration.tables else frames
    return frames


def migrations_from(version: int) -> list[Migration]:
    """List the migrations that lead from a format to the current one."""
    return MIGRATIONS[version - 1 :]
