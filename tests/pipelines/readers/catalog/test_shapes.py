import json

import pytest

import sigmart
from tests.pipelines.readers.reading import read
from tests.support import rows, write_catalog

VALUES = [("log", False, None), ("depth", True, "-3")]
NAMES_ONLY = [("log", None, None), ("depth", None, None)]
PARAMS = {"log": None, "depth": "- 3"}
AS_OBJECTS = [{"name": "log", "default_value": None}, {"name": "depth", "default_value": "-3"}]
PAIRS = [["log", "None"], ["a", "default=8"], ["b", "default=1e"], ["c", "None"]]
SHAPES = {
    "records": ([{"full_name": "kit.saw", "name": "saw", "params": PARAMS}], VALUES),
    "JSON values": ([{"full_name": "kit.saw", "params": {"log": None, "depth": -3}}], VALUES),
    "names": ([{"href": "#", "full_name:": "kit.saw", "params": ["log", "depth"]}], NAMES_ONLY),
    "by name": ({"kit.saw": {"short name": "saw", "parameters": PARAMS}}, VALUES),
    "text": ({"kit.saw": {"signature": "(log, depth=-3)"}}, VALUES),
    "args_list": ({"kit.saw": {"args_list": ["log", "*", "depth"]}}, NAMES_ONLY),
    "package": ({"functions": [{"qname": "kit.saw", "parameters": AS_OBJECTS}]}, VALUES),
    "pairs": (
        [{"full_name": "kit.saw", "params": PAIRS}],
        [("log", False, None), ("a", True, "8"), ("b", True, None), ("c", None, None)],
    ),
}


def saved(folder, document):
    (folder / "api.txt").write_text(json.dumps(document))
    return folder


@pytest.mark.parametrize(("document", "expected"), SHAPES.values(), ids=SHAPES)
def test_each_shape_is_found_in_a_folder(tmp_path, document, expected):
    result = read(saved(tmp_path, document))
    params = result.params("kit.saw").values()
    assert [(p.name, p.has_default, p.default and p.default.value) for p in params] == expected
    assert result.extracts["kit"].knows_defaults == (expected != NAMES_ONLY)
    assert result.messages == []


def test_a_respelled_default_is_the_same_integer(tmp_path, home):
    for version, text in (("1", "- 3"), ("2", "-3")):
        path = write_catalog(tmp_path / f"{version}.json", {"kit.saw": {"depth": text}})
        sigmart.run(path, version=version, home=home)
    assert rows(home, "SELECT value, value_type, number FROM defaults") == [("-3", "int", -3)] * 2


def test_methods_given_as_text_are_shown_without_self(tmp_path, home):
    texts = {
        "kit.Saw": "(box=(4, 9), pad=0)",
        "kit.Saw.cut": "(self, *, port: Optional[int], ink=<Ink red, wet=1>) -> None",
        "kit.Drill.__len__": "(self)",
        "c_func: kit::saw": "(const Log &log)",
    }
    sigmart.run(saved(tmp_path, {k: {"signature": v} for k, v in texts.items()}), home=home)
    assert "c_func: kit::saw" in read(tmp_path / "api.txt").messages[0]
    query = "SELECT public_name, param, kind, annotation, value FROM api ORDER BY 1, position"
    assert rows(home, query) == [
        ("kit.Drill.__len__", None, None, None, None),  # the constructor is unknown
        ("kit.Saw", "box", "positional_or_keyword", None, "(4, 9)"),
        ("kit.Saw", "pad", "positional_or_keyword", None, "0"),
        ("kit.Saw.cut", "port", "keyword_only", "int | None", None),
        ("kit.Saw.cut", "ink", "keyword_only", None, "<Ink red, wet=1>"),
    ]


def test_a_package_listing_gives_its_release_and_public_names(tmp_path, home):
    receiver = {"name": "self", "default_value": None, "assigned_by": "IMPLICIT"}
    teeth = {"name": "teeth", "default_value": "24", "assigned_by": "NAME_ONLY"}
    document = {
        "package": "kit",
        "version": "0.7",
        "modules": [
            {"name": "kit", "from_imports": [{"module": "kit._saw", "declaration": "Saw"}]}
        ],
        "classes": [{"qname": "kit._saw.Saw"}],
        "functions": [{"qname": "kit._saw.Saw.__init__", "parameters": [receiver, teeth]}],
    }
    sigmart.run(saved(tmp_path, document), home=home)
    assert rows(home, "SELECT version, public_name, param, kind, value FROM api") == [
        ("0.7", "kit.Saw", "teeth", "keyword_only", "24")
    ]


def test_sorted_keys_are_reported_and_prove_no_kinds(tmp_path):
    params = dict.fromkeys(["**options", "*logs", *"abcde"])
    result = read(write_catalog(tmp_path / "a.json", {"kit.saw": params, "kit.file": params}))
    kinds = [(name, param.kind) for name, param in result.params("kit.saw").items()]
    assert kinds[:1] + kinds[-1:] == [("a", None), ("options", "var_keyword")]
    assert "alphabetical order" in result.messages[0]


def test_a_record_without_parameters_is_not_taken_to_have_none(tmp_path):
    result = read(saved(tmp_path, {"kit.file": {"Matcher": "x"}, "kit.saw": {"args_list": []}}))
    assert [signature.full_name for signature in result.signatures] == ["kit.saw"]
    assert "kit.file" in result.messages[0]


def test_other_json_in_a_folder_is_left_alone(tmp_path):
    saved(tmp_path, [{"full_name": "someone/some.repo", "params": {}}])
    assert read(write_catalog(tmp_path / "a.json", {"kit.saw": {}}).parent).messages == []
