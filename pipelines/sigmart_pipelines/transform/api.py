"""The `api` table: each public name with its parameters as a caller sees them."""

import polars as pl

from sigmart_pipelines.transform.frames import SIGNATURE_KEY, Frames

_CALLABLE = ["module", "full_name"]


def find_catch_alls(frames: Frames) -> pl.DataFrame:
    """Find the definitions that take only *args or **kwargs, and whether they take both."""
    is_star = pl.col("kind").is_in(["var_positional", "var_keyword"]).fill_null(False)
    signatures = (
        frames["params"]
        .filter(~pl.col("is_receiver"))
        .group_by(SIGNATURE_KEY)
        .agg(is_catch_all=is_star.all(), takes_both=pl.len() > 1)
        .filter("is_catch_all")
    )
    definitions = frames["callables"].filter(pl.col("role") != "overload")
    return signatures.join(definitions, on=SIGNATURE_KEY, how="semi")


def select_signatures(frames: Frames) -> pl.DataFrame:
    """Choose the signatures that `api` shows for each callable.

    An implementation is shown instead of its overloads, unless it takes only `*args, **kwargs`.
    """
    role = pl.col("role")
    has_overloads = (role == "overload").any().over(_CALLABLE)
    is_implementation = (role == "implementation") & ~pl.col("takes_both").fill_null(False)
    shows_overloads = has_overloads & ~is_implementation.any().over(_CALLABLE)
    return (
        frames["callables"]
        .join(find_catch_alls(frames), on=SIGNATURE_KEY, how="left", maintain_order="left")
        .filter(~role.is_in(["setter", "deleter"]) & ((role == "overload") == shows_overloads))
        .select(
            *SIGNATURE_KEY,
            "is_catch_all",
            callable_kind="kind",
            overload=pl.int_range(pl.len(), dtype=pl.Int32).over(_CALLABLE),
        )
    )


def api_rows(
    frames: Frames, names: pl.DataFrame, shown: pl.DataFrame, annotations: pl.DataFrame
) -> pl.LazyFrame:
    """Build the `api` table, in the order of `names`.

    The result is lazy, because it is several times the size of all the other tables and only needs
    to be written.
    """
    param_key = [*SIGNATURE_KEY, "position"]
    params = (
        frames["params"]
        .filter(~pl.col("is_receiver"))
        .rename({"name": "param"})
        .join(frames["defaults"].drop("param"), on=param_key, how="left", maintain_order="left")
        .join(annotations, on=["module", "annotation"], how="left", maintain_order="left")
        .with_columns(position=pl.int_range(pl.len(), dtype=pl.Int32).over(SIGNATURE_KEY))
    )
    signatures = shown.join(params, on=SIGNATURE_KEY, how="left", maintain_order="left_right")
    is_class = pl.col("name_kind") == "class"
    notices = frames["deprecations"].filter(pl.col("param").is_null())
    return (
        names.lazy()
        .drop_nulls("full_name")
        .rename({"kind": "name_kind"})
        .join(
            notices.lazy().select("public_name", callable_deprecated="message"),
            on="public_name",
            how="left",
            maintain_order="left",
        )
        .join(
            _with_counted(signatures).lazy(), on=_CALLABLE, how="left", maintain_order="left_right"
        )
        .with_columns(
            pl.col("overload").fill_null(0),
            pl.col("is_counted").fill_null(True) & pl.col("is_primary"),
            callable_kind=pl.when(is_class).then(pl.lit("class")).otherwise("callable_kind"),
        )
    )


def _with_counted(signatures: pl.DataFrame) -> pl.DataFrame:
    """Set `is_counted` on one overload per parameter: the one whose default is best known."""
    row = pl.int_range(pl.len(), dtype=pl.UInt32)
    counted = (
        signatures.select(*_CALLABLE, "param", "value", "has_default", row=row)
        .sort(pl.col("value").is_null(), ~pl.col("has_default").fill_null(False), "row")
        .unique([*_CALLABLE, "param"], keep="first")
    )
    return signatures.with_columns(is_counted=row.is_in(counted["row"].implode()))
