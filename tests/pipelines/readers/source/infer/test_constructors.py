"""A generated constructor has the parameters that Python shows for the same class."""

import inspect

import pytest

from tests.pipelines.readers.source.packages import module_of

IMPORTS = """
from collections import namedtuple
from dataclasses import KW_ONLY, InitVar, dataclass, field
from typing import Annotated, ClassVar, NamedTuple
import attr
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
"""
CLASSES = {
    "attrs with keywords only": """
@attr.s(init=False)
class Base:
    width = attr.ib(default=attr.NOTHING)
@attr.s(kw_only=True)
class Box(Base):
    tags = attr.ib(default=attr.Factory(list))
    def __init__(self, replaced): ...
""",
    "attrs with its own constructor": """
@attr.define
class Box:
    width: int
    def __init__(self, kept): ...
""",
    "configured model": """
class Base(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid")
class Box(Base, extra="allow"):
    inner_width: int
    outer_width: int = Field(2, alias="outer")
""",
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
    [constructor] = [s for s in module_of(tmp_path, code).signatures if s.owner == "kit.Box"]
    found = [(param.name, param.kind, param.has_default) for param in constructor.params[1:]]
    assert found == expected
