import csv
import io
import json

import pytest

from sigmart_warehouse.core.formats import Rows, markdown_text, to_csv, to_json


def through_csv(value):
    (_, (cell, _)) = csv.reader(io.StringIO(to_csv(Rows(["a", "b"], [(value, 1)])), newline=""))
    return cell


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t1", "\r=1", "-1+1"])
def test_a_formula_stays_text(text):
    assert through_csv(text) == f"'{text}"


@pytest.mark.parametrize("value", [-1, "-1", "-1e-05", -0.5, "a=b", "a\r=b", 'a,"b"\nc', "'x'"])
def test_anything_else_is_as_it_was(value):
    assert through_csv(value) == str(value)


def test_markdown_shows_markup_and_stays_in_its_cell():
    assert markdown_text("<b>|__init__\n") == r"\<b\>\|\_\_init\_\_\\n"
    assert markdown_text("max_iter") == "max_iter"


def test_json_keeps_infinity_apart_from_unknown():
    text = to_json(Rows(["a", "b"], [(float("inf"), None)]))
    assert json.loads(text) == [{"a": "inf", "b": None}]
