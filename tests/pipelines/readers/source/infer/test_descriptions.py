"""Descriptions of parameters in Markdown docstrings and in annotations."""

import pytest

from tests.pipelines.readers.source.packages import module_of

EXPECTED = {"log": "The wood to cut.", "depth": "How far to go, in cm."}
SECTIONS = [
    "**Parameters:**\n\n* **log** - The wood to cut.\n* **depth** - How far to go,\nin cm.\n\nSo.",
    "## Args\n- `log` (str): The wood to cut.\n- `depth`: How far to go,\n  in cm.\n\n## Returns",
    "# Arguments\n    log: The wood to cut.\n    depth: How far to go, in cm.\n\n# Returns\n    x",
    "__Arguments__:\n\n+ **log:** The wood to cut.\n+ **`depth`** \u2013 How far to go, in cm.",
]
DECLARED = [
    'def saw(log: Annotated[str, Doc("The wood to cut.")],\n'
    '        depth: Annotated[int, Doc("""\n  How far to go,\n  in `cm`.\n  """)] = 3): ...',
    "from pydantic import BaseModel\nclass Saw(BaseModel):\n"
    ' log: Annotated[str, Field(description="The wood to cut.")]\n'
    ' depth: int = Field(3, description="How far to go, in cm.")',
]


@pytest.mark.parametrize(
    "code", [*(f'def saw(log, depth):\n """Cut.\n\n{text}\n"""' for text in SECTIONS), *DECLARED]
)
def test_each_style_gives_the_same_descriptions(tmp_path, code):
    [signature] = module_of(tmp_path, code).signatures
    assert {p.name: p.description for p in signature.params if not p.is_receiver} == EXPECTED
    assert signature.stray_docs is None


def test_a_docstring_may_refer_to_the_parameters_of_another(tmp_path):
    code = f'def saw(log, depth):\n """{SECTIONS[0]}"""\n'
    code += 'def chop(log):\n """Chop.\n\n **Parameters**: See `kit.saw`."""'
    assert module_of(tmp_path, code).signatures[1].params[0].description == EXPECTED["log"]


def test_a_description_is_no_part_of_the_annotation(tmp_path):
    code = 'def saw(a: Annotated[Optional[int], Doc("x")], b: Annotated[int, Gt(0), Doc("y")]): ...'
    [signature] = module_of(tmp_path, code).signatures
    assert [p.annotation for p in signature.params] == ["int | None", "Annotated[int, Gt(0)]"]
