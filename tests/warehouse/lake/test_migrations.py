import tarfile

import pytest

from scripts.soak import next_format
from sigmart_pipelines.readers.versions import VERSIONS
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake import migrations
from sigmart_warehouse.lake.lake import Lake
from tests.operations.helpers import assert_sound, contents
from tests.support import ROOT, rows

HOMES = ROOT / "tests" / "operations" / "homes"
RELEASED = [
    ("ink", "color", "'blue'"),
    ("ink", "size", "1.5"),
    ("ink", "width", "LIMIT"),
    ("kit", "teeth", "8"),
    ("kit", "teeth", "9"),
]


def unpack(version, tmp_path):
    with tarfile.open(HOMES / f"format-{version}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")


@pytest.fixture
def first(tmp_path, home):
    """A home of format 1, whose inputs are gone."""
    unpack(1, tmp_path)
    return home


def with_migration(monkeypatch, migration):
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, migration])


@pytest.mark.parametrize("version", range(1, migrations.format_version() + 1))
def test_a_home_of_each_format_takes_a_new_input(tmp_path, home, cli, pen, version):
    unpack(version, tmp_path)
    assert cli("run", pen).status == 0
    assert_sound(home, [*RELEASED, ("pen", "width", "3")])


def test_an_upgrade_needs_no_input_and_keeps_the_old_files(first, cli, monkeypatch):
    with_migration(monkeypatch, next_format())
    old_files = contents(first / "lake" / "snapshots")
    assert "older format 1" in cli("verify").out
    assert cli("rebuild").status == 0
    assert_sound(first, [(library, param.upper(), value) for library, param, value in RELEASED])
    assert old_files.items() <= contents(first / "lake" / "snapshots").items()

    monkeypatch.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:-1])
    upgraded = contents(first)
    for command in ("run --sample", "rebuild", "verify", "prune", "remove ink", "status"):
        result = cli(*command.split())
        assert (result.status, "Upgrade sigmart" in result.err) == (2, True), command
    assert contents(first) == upgraded


def test_a_failed_upgrade_changes_nothing(first, cli, pen, monkeypatch):
    orphaning = migrations.Migration(tables=lambda all: all | {"callables": all["callables"][:0]})
    with_migration(monkeypatch, orphaning)
    before = contents(first)
    result = cli("run", pen)
    assert (result.status, "a check failed" in result.err) == (2, True)
    assert contents(first) == before


def test_a_manifest_is_migrated_once(first, cli, monkeypatch):
    def annotate(document):
        return document | {"announced": [*document["announced"], "migrated"]}

    with_migration(monkeypatch, migrations.Migration(manifest=annotate))
    assert "Upgrading the home from format 1" in cli("prune").err
    manifest = Lake.of(Home(first)).manifest()
    assert manifest.format_version == migrations.format_version()
    assert manifest.announced.count("migrated") == 1


def test_a_changed_reader_reads_again_what_is_still_there(tmp_path, first, cli, pen, monkeypatch):
    (tmp_path / "sigmart.toml").write_text('inputs = ["later/*.json"]')
    cli("run", pen)
    monkeypatch.setitem(VERSIONS, "mypy", -1)
    assert "Reading" not in cli("run", pen).err
    monkeypatch.setitem(VERSIONS, "catalog", -1)
    assert "Reading pen.json" in cli("run").err
    assert rows(first, "SELECT count(*) FROM api") == [(len(RELEASED) + 1,)]


def test_a_released_home_answers_todays_queries_without_being_changed(first, cli):
    before = contents(first)
    [row] = cli("sql", "param_defaults", "param=teeth", "library=kit", "--format", "json").json()
    assert (row["version"], row["value"]) == ("2.0", "9")
    assert "kit.saw(teeth=9)" in cli("show", "kit.saw").out
    assert rows(first, "SELECT old, new FROM changes") == [("8", "9")]
    assert rows(first, "FROM mine") == [(42,)]
    assert contents(first) == before


def test_a_home_of_format_2_keeps_its_dates_and_the_users_sql(tmp_path, home, cli):
    unpack(2, tmp_path)
    assert cli("rebuild").status == 0
    assert rows(home, "SELECT released_at::VARCHAR FROM changes") == [("2024-05-01 00:00:00",)]
    assert sorted(rows(home, "FROM teeth")) == [("8",), ("9",)]
