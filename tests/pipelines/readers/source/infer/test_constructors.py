"""A generated constructor has the parameters that Python shows for the same class."""

import inspect

import pytest

from tests.pipelines.readers.source.packages import module_of

IMPORTS = """
from collections import namedtuple
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import Annotated, ClassVar, NamedTuple
from pydantic import BaseModel, Field
"""
CLASSES = {
    "dataclass": """
@dataclass
class Box:
    width: int
    seed: InitVar[int] = 0
    unit: ClassVar[str] = "cm"
    area: int = field(init=False)
    _: KW_ONLY
    tags: list = field(default_factory=list)
""",
    "namedtuple": "Box = namedtuple('Box', field_names='width depth', defaults=[1])",
    "typed tuple": "class Box(NamedTuple):\n width: int\n depth: int = 1",
    "model": """
class Box(BaseModel):
    width: int = Field(..., gt=0)
    depth: int = Field(2, alias="deep")
    tags: list = Field(default_factory=list)
""",
    "annotated model": """
class Box(BaseModel):
    width: Annotated[int, Field(gt=0)]
    depth: Annotated[int, Field(alias="deep")] = 2
    height: Annotated[int, "in cm", Field(default=3)]
    tags: Annotated[list, Field(default_factory=list)]
""",
}


@pytest.mark.parametrize("style", CLASSES)
def test_a_generated_constructor_is_the_one_that_python_builds(tmp_path, style):
    code, namespace = IMPORTS + CLASSES[style], {"__name__": __name__}
    exec(code, namespace)
    expected = [
        (param.name, param.kind.name.lower(), param.default is not param.empty)
        for param in inspect.signature(namespace["Box"]).parameters.values()
    ]
    [constructor] = module_of(tmp_path, code).signatures
    found = [(param.name, param.kind, param.has_default) for param in constructor.params[1:]]
    assert found == expected
