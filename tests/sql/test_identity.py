"""Distributions that share an import name, stub packages, and partial dumps that add up."""

from dataclasses import replace

import pytest

import sigmart
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.new_releases import new_releases
from tests.dashboards.support import bars, find, grid, visit
from tests.support import rows, write_catalog, write_mypy_module, write_wheel

SAME = {"twin/__init__.py": "def run(speed=1): ..."}
WHEELS = [
    ("protobuf", "5.0", {"google/protobuf/__init__.py": "def parse(timeout=1): ..."}),
    ("protobuf", "4.0", {"google/protobuf/__init__.py": "def parse(timeout=0): ..."}),
    ("google-auth", "2.0", {"google/auth/__init__.py": "def login(timeout=2): ..."}),
    ("acme-providers-a", "1.0", {"flow/a/__init__.py": "def hook(retries=1): ..."}),
    ("acme-providers-b", "1.0", {"flow/b/__init__.py": "def hook(retries=2): ..."}),
    ("twin", "1.0", SAME),
    ("twin-fork", "1.0", SAME),
    ("kit-binary", "0.9", {"kit/__init__.py": "def get(url, timeout=4): ..."}),
    ("kit", "1.0", {"kit/__init__.py": "def get(url, timeout=5, *args, **kwargs): ..."}),
    (
        "types-kit",
        "1.0.0.2025",
        {"kit-stubs/__init__.pyi": "def get(url: str): ...\ndef odd(x): ..."},
    ),
    ("types-lone", "3.0", {"lone-stubs/__init__.pyi": "def only(flag: bool = True): ..."}),
]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("identity")
    wheels = [write_wheel(folder, *wheel) for wheel in WHEELS]
    catalog = write_catalog(folder / "pen.json", {"pen.draw": {"width": "2"}})
    write_mypy_module(folder / ".mypy_cache", "pen", {"draw": ["width"], "erase": ["width"]})
    inputs = {
        catalog: None,
        folder / ".mypy_cache": None,
        write_catalog(folder / "ink1.json", {"ink.old": {"tone": "1"}}): "1",
        write_catalog(folder / "ink2.json", {"ink.new": {"tone": "2"}}): "2",
    }
    sigmart.run(*wheels, *(path for path in inputs if not inputs[path]), home=folder / "home")
    for path, version in inputs.items():
        if version:
            sigmart.run(path, version=version, home=folder / "home")
    return folder / "home"


def ask(home, name, columns, /, **arguments):
    return sorted(sigmart.sql(name, home=home, **arguments).select(columns.split()).rows())


def test_releases_names_and_orders_each_line_of_releases(mixed):
    columns = "project version ordinal is_current known_as"
    assert ask(mixed, "releases", columns, library="google") == [
        ("google-auth", "2.0", 1, True, ["google", "google-auth"]),
        ("protobuf", "4.0", 1, False, ["google", "protobuf"]),
        ("protobuf", "5.0", 2, True, ["google", "protobuf"]),
    ]
    assert ask(mixed, "releases", "distribution version ordinal is_current", library="kit") == [
        ("kit", "1.0", 2, True),
        ("kit-binary", "0.9", 1, False),
        ("types-kit", "1.0.0.2025", None, False),
    ]


def test_every_distribution_counts_with_its_newest_release(mixed):
    assert ask(mixed, "param_defaults", "distribution version value", param="timeout") == [
        ("google-auth", "2.0", "2"),
        ("kit", "1.0", "5"),
        ("protobuf", "5.0", "1"),
    ]
    assert ask(mixed, "param_defaults", "value", param="timeout", library="protobuf") == [("1",)]
    assert ask(mixed, "param_defaults", "value", param="retries") == [("1",), ("2",)]
    assert ask(mixed, "param_defaults", "distribution", param="speed") == [
        ("twin",),
        ("twin-fork",),
    ]


def test_history_stays_within_one_distribution(mixed):
    columns = "first_seen last_seen added_in removed_in"
    assert ask(mixed, "callable_history", columns, name="google.auth.login") == [
        ("2.0", "2.0", None, None)
    ]
    assert ask(mixed, "param_history", columns, name="kit.get", param="timeout") == [
        ("0.9", "1.0", None, None)
    ]


def test_stubs_add_annotations_and_are_no_release(mixed):
    columns = "param annotation default_label standing"
    assert ask(mixed, "bi_params", columns, library="kit", version="1.0") == [
        ("timeout", None, "5", "current"),
        ("url", "str", "no default", "current"),
    ]
    assert ask(mixed, "commonest_params", "param", library="types-kit") == [("url",), ("x",)]
    assert ask(mixed, "param_defaults", "distribution", param="flag") == [("types-lone",)]


def test_only_releases_of_one_project_are_news(mixed):
    found = new_releases(replace(Lake.of(Home(mixed)).manifest(), announced=[]))
    assert [(release.name, release.previous, release.version) for release in found] == [
        ("protobuf", "4.0", "5.0"),
        ("ink", "1", "2"),
        ("kit", "0.9", "1.0"),
    ]


def test_star_parameters_are_not_required(mixed):
    required = "SELECT DISTINCT param FROM counted_params WHERE library = 'kit' AND NOT has_default"
    assert sorted(rows(mixed, required)) == [("url",)]


def test_partial_dumps_add_up_unless_their_versions_differ(mixed):
    assert ask(mixed, "param_callables", "public_name kind value source", param="width") == [
        ("pen.draw", "positional_or_keyword", "2", "catalog+mypy"),
        ("pen.erase", "positional_or_keyword", None, "catalog+mypy"),
    ]
    assert ask(mixed, "param_callables", "source", param="width", source="catalog") == [
        ("catalog",)
    ]
    assert ask(mixed, "param_callables", "public_name", param="tone") == [("ink.new",)]
    current = "FROM counted_params SEMI JOIN current_snapshots USING (snapshot_id)"
    assert rows(mixed, f"SELECT count(*) {current} WHERE library = 'pen'") == [(2,)]


def test_the_five_dumps_add_up(torch_home):
    assert 200 < len(ask(torch_home, "param_callables", "public_name", param="g")) < 220
    columns = "public_name annotation value match"
    assert ("torch.nn.LeakyReLU", "float", "0.01", "inferred") in ask(
        torch_home, "param_callables", columns, param="negative_slope"
    )
    slopes = "SELECT count(*) FROM bi_params WHERE public_name LIKE '%.LeakyReLU'"
    assert rows(torch_home, slopes) == [(2,)]


@pytest.mark.parametrize("relation", ["bi_params", "api", "counted_params"])
def test_a_distributions_rows_exclude_the_rest_of_its_namespace(mixed, relation):
    assert ask(mixed, relation, "public_name", library="google-auth") == [("google.auth.login",)]
    assert len(ask(mixed, relation, "public_name", library="google")) == (
        2 if relation == "counted_params" else 3
    )


def test_show_takes_values_from_the_library_and_annotations_from_its_stubs(mixed):
    shown = sigmart.show("kit.get", home=mixed).row(0, named=True)
    assert shown["version"] == "1.0"
    assert shown["signatures"] == ["kit.get(url: str, timeout=5, *args, **kwargs)"]


def test_stubs_make_no_news_and_do_not_stop_it(cli, tmp_path, service, monkeypatch):
    monkeypatch.setenv("SIGMART_WEBHOOK", service.address)
    wheels = [write_wheel(tmp_path, *wheel) for wheel in WHEELS if "kit" in wheel[0]]
    assert cli("run", *wheels).status == 0
    assert [(post["old_version"], post["new_version"]) for post in service.posts] == [
        ("0.9", "1.0")
    ]


def test_wheels_with_unusual_layouts_get_their_import_names(tmp_path, home):
    code = "def f(x=1): ..."
    moved = {"sdk.pth": "import os\nSdk\\lib\n", "sdk/lib/viewer/__init__.py": code}
    stray = {"__init__.py": "", "stray/__init__.py": code}
    wheels = write_wheel(tmp_path, "sdk", "1", moved), write_wheel(tmp_path, "stray", "1", stray)
    sigmart.run(*wheels, home=home)
    assert ask(home, "api", "public_name") == [("stray.f",), ("viewer.f",)]


def test_the_dashboard_offers_each_distribution_of_a_namespace(mixed):
    overview = visit(mixed, "/")
    assert not find(overview, "failure")
    assert {"protobuf", "google-auth", "kit"} <= bars(overview, "libraries").keys()
    assert list(bars(visit(mixed, "/parameter?param=timeout&library=protobuf"), "defaults")) == [
        "1"
    ]
    [loaded] = grid(visit(mixed, "/?library=google-auth"), "contents")
    assert "2.0" in loaded.values()
