"""Reshapes orders."""

import io

import polars as pl


def orders() -> pl.DataFrame:
    return pl.DataFrame({"item": ["a", "b", "b"], "day": [1, 1, 2], "units": [1, None, 4]})


def check_group():
    return sorted(orders().groupby("item").agg(pl.col("units").sum()).rows())


def check_cumsum():
    return orders().select(pl.col("day").cumsum()).rows()


def check_shift():
    return orders().shift(periods=1).rows()


def check_pivot():
    return orders().pivot(values="units", index="item", columns="day").rows()


def check_melt():
    return orders().melt(id_vars="item").shape


def check_read():
    return pl.read_csv(io.BytesIO(b"a\n1"), dtypes={"a": pl.Float64}).rows()


def check_header():
    return orders().write_csv(has_header=False)


def check_ewm():
    return pl.Series([1.0, None, 4.0]).ewm_mean(alpha=0.5).to_list()[-1]


def check_comment():
    return pl.read_csv(io.BytesIO(b"a\n#x\n1"), comment_char="#").rows()


def check_row_count():
    return pl.read_csv(io.BytesIO(b"a\n1"), row_count_name="n").rows()


def check_frame_equal():
    return orders().frame_equal(orders())
