from pathlib import Path

import pytest

import sigmart
from sigmart_pipelines.config.input_specs import input_spec, is_requirement
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.plan.ingest_cache import current_records, outdated_inputs
from sigmart_pipelines.readers.versions import VERSIONS
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from tests.pipelines.sources.index.indexes import sdist, wheel
from tests.support import rows, write_catalog

LOADED = "SELECT library, version FROM snapshots ORDER BY ALL"


@pytest.mark.parametrize(
    ("typed", "fetched"),
    [
        ("Tool_Kit[fast] >= 1.0, <2", "tool-kit>=1.0,<2"),
        ("sklearn==1.5.2", "scikit-learn==1.5.2"),
        ("zope.interface", "zope-interface"),
        ("discord.py==2.0", "discord-py==2.0"),
        *[(word, None) for word in ("dumps", "./dump", "dump/", "~dump", ".mypy_cach")],
        *[(word, None) for word in ("requirement.txt", "kit-1.0.whl", "catalog.jsno", "my dumps")],
        (Path("kit"), None),
    ],
)
def test_what_looks_like_a_path_is_never_fetched(tmp_path, typed, fetched):
    (tmp_path / "dumps").mkdir()
    (tmp_path / "catalog.json").touch()
    spec = input_spec(typed)
    assert (spec.location if is_requirement(spec) else None) == fetched


def test_an_address_is_refused_without_its_password():
    with pytest.raises(SigmartError, match=r"^https://index.test/kit.whl: URLs are not"):
        input_spec("https://ann:hunter2@index.test/kit.whl?token=hunter2")


def test_a_loaded_pin_needs_no_index_and_a_range_asks_it(index, home, monkeypatch):
    index.release("kit", "1.0", "1.1")
    sigmart.run("kit>=1", home=home)
    monkeypatch.setenv("SIGMART_CACHE", str(home / "empty"))
    index.requests.clear()
    assert not sigmart.run("kit==1.0.0", home=home).changed
    assert not sigmart.run("kit", version="1.1", home=home).changed
    manifest, specs = Lake.of(Home(home)).manifest(), [input_spec("kit>=1")]
    assert current_records(manifest, specs, Limits(), ask_index=False)
    assert index.requests == []

    index.release("kit", "1.2")
    assert sigmart.run("kit>=1", home=home).changed
    assert index.downloads == ["kit-1.2-py3-none-any.whl"]
    assert rows(home, LOADED) == [("kit", "1.0"), ("kit", "1.1"), ("kit", "1.2")]


def test_an_index_that_is_down_holds_up_nothing_and_is_asked_again(index, cli, home, tmp_path):
    index.release("kit", "1.0")
    index.failures = 99
    catalog = write_catalog(tmp_path / "saw.json", {"saw.cut": {}})
    first = cli("run", "kit==1.0", catalog)
    assert first.status == 1
    assert f"kit==1.0: the index at {index.host} cannot be reached" in first.err
    index.failures = 0
    assert cli("run", "kit==1.0", catalog).status == 0
    assert rows(home, LOADED) == [("kit", "1.0"), ("saw", None)]
    assert rows(home, "SELECT code FROM diagnostics") == []


def test_a_file_of_pins_loads_without_leaving_secrets(index, cli, home, tmp_path, monkeypatch):
    index.login = "ann:hunter2"
    monkeypatch.setenv("PIP_INDEX_URL", f"http://ann:hunter2@{index.host}/simple")
    build = f"open({str(tmp_path / 'built')!r}, 'w')"
    code = {"setup.py": build, "saw/__init__.py": "def cut(teeth=24): ...", "saw/old.py": "def ("}
    index.add("saw", sdist("saw", "2.0", code))
    index.add("fonts", wheel("fonts", "3", code=None))
    index.release("kit", "1.0")
    (tmp_path / "pins").write_text("kit==1.0\nsaw==2.0\nfonts==3\nawl\n")

    outcome = cli("run", "pins")
    assert outcome.status == 0
    assert "fonts==3: has no Python module" in outcome.err
    assert "pins:4: awl is not pinned" in outcome.err
    assert rows(home, "SELECT public_name, value, version FROM api ORDER BY ALL") == [
        ("kit.cut", "1", "1.0"),
        ("saw.cut", "24", "2.0"),
    ]
    origins = rows(home, "SELECT origin FROM snapshots ORDER BY ALL")
    assert origins == [("kit-1.0-py3-none-any.whl",), ("saw-2.0.tar.gz",)]
    [(skipped,)] = rows(home, "SELECT origin FROM diagnostics WHERE library = 'saw'")
    assert skipped.startswith("saw-2.0.tar.gz/")
    assert not (tmp_path / "built").exists()

    index.requests.clear()
    again = cli("run", "pins")
    assert ("Starting" in again.err, again.status, index.requests) == (False, 0, [])

    index.login = "ann:changed"
    refused = cli("run", "kit==1.1")
    assert (refused.status, "refused access (HTTP 401)" in refused.err) == (2, True)
    assert "hunter2" not in outcome.err + refused.err
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()
    ]


def test_new_readers_do_not_fetch_a_namesake_of_a_private_release(
    index, other_index, cli, home, tmp_path, monkeypatch
):
    index.add("kit", wheel("kit", "1.0"), yanked=True)
    other_index.release("saw", "2.0")
    (tmp_path / "pins").write_text(f"-i {other_index.url}\nsaw==2.0")
    assert "kit==1.0: this release has been yanked" in cli("run", "kit==1.0", "pins").err
    assert "Starting" not in cli("run", "pins").err
    monkeypatch.setitem(VERSIONS, "source", -1)
    assert outdated_inputs(Lake.of(Home(home)).manifest(), Limits()) == [input_spec("kit==1.0")]


def test_parts_of_one_namespace_do_not_supersede_each_other(index, home):
    for part in ("saw", "drill"):
        code = {f"shop/{part}/__init__.py": "def start(): ...", "setup.py": ""}
        code[f"shop_{part}.egg-info/top_level.txt"] = "shop"
        index.add(f"shop-{part}", sdist(f"shop-{part}", "1.0", code))
    sigmart.run("shop-saw", "shop-drill", home=home)
    assert rows(home, "SELECT public_name FROM api ORDER BY ALL") == [
        ("shop.drill.start",),
        ("shop.saw.start",),
    ]


def test_a_release_cannot_be_given_another_version(index, cli):
    outcome = cli("run", "kit==1.0", "--version", "2.0")
    assert (outcome.status, index.requests) == (2, [])
    assert "cannot be labelled 2.0" in outcome.err


def test_a_command_loads_all_that_it_compares_in_one_run(index, cli, tmp_path):
    index.release("kit", "1.0")
    for name in ("saw", "awl"):
        index.release(name, "1.0", "2.0")
    (tmp_path / "kit.py").write_text("def cut(depth=2): ...")
    (tmp_path / "app.py").write_text("import awl, saw")
    upgrades = ["--upgrade", "saw", "1.0", "2.0", "--upgrade", "awl", "1.0", "2.0"]
    for command in (["diff", "kit", "1.0", "kit.py"], ["impact", "app.py", *upgrades]):
        outcome = cli(*command)
        assert (outcome.status, outcome.err.count("Starting")) == (0, 1)
