"""The evaluator of constants and conditions, against what Python computes."""

import ast

import pytest

from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator, Named, format_value

NAMES = {"text": "linux", "pair": (3, 11), "nothing": None}


class Names(Evaluator):
    def look_up(self, node):
        return {**NAMES, "MARK": Named("kit.MARK")}.get(ast.unparse(node), UNKNOWN)


def parse(text):
    return ast.parse(text, mode="eval").body


@pytest.mark.parametrize(
    "text",
    [
        *(
            "4 * 10 - 2**3",
            "-1.5",
            "1 << 4 | 1",
            "'a' + 'b'",
            "(1,) + (2,)",
            "{'a': [1], 'b': {2}}",
        ),
        *("pair >= (3, 8)", "(3,) < pair[:2] < (3, 11)", "pair[0] == 3", "text[:3] != 'win'"),
        *("text.startswith(('win', 'cygwin'))", "'win' in text.lower()", "text in ('a', 'linux')"),
        *("nothing is None", "0 is False", "nothing or 3", "1 if nothing else 2", "not text"),
        *("isinstance(nothing, (str, int))", "len(text)", "int('3.11'.split('.')[1])", "set()"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_value_is_what_python_computes(text):
    assert repr(Names().evaluate(parse(text))) == repr(eval(text, dict(NAMES)))


@pytest.mark.parametrize(
    "text",
    [
        *("other", "text.other()", "1 / 0", "pair[5]", "text < 1", "9**9**9", "'a' * 10**9"),
        *("other or 3", "list({'a', 'b'})", "open('file')", "isinstance(MARK, str)", "[*pair]"),
    ],
)
def test_a_value_is_unknown(text):
    assert Names().evaluate(parse(text)) is UNKNOWN


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("other or text", True),
        ("not (other and nothing)", True),
        ("other and text", None),
        ("text in (other, 'linux')", True),
        ("text in (other, 'win32')", None),
        ("MARK is None", False),
        ("MARK is MARK", True),
        ("MARK", None),
    ],
)
def test_a_condition_with_unknown_parts(text, truth):
    assert Names().decide(parse(text)) is truth


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"b": 1, "a": {Named("kit.B"), Named("kit.A")}}, "{'a': {kit.A, kit.B}, 'b': 1}"),
        ((set(), frozenset(), -0.5), "(set(), frozenset(), -0.5)"),
        ("a" * 500, None),
        (UNKNOWN, None),
    ],
)
def test_values_are_written_canonically(value, text):
    assert format_value(value) == text
