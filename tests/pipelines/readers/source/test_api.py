"""The public API that the source reader finds, as the warehouse shows it."""

import pytest

import sigmart
from tests.pipelines.readers.source.libraries import ALL
from tests.pipelines.readers.source.packages import format_signatures, write_code
from tests.support import rows


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    sigmart.run(write_code(folder / "code", ALL), home=folder / "home")
    return folder / "home"


@pytest.fixture(scope="module")
def api(loaded):
    return format_signatures(loaded)


SIGNATURES = {
    "kit.saw": "plank, teeth=24",
    "kit.cut": "plank, teeth=24",
    "kit.bore": "depth=3",
    "kit.file": "grit",
    "kit.plane": "edge",
    "kit.sand": "new",
    "kit.glue": "",
    "kit.nail": "",
    "kit.clamp": "force",
    "kit.listed.dropped": "",
    "kit.shed.lock": "key",
    "kit.user.clamp": "force",
    "kit.user.saw": "plank, teeth=24",
    "ring.first": "x",
    "ring.second": "y",
    "ring.trend_test": "data",
    "lazy.brew": "leaves",
    "lazy.steep": "minutes=3",
    "lazy.pour": "cup",
    "lazy.old.soak": "minutes=3",
    "lazy.loader.brew": "leaves",
    "shop.Bill": "net",
    "shop.Invoice": "net, lines=list(), seed=7, urgent:=False, note:=''",
    "shop.Crate": "size, label='x'",
    "shop.Pallet": "width:, height:=?",
    "shop.Point": "x, y=0",
    "shop.Pair": "left, right=1",
    "shop.Left": "root=1",
    "shop.Both": "right=2",
    "shop.Both.step": "right",
    "shop.Column.text.upper": "limit=None",
    "shop.Column.name": "",
    "shop.Column.read": "path",
    "shop.Column.parse": "text",
    "shop.Column.call": "_Column__target, **options",
    "shop.Column.plot": "color='red'",
    "shop.Column.step": "right",
    "made.post": "url, method:='POST', timeout:=None",
    "made.cached": "url, method='GET', timeout=None",
    "made.logged": "url, method='GET', timeout=None",
    "made.hurried": "url, method='GET'",
    "made.double": "x, by=2",
    "made.red": "text, bold=False",
    "made.roll": "sides=6",
    "made.norm": "A, ord=None, out:=None",
    "made.pick": "index, strict=False",
    "made.draw": "rng=None, seed:=None",
    "made.walk": "graph, backend:=None, **options",
    "made.fast": "size | shape:=?",
    "made.typed.scale": "x, by=2",
    "made.typed.shift": "x, by=1",
    "aging.fit": "data, rate=1",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_signature(api, name):
    assert api.get(name) == SIGNATURES[name]


def test_names_that_are_not_public(loaded):
    names = {name for (name,) in rows(loaded, "SELECT public_name FROM names")}
    hidden = {
        *("kit.os", "kit.getcwd", "kit.only_typed", "kit.scaffold", "kit.demo", "kit.dropped"),
        *("kit.user.bore", "kit.drill.shed2.lock", "kit.tests", "kit.conftest", "lazy.gone"),
    }
    assert sorted(names & hidden) == []
    assert {"shop.Column.size", "lazy.renamed.boil", "lazy.stubbed.sip"} <= names


def test_a_constructor_from_another_library_is_unknown(api):
    assert "shop.Foreign" not in api


def test_a_star_import_gives_one_callable_with_two_names(loaded):
    assert rows(loaded, "SELECT full_name FROM callables WHERE name = 'bore'") == [
        ("kit.drill.bore",)
    ]
    query = "SELECT public_name, preferred_name FROM api WHERE full_name = 'kit.drill.bore'"
    assert sorted(rows(loaded, query)) == [("kit.bore", "kit.bore"), ("kit.drill.bore", "kit.bore")]


def test_a_module_is_open_only_if_its_names_cannot_all_be_read(loaded):
    query = "SELECT module FROM modules WHERE is_open AND library = 'lazy' ORDER BY module"
    assert rows(loaded, query) == [("lazy.anything",), ("lazy.filled",), ("lazy.loader",)]


def test_a_stub_adds_annotations_in_modern_form(loaded):
    query = "SELECT annotation FROM api WHERE public_name = 'made.typed.scale' ORDER BY position"
    assert rows(loaded, query) == [("list[int] | None",), ("int",)]


def test_deprecated_callables(loaded):
    query = "SELECT name, deprecated FROM callables WHERE deprecated IS NOT NULL ORDER BY name"
    assert rows(loaded, query) == [
        ("old", "Use new instead."),
        ("older", "Deprecated since version 1.2: Use new."),
    ]


def test_deprecated_ways_to_pass_an_argument(loaded):
    query = """
        SELECT full_name, name, deprecated, former_name, warns_if_positional FROM params
        WHERE coalesce(deprecated, former_name) IS NOT NULL OR warns_if_positional
        ORDER BY full_name"""
    assert rows(loaded, query) == [
        ("aging.drop", "subset", None, "cols", None),
        ("aging.fit", "rate", None, None, True),
        ("aging.older", "y", "Deprecated since version 1.1: It has no effect.", None, None),
        ("aging.save", "sep", None, None, True),
    ]


def test_returned_classes(loaded):
    query = "SELECT name, returns FROM callables WHERE library = 'aging' AND returns IS NOT NULL"
    assert dict(rows(loaded, query)) == {
        **dict.fromkeys(["copy", "clone", "fit"], "Self"),
        **dict.fromkeys(["sort", "load", "empty"], "aging.Table"),
        "split": "list[aging.Table]",
        "cell": "aging.Table | ?",
    }
    query = "SELECT full_name, instance_of FROM variables WHERE name IN ('EMPTY', 'text')"
    assert dict(rows(loaded, query)) == {
        "aging.EMPTY": "aging.Table",
        "shop.Column.text": "shop._Text",
    }


def test_a_function_that_classes_take_as_a_static_method_counts_once(tmp_path, home):
    code = """
        def trace(step=3): ...
        class Pen:
            path = staticmethod(trace)
        class Brush:
            path = staticmethod(trace)
    """
    sigmart.run(write_code(tmp_path / "in", {"art/__init__.py": code}), home=home)
    query = "SELECT public_name, is_counted FROM api WHERE param = 'step' ORDER BY public_name"
    assert rows(home, query) == [
        ("art.Brush.path", False),
        ("art.Pen.path", False),
        ("art.trace", True),
    ]


@pytest.mark.slow
def test_a_library_that_is_split_between_processes_gives_the_same_rows(tmp_path, monkeypatch):
    code = write_code(tmp_path / "code", ALL) / "kit"
    sigmart.run(code, home=tmp_path / "whole")
    monkeypatch.setattr("sigmart_pipelines.readers.source.library._LARGE_LIBRARY_BYTES", 0)
    sigmart.run(code, home=tmp_path / "split", workers=2)
    query = "SELECT * EXCLUDE (snapshot_id) FROM api ORDER BY ALL"
    assert rows(tmp_path / "split", query) == rows(tmp_path / "whole", query) != []
