"""The `api` table: each public name with its parameters as a caller sees them."""

import polars as pl

from sigmart_pipelines.flatten.frames import SIGNATURE_KEY, Frames

_CALLABLE = ["module", "full_name"]


def catch_alls(frames: Frames) -> pl.DataFrame:
    """The definitions that take only `*args, **kwargs`, which says nothing of what they accept."""
    is_star = pl.col("kind").is_in(["var_positional", "var_keyword"]).fill_null(False)
    signatures = (
        frames["params"]
        .filter(~pl.col("is_receiver"))
        .group_by(SIGNATURE_KEY)
        .agg(is_catch_all=is_star.all())
        .filter("is_catch_all")
    )
    definitions = frames["callables"].filter(pl.col("role") != "overload")
    return definitions.join(signatures, on=SIGNATURE_KEY, how="semi").select(SIGNATURE_KEY)


def shown_signatures(frames: Frames) -> pl.DataFrame:
    """An implementation stands for its overloads, unless it is a catch-all."""
    role = pl.col("role")
    vague = catch_alls(frames).with_columns(is_catch_all=True)
    has_overloads = (role == "overload").any().over(_CALLABLE)
    is_implementation = (role == "implementation") & pl.col("is_catch_all").is_null()
    shows_overloads = has_overloads & ~is_implementation.any().over(_CALLABLE)
    return (
        frames["callables"]
        .join(vague, on=SIGNATURE_KEY, how="left", maintain_order="left")
        .filter(~role.is_in(["setter", "deleter"]) & ((role == "overload") == shows_overloads))
        .select(
            *SIGNATURE_KEY,
            "is_catch_all",
            callable_kind="kind",
            overload=pl.int_range(pl.len(), dtype=pl.Int32).over(_CALLABLE),
        )
    )


def api_rows(frames: Frames, names: pl.DataFrame, shown: pl.DataFrame) -> pl.DataFrame:
    param_key = [*SIGNATURE_KEY, "position"]
    params = (
        frames["params"]
        .filter(~pl.col("is_receiver"))
        .rename({"name": "param"})
        .join(frames["defaults"].drop("param"), on=param_key, how="left", maintain_order="left")
        .with_columns(position=pl.int_range(pl.len(), dtype=pl.Int32).over(SIGNATURE_KEY))
    )
    is_class = pl.col("name_kind") == "class"
    return (
        names.drop_nulls("full_name")
        .rename({"kind": "name_kind"})
        .join(shown, on=_CALLABLE, how="left")
        .join(params, on=SIGNATURE_KEY, how="left")
        .with_columns(
            pl.col("overload").fill_null(0),
            callable_kind=pl.when(is_class).then(pl.lit("class")).otherwise("callable_kind"),
        )
        .sort("public_name", "overload", "position")
        .pipe(_with_counted)
    )


def _with_counted(api: pl.DataFrame) -> pl.DataFrame:
    """Of a parameter's rows in several overloads, the one that tells most of its default counts."""
    row = pl.int_range(pl.len(), dtype=pl.UInt32)
    counted = (
        api.select("public_name", "param", "value", "has_default", "is_primary", row=row)
        .filter("is_primary")
        .sort(pl.col("value").is_null(), ~pl.col("has_default").fill_null(False), "row")
        .unique(["public_name", "param"], keep="first")
    )
    return api.with_columns(is_counted=row.is_in(counted["row"].implode()))
