import pytest

from sigmart_pipelines.readers.catalog.shapes import parse_listings
from sigmart_pipelines.readers.catalog.signatures import find_doubled_roots, repair_record


def repaired(full_name, name, params, doubled_roots=frozenset()):
    (record,) = parse_listings([{"full_name": full_name, "name": name, "params": params}])[
        None
    ].records
    return repair_record(record, doubled_roots)


@pytest.mark.parametrize(
    ("params", "expected", "codes"),
    [
        ({"n": "- 3"}, [("n", None, "-3")], ["spaced_minus"]),
        ({"s": "'- 3'"}, [("s", None, "'- 3'")], []),
        ({"s": "') -> x'"}, [("s", None, "') -> x'")], []),
        (
            {"out": "None) -> (Ink low", "Ink": None},
            [("out", None, "None")],
            ["return_type_in_default", "return_type_as_param"],
        ),
        ({"\\*": None, "k": "1"}, [("k", "keyword_only", "1")], ["star_marker"]),
        ({"bool wet": "True"}, [("wet", None, "True")], ["type_in_name"]),
        ({"rate": "<required parameter>"}, [("rate", None, None)], ["required_marker"]),
        ({"null": "options"}, [("options", "var_keyword", None)], ["null_key"]),
        ({"null": "False"}, [("null", None, "False")], []),
        ({"from": None, "on": False}, [("from", None, None), ("on", None, "False")], []),
        ({"*a": None, "k": "0"}, [("a", "var_positional", None), ("k", "keyword_only", "0")], []),
    ],
)
def test_parameters(params, expected, codes):
    signature, repairs = repaired("kit.saw", "saw", params)
    assert [(p.name, p.kind, p.default and p.default.value) for p in signature.params] == expected
    assert [code for code, _ in repairs] == codes


def test_a_doubled_root_is_dropped_unless_it_is_real():
    assert find_doubled_roots({"kit.kit.saw", "kit.drill"}) == {"kit"}
    assert find_doubled_roots({"bar.bar", "bar.bar.write", "bar.range"}) == set()
    assert repaired("kit.kit.saw", "saw", {}, {"kit"})[0].full_name == "kit.saw"


def test_an_abbreviation_that_was_expanded_inside_a_name_is_restored():
    assert repaired("toolkit.stoolkitop", "stkop", {})[0].full_name == "toolkit.stkop"
    assert repaired("toolkit.saw", "other", {})[0].full_name == "toolkit.saw"
