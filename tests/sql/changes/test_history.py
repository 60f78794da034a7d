import pytest

import sigmart
from sigmart import show
from tests.support import rows, write_files, write_mypy_module

RELEASES = {
    "1.9": "def pay(amount, tip=0, cash=True): ...\ndef void(): ...",
    "1.10": "def pay(amount, tip=5, *, note=None): ...\nclass Till:\n def open(self, /): ...",
    "2.0": "def pay(amount: int, /, tip=0, *, note=None) -> bool: ...\n"
    "def void(): ...\nclass Till: ...",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Three releases from source, then a cache that knows no values and lacks shop.till."""
    folder = tmp_path_factory.mktemp("history")
    inputs = []
    for version, text in RELEASES.items():
        files = {"shop/__init__.py": "from .till import pay", "shop/till.py": text}
        inputs.append((write_files(folder / version, files) / "shop", version))
    write_mypy_module(folder / "cache", "shop.other", {"f": []})
    for path, version in [*inputs, (folder / "cache", "3.0")]:
        sigmart.run(path, version=version, home=folder / "home")
    return folder / "home"


def test_names_are_added_removed_and_restored_but_a_partial_cache_proves_nothing(shop):
    assert [row[:5] for row in rows(shop, "FROM callable_history('shop.till')")] == [
        ("shop.till.Till", "1.10", "2.0", "1.10", None),
        ("shop.till.Till.open", "1.10", "1.10", "1.10", "2.0"),
        ("shop.till.pay", "1.9", "2.0", None, None),
        ("shop.till.void", "1.9", "1.9", None, "1.10"),
        ("shop.till.void", "2.0", "2.0", "2.0", None),
    ]


def test_a_name_that_may_be_made_at_run_time_is_not_removed(tmp_path, home):
    releases = {
        "1": "class Till:\n def on_pay(self): ...\n def shut(self): ...\nclass Safe(Till): ...\n"
        "class Bank:\n def lend(self): ...",
        "2": "class Till: ...\nclass Safe(Till): ...\n"
        "for event in events():\n setattr(Till, f'on_{event}', print)\n"
        "def _start():\n global Bank",
    }
    for version, text in releases.items():
        folder = write_files(tmp_path / version, {"shop/__init__.py": text})
        sigmart.run(folder / "shop", version=version, home=home)
    removed = "SELECT public_name FROM callable_history('shop') WHERE removed_in IS NOT NULL"
    assert rows(home, removed) == [("shop.Safe.shut",), ("shop.Till.shut",)]


def test_the_release_that_added_a_parameter(shop):
    assert rows(shop, "SELECT param, added_in, removed_in FROM param_history('shop.pay')") == [
        ("amount", None, None),
        ("cash", None, "1.10"),
        ("note", "1.10", None),
        ("tip", None, None),
    ]


def test_a_default_that_returns_is_a_run_of_its_own(shop):
    query = "SELECT value, first_seen, replaced_in FROM default_history('shop.pay', 'tip')"
    assert rows(shop, query) == [("0", "1.9", "1.10"), ("5", "1.10", "2.0"), ("0", "2.0", None)]


def test_show_prints_signature_names_and_history(cli, shop):
    outcome = cli("show", "shop.pay", home=shop)
    lines = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert lines[0] == "shop.pay(amount: int, /, tip=0, *, note=None) -> bool"
    assert "Names: shop.pay, shop.till.pay" in lines
    assert "tip 5 5 1.10; changed after 1.10, by 2.0" in lines
    assert "cash True True 1.9; removed after 1.9, by 1.10" in lines
    assert "shop 2.0 (source)" in outcome.err


def test_show_takes_a_release_and_gives_rows(shop):
    frame = show("shop.pay", version="1.9", home=shop)
    assert frame["signatures"][0].to_list() == ["shop.pay(amount, tip=0, cash=True)"]
    assert frame.filter(param="note")["added_in"].to_list() == ["1.10"]


def test_show_finds_what_is_gone(cli, shop):
    assert (
        "added after 1.9, by 1.10; removed after 1.10, by 2.0"
        in cli("show", "shop.till.Till.open", home=shop).out
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("shop.pya", "Did you mean shop.pay"),
        ("Till", "Did you mean shop.till.Till"),
        ("zzz'; --", "no loaded library has this name"),
        ("shop.till", "a module"),
    ],
)
def test_show_helps_with_a_wrong_name(cli, shop, name, message):
    outcome = cli("show", name, home=shop)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
