import duckdb
import pytest

import sigmart
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish import checks
from sigmart_warehouse.publish.staging import stage
from sigmart_warehouse.query.connection import one_connection
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from tests.support import ROOT, rows, write_catalog


@pytest.fixture
def loaded(tmp_path):
    home = tmp_path / "a [b] c=d"
    sigmart.run(write_catalog(tmp_path / "a.json", {"kit.saw": {"teeth": "8"}}), home=home)
    return home


def test_an_open_reader_neither_blocks_a_run_nor_loses_its_rows(tmp_path, loaded):
    with duckdb.connect(loaded / "warehouse.duckdb", read_only=True) as reader:
        sigmart.run(write_catalog(tmp_path / "b.json", {"ink.blot": {}}), home=loaded)
        assert reader.sql("SELECT count(*) FROM snapshots").fetchall() == [(1,)]
        assert rows(loaded, "SELECT count(*) FROM snapshots") == [(2,)]


def test_a_shared_connection_follows_each_publication(tmp_path, loaded):
    count, home = Query("SELECT count(*) FROM snapshots"), Home.locate(loaded)
    with one_connection():
        assert count.rows(home).values == [(1,)]
        sigmart.run(write_catalog(tmp_path / "b.json", {"ink.blot": {}}), home=loaded)
        assert count.rows(home).values == [(2,)]
        sigmart.remove("ink", home=loaded)
        assert count.rows(home).values == [(1,)]


def test_a_new_home_that_loads_nothing_keeps_no_empty_warehouse(tmp_path, home):
    (tmp_path / "bad.json").write_text("{")
    assert sigmart.run(tmp_path / "bad.json", home=home).rejected
    assert not list(home.glob("*duckdb*"))


def test_everything_in_the_main_schema_is_described(loaded):
    main = "WHERE schema_name = 'main' AND database_name = current_database() AND NOT internal"
    listed = f"""
        SELECT table_name, comment FROM duckdb_tables() {main}
        UNION ALL SELECT view_name, comment FROM duckdb_views() {main}
        UNION ALL SELECT function_name, comment FROM duckdb_functions() {main}
    """
    comments = dict(rows(loaded, listed))
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    assert [name for name in comments if not comments[name] or name not in manual] == []
    described = f"SELECT table_name, column_name, data_type, comment FROM duckdb_columns() {main}"
    assert set(rows(loaded, described)) >= {
        (table.name, column.name, column.type, column.comment)
        for table in ALL_TABLES
        for column in table.columns
    }


@pytest.mark.parametrize(
    ("damage", "check"),
    [
        ("INSERT INTO modules FROM modules", ("modules", "unique_keys")),
        ("DELETE FROM modules", ("callables", "no_orphan_rows")),
        ("DELETE FROM internal.signature_params", ("defaults", "counts_match_lake")),
    ],
)
def test_checks_find_damage(loaded, damage, check):
    home = Home(loaded)
    home.database.unlink()
    staged = stage(home, Lake.of(home), Lake.of(home).manifest())

    def failed():
        results = checks.check_warehouse(staged.connection, staged.manifest, [], [], thorough=True)
        return [(result.table, result.name) for result in results if result.failures]

    assert failed() == []
    staged.connection.execute(damage)
    assert check in failed()
    staged.discard()


def test_a_failed_check_publishes_nothing(tmp_path, loaded, cli, monkeypatch):
    def stage_badly(*arguments, **keywords):
        staged = stage(*arguments, **keywords)
        staged.connection.execute("DELETE FROM internal.signature_params")
        return staged

    monkeypatch.setattr("sigmart_warehouse.publish.transaction.stage", stage_badly)
    catalog = write_catalog(tmp_path / "b.json", {"ink.blot": {"size": "1"}})
    result = cli("run", catalog, home=loaded)
    assert (result.status, "a check failed" in result.err) == (2, True)
    assert rows(loaded, "SELECT library, value FROM api") == [("kit", "8")]
    assert list(loaded.glob(".tmp-*")) == []


def test_a_newer_format_is_refused(tmp_path, loaded):
    (loaded / "lake" / "manifests" / "0000000009.json").write_text('{"format_version": 99}')
    with pytest.raises(sigmart.SigmartError, match="Upgrade sigmart"):
        sigmart.run(tmp_path / "a.json", home=loaded)
