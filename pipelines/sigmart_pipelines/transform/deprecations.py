"""Builds the `deprecations` table, which repeats each notice under every public name."""

import polars as pl

from sigmart_pipelines.readers.records import OWN_CLASS
from sigmart_pipelines.transform.frames import Frames


def deprecation_rows(frames: Frames, names: pl.DataFrame, is_dump: bool) -> pl.DataFrame:
    """Join the deprecated definitions to the public names that lead to them."""
    notices = frames["deprecated_definitions"].drop("module")
    if is_dump:
        notices = pl.concat([notices, _notices_from_dumps(frames)], how="diagonal")
    naming = names.select(
        "public_name", "target", "full_name", "preferred_name", "is_inherited", "is_primary",
        "is_exported",
        own_class=pl.when(pl.col("kind") == "class").then("target").otherwise("via_class"),
        export=pl.col("via_module") + "." + pl.col("public_name").str.extract(r"([^.]*)$"),
        is_member=pl.col("via_class").is_not_null(),
    )  # fmt: skip
    # A notice applies to one name of an object, to the object, or to a class's constructor.
    matches = [
        naming.filter(~pl.col("is_member")).with_columns(full_name="export"),
        naming.with_columns(full_name="target"),
        naming.filter(pl.col("full_name") != pl.col("target")),
    ]
    return (
        pl.concat(
            [match.join(notices, on="full_name", maintain_order="right") for match in matches]
        )
        .unique(["public_name", "param"], keep="first", maintain_order=True)
        .with_columns(with_class_name("message", pl.col("own_class")))
        .sort("public_name", "param")
    )


def with_class_name(message: str, class_: pl.Expr) -> pl.Expr:
    """Put a class's name where a column of messages refers to the method's own class."""
    name = class_.str.extract(r"([^.]*)$").fill_null(OWN_CLASS)
    return pl.col(message).str.split(OWN_CLASS).list.join(name)


def _notices_from_dumps(frames: Frames) -> pl.DataFrame:
    """Collect the bare messages, which are all that the readers of dumps record."""
    # One deprecated overload does not deprecate the callable.
    is_whole = pl.col("deprecated").is_not_null().all().over("full_name")
    callables = frames["callables"].filter(~pl.col("role").is_in(["setter", "deleter"]))
    parts = [
        frames["classes"].select("full_name", message="deprecated"),
        callables.filter(is_whole).select("full_name", message="deprecated"),
        frames["params"].select("full_name", message="deprecated", param="name"),
    ]
    found = pl.concat(parts, how="diagonal").drop_nulls("message")
    return found.with_columns(evidence=pl.lit("dump"))
