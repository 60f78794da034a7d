import duckdb
import polars as pl
import pytest

import sigmart
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.older_file import upgraded_copy
from sigmart_warehouse.schema.sql_catalog import in_folder
from tests.support import write_catalog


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
        (["commonest_params", "module=sklearn.clustr"], "Did you mean sklearn.cluster?"),
        (["param_defaults"], "needs param=VALUE"),
        (["FROM param_defaults"], "Write param_defaults(param)"),
    ],
)
def test_refusals(cli, sample_home, arguments, message):
    result = cli("sql", *arguments, home=sample_home)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_warehouse_with_other_sql_answers_with_todays(cli, home, tmp_path):
    cli("run", write_catalog(tmp_path / "shop.json", {"shop.pay": {"tip": "1"}}))
    with duckdb.connect(home / "warehouse.duckdb") as connection:
        connection.execute("DROP VIEW best_known")
        connection.execute("UPDATE _sigmart.state SET value = 'older' WHERE name = 'sql'")
    assert "shop.pay" in cli("sql", "best_known").out
    with upgraded_copy(Home(home)) as in_use:
        sigmart.rebuild(home=home)
        assert in_use.exists()
    cli("rebuild")
    assert not Home(home).upgraded_copy.exists()


def test_a_missing_warehouse_says_what_to_do(cli):
    assert "sigmart run --sample" in cli("status").err


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("param_defaults param=n_int", "has this parameter. Did you mean n_init?"),
        ("api param=TOL", "Did you mean tol?"),
        ("default_history name=sklearn.cluster.KMean", "Did you mean sklearn.cluster.KMeans?"),
        ("param_usage library=sklearn", "Load one with `sigmart usage`"),
    ],
)
def test_an_empty_answer_names_the_argument_that_matches_nothing(cli, sample_home, arguments, hint):
    result = cli("sql", *arguments.split(), "--format", "json", home=sample_home)
    assert (result.status, result.json()) == (0, [])
    assert hint in result.err


def test_an_empty_answer_to_a_sound_question_has_no_hint(cli, sample_home):
    for arguments in ("param_defaults param=tol module=sklearn.dummy", "variables name=nowhere"):
        assert cli("sql", *arguments.split(), home=sample_home).err == ""


def test_python_gets_the_hint_as_a_warning_on_the_calling_line(sample_home):
    with pytest.warns(UserWarning, match="Did you mean n_init") as caught:
        assert sigmart.sql("param_defaults", param="n_int", home=sample_home).is_empty()
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "file",
    [
        file
        for file in in_folder("analyses")
        if file.arguments is None or "library" in file.plain_arguments
    ],
    ids=lambda file: file.name,
)
def test_every_analysis_refuses_a_misspelt_library(sample_home, file):
    arguments = dict.fromkeys(file.required_arguments, "tol") | {"library": "sklaern"}
    with pytest.raises(sigmart.SigmartError, match="Did you mean sklearn"):
        sigmart.sql(file.name, home=sample_home, **arguments)


def test_several_libraries_are_asked_at_once_and_each_is_checked(cli, home, tmp_path):
    params = {f"{library}.pay": {"tip": "1"} for library in ("bank", "mall", "shop")}
    sigmart.run(
        *(write_catalog(tmp_path / f"{k}.json", {k: v}) for k, v in params.items()), home=home
    )
    asked = ("sql", "param_defaults", "param=tip", "library=shop", "--format", "json")
    assert [row["library"] for row in cli(*asked, "library=bank").json()] == ["shop", "bank"]
    frame = sigmart.sql("param_defaults", param="tip", library=["shop", "bank"], home=home)
    assert frame["library"].to_list() == ["shop", "bank"]
    assert "Did you mean bank?" in cli(*asked, "library=bnak").err


def test_no_other_argument_takes_several_values(cli, sample_home):
    result = cli("sql", "param_defaults", "param=eps", "param=tol", home=sample_home)
    assert (result.status, "param: has 2 values" in result.err) == (2, True)
    for arguments in ({"param": ["eps", "tol"]}, {"param": "eps", "library": []}):
        with pytest.raises(sigmart.SigmartError, match="Give one"):
            sigmart.sql("param_defaults", home=sample_home, **arguments)
