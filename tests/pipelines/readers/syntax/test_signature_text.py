import inspect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import default_from_text
from tests.pipelines.readers.syntax.test_values import LITERALS


def summary(text):
    return [(p.name, p.has_default and p.default.value) for p in parse_signature(text).params]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("()", []),
        ("(box=(4, 9), pad=0)", [("box", "(4, 9)"), ("pad", "0")]),
        ("(sep=', ', end=')')", [("sep", "', '"), ("end", "')'")]),
        ("(m={'a': [1, 2]}, n=- 3,)", [("m", "{'a': [1, 2]}"), ("n", "-3")]),
        ("(ink=<Ink red, wet=1>)", [("ink", "<Ink red, wet=1>")]),
        ("(f=<function <lambda> at 0x1f>, n=1)", [("f", "<function <lambda>>"), ("n", "1")]),
        ("(a=<it's (odd>, b='x')", [("a", "<it's (odd>"), ("b", "'x'")]),
        ("(op=<Op.GT: '>'>, b=1)", [("op", "Op.GT"), ("b", "1")]),
        ("(a=(<A, 1>, <B>), b=2)", [("a", "(<A, 1>, <B>)"), ("b", "2")]),
        ("(a=1 << 4, b=x < y)", [("a", "1 << 4"), ("b", "x < y")]),
        ("(key=lambda a, b: a, n=1)", [("key", "lambda a, b: a"), ("n", "1")]),
        ("(lambda, from)", [("lambda", False), ("from", False)]),
        ("range([start,] stop[, step])", [("start", None), ("stop", False), ("step", None)]),
        ("(a=[], b=1[, c=2])", [("a", "[]"), ("b", "1"), ("c", "2")]),
        ("(lr=<required parameter>)", [("lr", False)]),
        ("(größe: int = 3)", [("größe", "3")]),
    ],
)
def test_names_and_defaults(text, expected):
    assert summary(text) == expected


def test_an_object_repr_is_opaque():
    (ink,) = parse_signature("(ink=<Ink red, wet=1>)").params
    assert (ink.has_default, ink.default.value_type) == (True, "opaque")


def test_kinds_annotations_and_return_type():
    name, params, returns = parse_signature(
        "def kit.saw(a, /, Tensor[] b, \\*, c: dict[str, int], d: int = 1, **e) -> (int, str):\nDoc"
    )
    assert (name, returns) == ("kit.saw", "(int, str)")
    assert [param[:4] for param in params] == [
        ("a", "positional_only", None, False),
        ("b", "positional_or_keyword", "Tensor[]", False),
        ("c", "keyword_only", "dict[str, int]", False),
        ("d", "keyword_only", "int", True),
        ("e", "var_keyword", None, False),
    ]


@pytest.mark.parametrize("text", ["", "Cuts wood.", "(a, b", "f(1, 2)", "(a=<open)", "(a=[1)"])
def test_text_that_is_not_a_signature(text):
    assert parse_signature(text) is None


@given(st.lists(st.tuples(st.sampled_from([0, 1, 3]), LITERALS), max_size=4))
def test_what_inspect_prints_is_read_back(drawn):
    params = [
        inspect.Parameter(f"p{number}", kind, default=value)
        for number, (kind, value) in enumerate(sorted(drawn, key=lambda pair: pair[0]))
    ]
    parsed = parse_signature(str(inspect.Signature(params))).params
    assert [(p.name, p.kind, p.default.value) for p in parsed] == [
        (p.name, p.kind.name.lower(), default_from_text(repr(p.default)).value) for p in params
    ]


@given(st.lists(st.sampled_from([*"()[]{}<>,=:*/'\"\\ a1\n\0", "lambda ", "->"])).map("".join))
def test_any_text_gives_a_signature_or_none(text):
    parsed = parse_signature(f"({text})")
    for param in parsed.params if parsed else ():
        assert param.has_default == (param.default is not None)
