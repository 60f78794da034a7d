import shutil

import polars as pl
import pytest

import sigmart
from sigmart import usage
from tests.support import rows, write_files, write_wheel

FIRST = """\
import shop
from shop.models import Model
DEPTH = 3
shop.Model(DEPTH, trees=10)
Model(depth=3, trees=len("a"))
shop.Model(-1)
shop.read("a secret path", sep=";")
"""
SECOND = "import shop\ndef make(**options):\n    shop.read('a', **options)\n    shop.Model()\n"


@pytest.fixture(scope="module")
def scanned(shop_home, tmp_path_factory):
    """A home with two projects, and a third that lies inside the first."""
    folder = tmp_path_factory.mktemp("usage")
    home = shutil.copytree(shop_home, folder / "home")
    write_files(folder, {"one/app/a.py": FIRST, "two/b.py": SECOND})
    for project in ("one", "two", "one/app"):
        usage(folder / project, against=("shop", "1.0"), home=home)
    return home


def test_how_often_each_parameter_is_set(scanned):
    query = "SELECT param, calls, times_set, set_to_default, unknown FROM param_usage('shop')"
    assert rows(scanned, f"{query} ORDER BY param") == [
        ("depth", 4, 3, 0, 0),
        ("seed", 4, 0, 0, 0),
        ("sep", 2, 1, 0, 1),
        ("squeeze", 2, 0, 0, 1),
        ("trees", 4, 2, 1, 0),
    ]


def test_the_values_that_are_passed(scanned):
    query = "SELECT param, value, calls FROM values_passed() WHERE name = 'shop.Model'"
    expected = [("depth", "3", 2), ("depth", "-1", 1), ("trees", "10", 1), ("trees", None, 1)]
    assert rows(scanned, query) == expected


def test_what_a_double_star_may_pass_is_not_called_untouched(scanned):
    assert sigmart.sql("untouched_params", home=scanned)["param"].to_list() == ["seed"]


def test_one_project_can_be_chosen(scanned):
    totals = sigmart.sql("usage_totals", library="shop", project="two", home=scanned)
    assert totals.select("projects", "calls").rows() == [(1, 2)]


def test_a_stored_scan_can_be_checked_against_an_upgrade_in_sql(scanned):
    [(scan_id,)] = rows(scanned, "SELECT snapshot_id FROM usage_scans WHERE project LIKE '%two'")
    ids = rows(scanned, "SELECT snapshot_id FROM snapshots ORDER BY version")
    query = f"SELECT line, severity FROM call_impact('{scan_id}', '{ids[0][0]}', '{ids[1][0]}')"
    assert rows(scanned, query) == [(4, "silent")]


@pytest.mark.slow
def test_a_new_scan_replaces_the_last_and_is_no_release(cli, home, tmp_path):
    for code in (FIRST, SECOND):
        write_files(tmp_path, {"app/a.py": code, "app/old.py": "print 1"})
        status, _, err = cli("usage", "app", "--against", "shop", "1.0")
        assert status == 0
        assert "old.py: not scanned" in err
    assert rows(home, "SELECT files, skipped, library_calls FROM usage_scans") == [(2, 1, 2)]
    assert rows(home, "SELECT count(*) FROM snapshots") == [(2,)]
    assert cli("verify").status == 0


VAULT = """\
from typing import Literal
def connect(url, password=None, mode: Literal["ro", "rw"] = "ro", sep=",", tags=(), **more): ...
"""
SECRETS = """\
import vault
KEY = "SECRET1"
vault.connect("db://SECRET2", KEY, "rw", ",", timeout="SECRET3", **{"SECRET4": 1})
vault.connect(f"{KEY}SECRET5", b"SECRET6", "SECRET7", "SECRET8".strip, [1, ("SECRET9",)])
vault.connect({"SECRET10": 1}, {1: b"SECRET11"}, ("ro", "rw"), tags=[1, 2])
vault.connect(("SECRET12" + KEY).lower, -"SECRET13", ("ro", "SECRET14"))
vault.connect("", 73829164550)
"""


def test_strings_are_stored_only_if_the_library_declares_them(tmp_path):
    home, query = tmp_path / "home", "SELECT param, value FROM call_arguments WHERE value NOT NULL"
    sigmart.run(write_wheel(tmp_path, "vault", "1.0", {"vault/__init__.py": VAULT}), home=home)
    write_files(tmp_path, {"a.py": SECRETS})
    usage("a.py", against=("vault", "1.0"), home=home)
    assert set(rows(home, query)) == {
        *[("mode", "'rw'"), ("sep", "','"), ("mode", "('ro', 'rw')"), ("tags", "[1, 2]")],
        (None, "1"),
    }
    assert rows(home, "SELECT times_set FROM param_usage() WHERE param = 'password'") == [(5,)]
    assert not rows(home, "FROM call_arguments WHERE value = '73829164550'")
    tables = [pl.read_parquet(path) for path in home.rglob("call_*.parquet")]
    assert len(tables) == 2
    assert "SECRET" not in str([table.rows() for table in tables])

    usage("a.py", against=("vault", "1.0"), keep_strings=True, home=home)
    assert {("password", "'SECRET1'"), ("SECRET4", "1")} <= set(rows(home, query))
