import pytest

from sigmart_pipelines.values import default_from_text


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
