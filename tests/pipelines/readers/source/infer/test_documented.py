"""The default that a docstring states, as people write it."""

import pytest

from tests.pipelines.readers.source.packages import read, write_code

GOOGLE = "Args:\n        n ({}): The size. {}"
NUMPY = "Parameters\n    ----------\n    n : {}, {}\n        The size."


@pytest.mark.parametrize(
    ("style", "type_name", "said", "value"),
    [
        (GOOGLE, "int", "Defaults to 10.", "10"),
        (GOOGLE, "optional", "Default is -1.", "-1"),
        (GOOGLE, "float", "Default: 1e-3.", "0.001"),
        (GOOGLE, "float", "Defaults to 0.5.", "0.5"),
        (GOOGLE, "float", "Default: ``1.``", "1.0"),
        (GOOGLE, "int", "If None, defaults to 3.", None),
        (NUMPY, "float", "default=1.", "1.0"),
        (NUMPY, "float", "default 0.5.", "0.5"),
        (NUMPY, "int", "default 5.", "5"),
    ],
)
def test_a_full_stop_is_not_a_decimal_point(tmp_path, style, type_name, said, value):
    doc = style.format(type_name, said)
    write_code(tmp_path, {"kit/__init__.py": f'def f(n=None):\n    """Do.\n\n    {doc}\n    """'})
    default = read(tmp_path / "kit")["kit"].modules["kit"].signatures[0].params[0].default
    assert (default.documented, default.effective) == (value, value or "3")


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("Seconds to wait for a reply, defaults to 3.", "3"),
        ("Retries when the line is busy; default is 3.", "3"),
        ("For sparse input, defaults to 3.", None),
        ("The size, or if the input is sparse, defaults to 3.", None),
        ("The size when not given, defaults to 3.", None),
        ("The size which for sparse input defaults to 3.", None),
    ],
)
def test_a_condition_is_distinguished_from_a_description(tmp_path, said, value):
    write_code(tmp_path, {"kit/__init__.py": f'def f(n=1):\n    """:param n: {said}"""'})
    default = read(tmp_path / "kit")["kit"].modules["kit"].signatures[0].params[0].default
    assert default.documented == value
