import polars as pl
import pytest

import sigmart


def test_the_api_returns_polars_frames(sample_home):
    status = sigmart.status(home=sample_home)
    assert isinstance(status, pl.DataFrame)
    assert {"catalog", "mypy"} <= set(status["source"])


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("json", '[{"a": -1, "b": null}]\n'),
        ("csv", "a,b\n-1,\n"),
        ("markdown", "| a | b |\n| --- | --- |\n| -1 |  |\n"),
        ("table", " a  b\n--  ----\n-1  NULL\n"),
    ],
)
def test_formats(cli, sample_home, format, expected):
    assert cli("sql", "SELECT -1 a, NULL b", "--format", format, home=sample_home).out == expected


def test_a_query_from_a_file(cli, sample_home, tmp_path):
    (tmp_path / "q.sql").write_text("SELECT DISTINCT library FROM api;", encoding="utf-8-sig")
    assert cli("sql", "q.sql", "--format", "json", home=sample_home).json() == [
        {"library": "sklearn"}
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["DELETE FROM api"], "read"),
        (["COPY api TO 'leak.csv'"], "disabled"),
        (["param_default"], "Did you mean param_defaults?"),
        (["param_defaults"], "needs param=VALUE"),
    ],
)
def test_refusals(cli, sample_home, arguments, message):
    result = cli("sql", *arguments, home=sample_home)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_missing_warehouse_says_what_to_do(cli):
    assert "sigmart run --sample" in cli("status").err
