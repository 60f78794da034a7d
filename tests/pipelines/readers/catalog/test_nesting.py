"""Catalogs that nest their records by version, module and class."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sigmart
from sigmart_pipelines.readers.catalog.shapes import parse_listings
from tests.pipelines.readers.reading import read
from tests.support import rows

SAW, CUT = {"signature": "(teeth=24)"}, {"signature": "(self, depth=3)"}
NAMED_SAW = {"name": "Saw", **SAW, "methods": [{"name": "cut", **CUT}]}
NESTINGS = {
    "bare keys": {"kit": {"wood": {"Saw": {**SAW, "cut": CUT}}}},
    "fields": {
        "kit.wood": {"exports": ["Saw"], "names": {"Saw": {**SAW, "members": {"cut": CUT}}}}
    },
    "lists": {"package": "kit", "modules": [{"name": "wood", "classes": [NAMED_SAW]}]},
    "full module names": {"modules": [{"name": "kit.wood", "classes": [NAMED_SAW]}]},
    "a list for each module": {"kit.wood": [NAMED_SAW]},
    "a title": {"made_by": {"tool": "x"}, "stable": {"kit.wood.Saw": SAW, "kit.wood.Saw.cut": CUT}},
    "qualified names": {"kit.wood": {"Saw": SAW, "Saw.cut": CUT}},
    "only text": {"kit.wood": {"Saw": "Saw(teeth=24)", "Saw.cut": "(self, depth=3)"}},
    "scopes as fields": [
        {"module": "kit.wood", "name": "Saw", **SAW},
        {"module": "kit.wood", "class": "Saw", "name": "cut", **CUT},
    ],
    "kinds": {
        "kit": {
            "kind": "module",
            "members": {"wood": {"kind": "module", "Saw": {"kind": "class", **SAW, "cut": CUT}}},
        }
    },
}


def saved(folder, document):
    (folder / "api.json").write_text(json.dumps(document))
    return folder / "api.json"


def defaults(result):
    return {
        (signature.full_name, param.name): param.default.value
        if param.default
        else param.has_default
        for signature in result.signatures
        for param in signature.params
        if not param.is_receiver
    }


@pytest.mark.parametrize("document", NESTINGS.values(), ids=NESTINGS)
@pytest.mark.parametrize("version", [None, "1.2"])
def test_each_nesting_gives_the_same_callables(tmp_path, document, version):
    result = read(saved(tmp_path, {f"v{version}": document} if version else document))
    assert defaults(result) == {("kit.wood.Saw", "teeth"): "24", ("kit.wood.Saw.cut", "depth"): "3"}
    assert (result.extracts["kit"].version, result.messages) == (version, [])


def test_a_name_is_not_taken_for_a_field(tmp_path):
    members = {"parameters": CUT, "items": CUT}
    document = {"kit": {"functions": {"saw": SAW}, "types": {"Saw": {"members": members}}}}
    assert {name for name, _ in defaults(read(saved(tmp_path, document)))} == {
        *("kit.functions.saw", "kit.types.Saw.parameters", "kit.types.Saw.items")
    }


def test_a_method_without_a_signature_is_reported(tmp_path):
    result = read(saved(tmp_path, {"kit.Saw": {**SAW, "members": {"cut": {"kind": "method"}}}}))
    assert result.messages[0].endswith("kit.Saw.cut")


def test_the_attributes_of_a_class_are_not_its_parameters(tmp_path):
    saw = {"name": "kit.Saw", "attributes": [{"name": "age"}], "methods": [{"name": "cut", **CUT}]}
    assert defaults(read(saved(tmp_path, [saw]))) == {("kit.Saw.cut", "depth"): "3"}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["slow", 0.5, True, None, "None"], ["'slow'", "0.5", "True", "None", None]),
        (["slow", "0.5", "'x'", "None", 3], ["slow", "0.5", "'x'", "None", "3"]),
    ],
    ids=["JSON values", "Python text"],
)
def test_the_whole_catalog_decides_how_defaults_are_written(tmp_path, written, expected):
    params = [{"name": f"p{place}", "default": value} for place, value in enumerate(written)]
    document = [{"name": "kit.Saw", "attributes": [{"name": "log"}, *params]}]
    required, *values = defaults(read(saved(tmp_path, document).parent)).values()
    assert values == expected
    assert not required


def test_each_version_is_a_snapshot(tmp_path, home):
    listed = [{"name": "depth", "default": None}]
    path = saved(
        tmp_path,
        {
            version: {"kit.saw": {"signature": f"k.saw(depth={depth})", "args": listed}}
            for version, depth in (("1.0", 2), ("1.1", 5))
        },
    )
    (problem,) = sigmart.run(path, version="2.0", home=home).rejected
    assert "several versions (1.0, 1.1)" in problem
    sigmart.run(path, version="1.1.0", home=home)
    assert rows(home, "SELECT version, value FROM api") == [("1.1", "5")]
    sigmart.run(path, home=home)
    changes = sigmart.diff("kit", "1.0", "1.1", home=home)
    assert changes.select("change", "old", "new").rows() == [("default_changed", "2", "5")]


KEYS = st.sampled_from(
    [
        *("kit.saw", "Saw", "1.0", "members", "name", "kind", "version", "package", "default"),
        *("params", "signature", "attributes", "classes", "modules"),
    ]
)
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | KEYS | st.just("(a=1)"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(VALUES)
def test_any_json_gives_only_records_with_dotted_names(document):
    for listing in parse_listings([document]).values():
        assert all("." in record.full_name for record in listing.records)
