import pytest
from hypothesis import given
from hypothesis import strategies as st

from sigmart_pipelines.readers.syntax.values import default_from_text

_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
LITERALS = st.recursive(
    _SCALARS,
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.sets(_SCALARS)
        | st.dictionaries(st.text(), inner)
    ),
    max_leaves=5,
)
_PIECES = [
    *"()[]{}<>,=:*-+.'\"\\ a01ej\n\0#",
    "inf",
    "lambda ",
    "1e999",
    "float",
    " at 0x1",
    "\ud800",
]


@pytest.mark.parametrize(
    ("text", "value", "value_type", "number", "effective"),
    [
        ("- 1", "-1", "int", -1, "-1"),
        ("1e-5", "1e-05", "float", 1e-5, "1e-05"),
        ("1.0", "1.0", "float", 1, "1.0"),
        ("True", "True", "bool", None, "True"),
        ("None", "None", "none", None, "None"),
        ('"- a"', "'- a'", "str", None, "'- a'"),
        ("(- 2, - 1)", "(-2, -1)", "tuple", None, "(-2, -1)"),
        ("{2, 1}", "{1, 2}", "set", None, "{1, 2}"),
        ("- inf", "-inf", "float", float("-inf"), "-inf"),
        ("float('inf')", "inf", "float", float("inf"), "inf"),
        ("1180591620717411303425", "1180591620717411303425", "int", 2.0**70, str(2**70 + 1)),
        ("\u2019auto\u2019", "'auto'", "str", None, "'auto'"),
        ("\u22121", "-1", "int", -1, "-1"),
        ("- 2j", "-2j", "complex", None, "-2j"),
        ("set()", "set()", "set", None, "set()"),
        ("dict()", "{}", "dict", None, "{}"),
        ("'warn'", "'warn'", "str", None, None),
        ("torch.strided", "torch.strided", "name", None, None),
        ("1.0/8", "1.0 / 8", "expression", None, None),
        ("<Std.NONE: 0>", "Std.NONE", "name", None, "Std.NONE"),
        ("<class 'numpy.float64'>", "numpy.float64", "name", None, "numpy.float64"),
        ("<function relu at 0x7f00>", "<function relu>", "opaque", None, None),
        ("<factory>", None, "unknown", None, None),
        ("...", None, "unknown", None, None),
    ],
)
def test_canonical_value(text, value, value_type, number, effective):
    default = default_from_text(text)
    assert default.text == text
    assert (default.value, default.value_type) == (value, value_type)
    assert (default.number, default.effective) == (number, effective)


def test_a_default_is_never_run(tmp_path):
    default = default_from_text(f"open({str(tmp_path / 'made')!r}, 'w')")
    assert default.value_type == "expression"
    assert not (tmp_path / "made").exists()


@given(LITERALS)
def test_a_literal_keeps_its_type_and_is_stable(literal):
    first = default_from_text(repr(literal))
    assert first.value_type == ("none" if literal is None else type(literal).__name__)
    assert first.effective == first.value == default_from_text(first.value).value


@given(st.lists(st.sampled_from(_PIECES), max_size=8).map("".join))
def test_the_value_of_any_text_is_stable(text):
    value = default_from_text(text).value
    assert value is None or default_from_text(value).value == value
