"""When loading adds, labels, extends or supersedes a snapshot, or changes nothing."""

import shutil
import zipfile

import pytest

import sigmart
from tests.support import rows, write_catalog, write_files, write_mypy_module


def outcomes(home, *inputs, **options):
    return sigmart.run(*inputs, home=home, **options).snapshots["outcome"].to_list()


def modules(home):
    return [name for (name,) in rows(home, "SELECT module FROM modules ORDER BY 1")]


def test_the_same_content_from_any_path_changes_nothing(tmp_path, home):
    first = write_catalog(tmp_path / "a.json", {"kit.saw": {"teeth": "8"}})
    assert outcomes(home, first) == ["added"]
    before = (home / "warehouse.duckdb").stat()
    assert outcomes(home, first) == ["unchanged"]
    assert outcomes(home, shutil.copy(first, tmp_path / "b.txt")) == ["unchanged"]
    assert (home / "warehouse.duckdb").stat().st_mtime_ns == before.st_mtime_ns
    assert len(list((home / "lake" / "snapshots").iterdir())) == 1


def test_a_version_labels_once_and_never_relabels(tmp_path, home):
    catalog = write_catalog(tmp_path / "a.json", {"kit.saw": {"teeth": "8"}})
    sigmart.run(catalog, home=home)
    assert outcomes(home, catalog, version="1.9") == ["labelled"]
    assert outcomes(home, catalog, version="1.9.0") == ["unchanged"]
    assert outcomes(home, catalog) == ["unchanged"]
    assert outcomes(home, catalog, version="1.10") == ["added"]
    assert rows(home, "SELECT version FROM snapshots ORDER BY version_key") == [("1.9",), ("1.10",)]


def test_other_content_supersedes_and_stays_in_the_lake(tmp_path, home, cli):
    path = tmp_path / "a.json"
    sigmart.run(write_catalog(path, {"kit.saw": {"teeth": "8"}}), home=home)
    assert "superseded" in cli("run", write_catalog(path, {"kit.saw": {"teeth": "12"}})).err
    assert rows(home, "SELECT value FROM api") == [("12",)]
    assert len(list((home / "lake" / "snapshots").iterdir())) == 2


def test_two_files_that_swap_content_both_stay(tmp_path, home):
    for first, second in (("1", "22"), ("22", "1")):
        write_catalog(tmp_path / "in" / "a.json", {"kit.saw": {"teeth": first}})
        write_catalog(tmp_path / "in" / "b.json", {"kit.saw": {"teeth": second}})
        sigmart.run(tmp_path / "in", home=home)
    assert rows(home, "SELECT value FROM api ORDER BY 1") == [("1",), ("22",)]


def test_parts_of_a_cache_add_up_and_the_whole_drops_what_is_gone(tmp_path, home):
    cache = tmp_path / ".mypy_cache"
    saw = write_mypy_module(cache, "kit.saw", {"cut": ["wood"]})
    drill = write_mypy_module(cache, "kit.drill", {"bore": ["hole"]})
    sigmart.run(saw, home=home)
    saw.unlink()
    assert outcomes(home, drill) == ["extended"]
    assert modules(home) == ["kit.drill", "kit.saw"]
    assert rows(home, "SELECT param FROM api ORDER BY 1") == [("hole",), ("wood",)]
    assert outcomes(home, cache) == ["superseded"]
    assert modules(home) == ["kit.drill"]


def test_a_part_of_a_labelled_cache_is_nothing_new(tmp_path, home):
    cache = tmp_path / ".mypy_cache"
    saw = write_mypy_module(cache, "kit.saw", {"cut": []})
    write_mypy_module(cache, "kit.drill", {"bore": []})
    sigmart.run(cache, version="2", home=home)
    assert outcomes(home, saw) == ["unchanged"]


def test_libraries_of_one_cache(tmp_path, home):
    cache = tmp_path / ".mypy_cache"
    for module in ("kit", "sklearn", "os.path", "json"):
        write_mypy_module(cache, module, {"f": []})
    assert "Add --library" in sigmart.run(cache, version="1", home=home).rejected[0]
    assert "has no library nope" in sigmart.run(cache, library="nope", home=home).rejected[0]
    sigmart.run(cache, library="scikit-learn", version="1.5", home=home)
    sigmart.run(cache, library="stdlib", home=home)
    assert rows(home, "SELECT library, version FROM snapshots ORDER BY 1") == [
        ("sklearn", "1.5"),
        ("stdlib", None),
    ]


@pytest.mark.parametrize(("project", "kept"), [("kit", ["kit"]), ("tools", ["kit", "kitgen"])])
def test_library_means_the_import_name_before_the_distribution(tmp_path, home, project, kept):
    with zipfile.ZipFile(wheel := tmp_path / f"{project}-1.0-py3-none-any.whl", "w") as archive:
        for name in ("kit", "kitgen"):
            archive.writestr(f"{name}/__init__.py", "def saw(): ...")
        archive.writestr(f"{project}-1.0.dist-info/METADATA", f"Name: {project}\nVersion: 1.0\n")
        archive.writestr(f"{project}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    assert sorted(sigmart.run(wheel, library=project, home=home).snapshots["library"]) == kept


def test_two_caches_of_one_release_are_both_kept_and_a_copy_is_not(tmp_path, home):
    for folder, module in [("a", "kit.a"), ("b", "kit.b"), ("copy", "kit.b")]:
        write_mypy_module(tmp_path / folder, module, {"f": ["x"]})
    sigmart.run(*(tmp_path / name for name in ("a", "b", "copy")), version="1", home=home)
    assert rows(home, "SELECT count(*) FROM snapshots") == [(2,)]
    assert rows(home, "SELECT version, callables FROM commonest_params()") == [("1", 2)]


def test_two_catalogs_of_one_release_add_up_also_in_a_diff(tmp_path, home):
    for version, depth in (("1", "3"), ("2", "4")):
        parts = [
            write_catalog(tmp_path / f"{name}{version}.json", {f"kit.{name}": {"depth": depth}})
            for name in "ab"
        ]
        assert outcomes(home, *parts, version=version) == ["added", "added"]
    assert rows(home, "SELECT version, callables FROM commonest_params()") == [("2", 2)]
    changes = sigmart.diff("kit", "1", "2", all=True, home=home)
    assert changes.select("change", "name").rows() == [
        ("default_changed", "kit.a"),
        ("default_changed", "kit.b"),
    ]


def test_code_that_lost_its_version_to_other_code_is_an_error_and_loads_alone(tmp_path, home, cli):
    for name in "ab":
        write_files(tmp_path / name, {"kit/__init__.py": f"def {name}(): ..."})
    for _ in range(2):
        result = cli("run", "a/kit", "b/kit", "--version", "1")
        assert (result.status, "b/kit is also kit 1" in result.err) == (1, True)
        assert "up to date" not in result.err
        assert rows(home, "SELECT public_name FROM api") == [("kit.b",)]
    assert "superseded" in cli("run", "a/kit", "--version", "1").err
    assert rows(home, "SELECT public_name FROM api") == [("kit.a",)]
