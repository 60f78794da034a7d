"""Summarizes sales."""

import io

import pandas as pd


def sales():
    return pd.DataFrame({"shop": ["a.x", "b", "b"], "units": [1, 2, 4], "price": [2.5, 1.0, 3.0]})


def check_replace():
    return sales()["shop"].str.replace("[ab]", "_").tolist()


def check_replace_dot():
    return sales()["shop"].str.replace(".", "_").tolist()


def check_corr():
    return sales().corr().round(3).values.tolist()


def check_cov():
    return sales().cov().round(3).values.tolist()


def check_quantile():
    return sales().quantile(0.5).tolist()


def check_group_mean():
    return sales().groupby("units").mean().values.tolist()


def check_group_apply():
    return sales().groupby("shop").apply(lambda part: part).index.tolist()


def check_drop():
    return sales().drop("shop", 1).columns.tolist()


def check_sort():
    return sales().sort_values("units", 0, False)["units"].tolist()


def check_duplicates():
    return sales().drop_duplicates("shop", "last")["units"].tolist()


def check_concat():
    return pd.concat([sales(), sales()], 1).shape


def check_pivot():
    return sales().pivot("units", "shop", "price").shape


def check_split():
    return sales()["shop"].str.split(".", 1).tolist()


def check_terminator():
    return sales().to_csv(line_terminator=";")


def check_read():
    return pd.read_csv(io.StringIO("a;b\n1;2"), ";").shape


def check_dummies():
    return pd.get_dummies(sales()["shop"]).values.tolist()


def check_set_axis():
    return sales().set_axis(["x", "y", "z"], 1).columns.tolist()


def check_factorize():
    return pd.factorize([1, None, 1], na_sentinel=-2)[0].tolist()


def check_closed():
    return len(pd.date_range("2020-01-01", "2020-01-05", closed="left"))


def check_testing():
    from pandas.util.testing import assert_frame_equal

    return assert_frame_equal(sales(), sales())


def check_normalize():
    from pandas.io.json import json_normalize

    return json_normalize({"a": {"b": 1}}).columns.tolist()
