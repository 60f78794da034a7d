"""Caches that real releases of mypy wrote, against what the checked source says."""

import json
import shutil
from collections import Counter

import pytest

import sigmart
from tests.pipelines.readers.reading import read
from tests.support import CORPUS, needs_corpus, rows

pytestmark = needs_corpus
FOLDER = CORPUS / "mypy"
CACHES = json.loads((FOLDER / "caches.json").read_text()) if FOLDER.is_dir() else {}
UNTAGGED = ["1.18.2-ff", "1.18.2-sqlite-ff"]
READABLE = [name for name in CACHES if name not in UNTAGGED]


def expected_signatures(gaps):
    oracle = json.loads((FOLDER / "expected.json").read_text())
    expected = {}
    for function in oracle["functions"] + oracle["generated"]:
        name, ordinal = function["qualname"], function.get("ordinal", 0)
        is_absent = any(name.startswith(f"{module}.") for module in gaps["modules_absent"])
        if not is_absent and f"{name}#{ordinal}" not in gaps["absent"]:
            params = [expected_param(param, name, gaps) for param in function["params"]]
            expected[name, ordinal] = (function.get("role", "def"), params)
    return expected


def expected_param(param, function, gaps):
    name, kind = param["name"], param["kind"].lower()
    if name in gaps["null_names"].get(function, ()):
        return None, "positional_only", param["has_default"]
    # Up to 0.910 a slash shows only in the function's type, which needs annotations.
    if function.endswith(".slash_unannotated") and kind == "positional_only":
        kind = "positional_or_keyword"
    return gaps["renamed"].get(function, {}).get(name, name), kind, param["has_default"]


@pytest.mark.parametrize("cache", READABLE)
def test_a_cache_agrees_with_its_source(cache):
    found, ordinals = {}, Counter()
    result = read(FOLDER / cache)
    for signature in result.signatures:
        if signature.role != "variable" and signature.full_name not in CACHES[cache]["extra"]:
            params = [(param.name, param.kind, param.has_default) for param in signature.params]
            found[signature.full_name, ordinals[signature.full_name]] = (signature.role, params)
            ordinals[signature.full_name] += 1
    assert result.messages == []
    assert found == expected_signatures(CACHES[cache])


@pytest.mark.parametrize("cache", READABLE)
def test_numbers_that_json_parsers_round_or_refuse(cache):
    limits = read(FOLDER / cache).modules["zoo.limits"]
    assert {variable.name: variable.value for variable in limits.variables}["HUGE"] == str(
        2**70 + 1
    )
    bits = limits.signatures[0].params[1].annotation
    assert bits in ("Literal[18446744073709551617, -1]", "Any")  # mypy 2.4 gives up on it


@pytest.mark.parametrize("cache", [name for name in READABLE if not name.endswith("-json")])
def test_every_layout_of_a_release_gives_the_same_records(cache):
    plain = f"{CACHES[cache]['mypy']}-json"
    result = read(FOLDER / cache)
    assert result.modules["zoo.modern"].signatures
    assert result.modules == read(FOLDER / (plain if plain in CACHES else cache)).modules


@pytest.mark.parametrize("cache", UNTAGGED)
def test_the_untagged_format_is_refused_with_the_remedy(cache):
    result = read(FOLDER / cache)
    assert result.modules == {}
    assert "without --fixed-format-cache" in result.messages[0]


@pytest.mark.parametrize(
    "caches",
    [
        ["2.5.0-sqlite-ff", "0.910-json"],
        ["2.5.0-sqlite-ff", "1.20.2-sqlite-ff", "1.15.0-json", "1.18.2-ff"],
        ["1.18.2-json", "1.18.2-ff"],
    ],
)
def test_a_mixed_folder_gives_the_newest_records_whatever_the_files_times(tmp_path, caches):
    for name in caches:
        shutil.copytree(FOLDER / name, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for folder in (tmp_path, *tmp_path.rglob("*/")):
            folder.chmod(0o700)
    result = read(tmp_path)
    assert (result.modules, result.messages) == (read(FOLDER / caches[0]).modules, [])


@pytest.mark.slow
def test_the_public_files_load_as_they_are(home):
    assert sigmart.run(CORPUS / "public", home=home).rejected == []
    modules = "SELECT count(*) FROM modules WHERE source = 'mypy' AND is_read GROUP BY snapshot_id"
    assert sorted(rows(home, modules)) == [(65,), (371,), (880,), (1309,)]
    repaired = "SELECT count(*) FROM callables WHERE full_name = 'tensorflow.signal.stft'"
    assert rows(home, repaired) == [(1,)]
