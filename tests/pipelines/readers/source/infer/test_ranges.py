"""The numbers that a parameter accepts."""

import pytest

from tests.pipelines.readers.source.packages import module_of

MODEL = "from pydantic import BaseModel\nclass Box(BaseModel):\n p: "
ESTIMATOR = "class Box:\n _parameter_constraints = {{'p': [{}]}}\n def __init__(self, p): ..."
CASES = {
    "def f(p):\n if not 0.0 <= p < 1.0: raise ValueError": "[0, 1)",
    "def f(p):\n if p < 0 or p > 0.5: raise ValueError": "[0, 0.5]",
    "def f(p=None):\n if p is not None and p <= 0: raise ValueError": "(0, inf)",
    "def f(p):\n assert p >= -1\n assert 3 > p": "[-1, 3)",
    "def f(p, q):\n if q and p < 0: raise ValueError": None,
    "def f(p):\n if 0 < p < 1: raise ValueError": None,
    "def f(p):\n p = abs(p)\n if p < 1: raise ValueError": None,
    "def f(p):\n if p == -1: return\n if p < 1: raise ValueError": None,
    "def f(p: Annotated[int, Gt(0), Le(9)]): ...": "(0, 9]",
    "def f(p: list[Annotated[int, Gt(0)]]): ...": None,
    MODEL + "float = Field(0.5, ge=0, lt=1)": "[0, 1)",
    MODEL + "Optional[PositiveInt]": "(0, inf)",
    "import attrs\n@attrs.define\nclass Box:\n p: int = attrs.field(validator=[ge(2)])": "[2, inf)",
    ESTIMATOR.format("Interval(Integral, 1, None, closed='left'), None"): "[1, inf)",
    ESTIMATOR.format("Interval(Real, 0, 1, closed='right'), Integral"): None,
}


@pytest.mark.parametrize("code", CASES)
def test_a_range_holds_for_every_call(tmp_path, code):
    [signature] = module_of(tmp_path, code).signatures
    assert [param.numeric_range for param in signature.params if param.name == "p"] == [CASES[code]]
