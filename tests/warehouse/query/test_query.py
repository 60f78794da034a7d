import pytest

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.query import Query


@pytest.fixture
def warehouse(sample_home):
    return Home.locate(sample_home)


@pytest.mark.parametrize(
    "text",
    [
        "INSERT INTO api SELECT * FROM api",
        "UPDATE api SET param = 'x'",
        "SELECT 1; DROP TABLE api",
        "CREATE TABLE mine AS SELECT 1",
        "CREATE VIEW mine AS SELECT 1; FROM mine",
        "ALTER TABLE api RENAME TO other",
        "EXPLAIN ANALYZE DELETE FROM api",
        "DETACH warehouse",
        "SET enable_external_access = true; SELECT 1",
    ],
)
def test_writes_are_refused(warehouse, text):
    with pytest.raises(SigmartError, match=r"is refused: .* read-only"):
        Query(text).rows(warehouse)


@pytest.mark.parametrize(
    "text",
    [
        "FROM 'mine.csv'",
        "FROM read_text('mine.csv')",
        "FROM glob('*')",
        "COPY api TO 'out.csv'",
        "EXPLAIN ANALYZE COPY api TO 'out.csv'",
        "EXPORT DATABASE 'out'",
        "ATTACH 'out.duckdb'",
        "LOAD 'mine.duckdb_extension'",
    ],
)
def test_files_are_refused(warehouse, tmp_path, text):
    (tmp_path / "mine.csv").write_text("a\n1\n")
    with pytest.raises(SigmartError, match="--allow-files"):
        Query(text).rows(warehouse)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]


def test_allowing_files_does_not_allow_changing_the_warehouse(warehouse):
    copied = Query("COPY (SELECT 7 AS a) TO 'out.csv'; FROM 'out.csv'", allow_files=True)
    assert copied.rows(warehouse).values == [(7,)]
    with pytest.raises(SigmartError, match="read-only"):
        Query("DELETE FROM api", allow_files=True).rows(warehouse)


@pytest.mark.parametrize(
    "text",
    [
        "CREATE TEMP TABLE t AS SELECT 7; FROM t",
        "SET VARIABLE n = 7; SELECT getvariable('n')",
        "PIVOT (SELECT 'a' AS k, 7 AS n) ON k USING sum(n)",
    ],
)
def test_a_script_may_prepare_its_query(warehouse, text):
    assert Query(text).rows(warehouse).values == [(7,)]


def test_the_row_limit_says_when_it_cut(warehouse):
    assert Query("FROM range(2)", max_rows=2).rows(warehouse)[1:] == ([(0,), (1,)], False)
    assert Query("FROM range(10e12::BIGINT)", max_rows=1).rows(warehouse)[1:] == ([(0,)], True)


def test_the_time_limit(warehouse):
    endless = Query("SELECT max(hash(range)) FROM range(10e14::BIGINT)", max_seconds=0.05)
    with pytest.raises(SigmartError, match=r"time limit of 0\.05 s"):
        endless.rows(warehouse)


def test_repeated_column_names_lose_no_value(warehouse):
    assert Query("SELECT 1 AS a, 2 AS a").rows(warehouse).records() == [{"a": 1, "a_1": 2}]


def test_an_argument_stays_text(warehouse):
    assert Query.named("param_defaults", param="x') OR ('1' = '1").rows(warehouse).values == []
