"""A ledger of sales."""

import io

import polars as pl

TEXT = "shop,units\na,1\nb,2\na,4\n"


def sales():
    return pl.read_csv(io.StringIO(TEXT))


def totals(frame):
    return frame.groupby("shop").sum().height  # ? totals


def check_totals():
    return totals(sales())


def check_grouped():
    return sales().group_by("shop").sum().sort("shop").rows()  # ?


def check_running():
    return sales().select(pl.col("units").cumsum()).rows()  # ?


def check_series():
    return sales()["units"].cumsum().to_list()  # ?


def check_apply():
    doubled = pl.col("units").apply(lambda units: units * 2)  # ?
    return sales().select(doubled).rows()


def check_lengths():
    return sales().select(pl.col("shop").str.lengths()).rows()  # ?


def check_strip():
    return sales().select(pl.col("shop").str.strip_chars()).rows()  # ?


def check_comments():
    return pl.read_csv(io.StringIO(TEXT), comment_char="#").height  # ?


def check_lazy():
    return sales().lazy().filter(pl.col("units") > 1).collect().rows()  # ?


def check_equal():
    return sales().frame_equal(sales())  # ?


def check_top():
    return sales().top_k(1, by="units", descending=True).rows()  # ?


def check_take():
    for frame in [sales()]:
        return frame.get_column("units").take([0]).to_list()  # ?


def check_sum():
    return sales().select("units").sum(axis=0).rows()  # ?


def check_null_equal():
    column = pl.Series("a", [1, None])
    return column.equals(column, null_equal=True)  # ?


def check_weights():
    return pl.Series([1.0, None, 3.0]).ewm_mean(alpha=0.5).to_list()[-1]  # ?


def check_string_apply():
    class Rule:
        def apply(self, value):
            return value

    return Rule().apply(1)  # ?
