"""Attributes that no assignment in the class names, and constants that do not stay as written."""

import pytest

import sigmart
from tests.pipelines.readers.source.packages import module_of, write_code
from tests.support import rows


@pytest.mark.parametrize(
    "code",
    [
        "class P:\n __slots__ = ('x', 'y', '_z', '__dict__')",
        "class P:\n __slots__ = {'x': 'Across.', 'y': 'Up.'}",
        "class P:\n def __init__(this, others):\n  this.x, this.y = 1, 2\n  others.z = 3",
        "class P:\n def move(self):\n  (self.x, self.y) = 1, 2\n  f(self.z) == 3",
        "class P:\n def move(self):\n  setattr(self, 'x', 1); object.__setattr__(self, 'y', 2)",
        "class P:\n def __new__(cls):\n  made = object.__new__(cls)\n  made.x = made.y = 0",
        "P = namedtuple('P', 'x, y')",
        "P = NamedTuple('P', [('x', int), ('y', int)])",
        "class P(namedtuple('P', field_names=['x', 'y'])): ...",
    ],
)
def test_instance_attributes(tmp_path, code):
    assert [variable.full_name for variable in module_of(tmp_path, code).variables] == [
        "kit.P.x",
        "kit.P.y",
    ]


@pytest.mark.parametrize(
    ("written", "then", "effective"),
    [
        ("[1]", "SIZES.append(2)", None),
        ("[1]", "for n in range(3):\n SIZES.append(n)", None),
        ("{'a': 1}", "SIZES['b'] = 2", None),
        ("{'a': [1]}", "SIZES['a'][0] += 2", None),
        ("{'a': 1}", "if wide():\n del SIZES['a']", None),
        ("[1]", "print(SIZES[0], SIZES.index(1))", "[1]"),
        ("[1]", "SIZES.append(2)\nSIZES = [3]", "[3]"),
    ],
)
def test_a_constant_that_is_changed_in_place_is_unknown(tmp_path, written, then, effective):
    module = module_of(tmp_path, f"SIZES = {written}\n{then}\ndef f(sizes=SIZES): ...")
    assert module.signatures[0].params[0].default.effective == effective


@pytest.mark.parametrize("preset", ["dataclass(kw_only=True)", "partial(dataclass, kw_only=True)"])
def test_a_preset_of_dataclass_makes_a_constructor(tmp_path, preset):
    module = module_of(tmp_path, f"record = {preset}\n@record\nclass P:\n x: int = 1")
    assert [(param.name, param.kind) for param in module.signatures[0].params[1:]] == [
        ("x", "keyword_only")
    ]


def test_definitions_under_match_are_found(tmp_path):
    module = module_of(tmp_path, "match system():\n case 'nt':\n  def f(): ...")
    assert [signature.name for signature in module.signatures] == ["f"]


def test_a_module_that_calls_exec_may_have_more_names(tmp_path):
    assert module_of(tmp_path, "for name in NAMES:\n exec(f'def {name}(): ...')").is_open


def test_nested_classes_that_share_a_base_do_not_multiply_their_names(tmp_path):
    styles = "".join(f"    class S{n}(Style):\n        def draw{n}(self): ...\n" for n in range(12))
    code = f"class Style:\n{styles}class Arrow(Style): ...\n"
    sigmart.run(write_code(tmp_path / "code", {"pen/__init__.pyi": code}), home=tmp_path / "home")
    names = {name for (name,) in rows(tmp_path / "home", "SELECT public_name FROM names")}
    assert {"pen.Style.S3.draw3", "pen.Arrow.S3.draw3", "pen.Style.S3.S4"} <= names
    assert max(name.count(".") for name in names) == 3


def test_a_method_of_a_private_base_counts_under_its_nearest_subclass(tmp_path):
    code = "class _Base:\n def sum(self): ...\nclass Tensor(_Base): ...\nclass Bools(Tensor): ..."
    sigmart.run(write_code(tmp_path / "code", {"pen/__init__.py": code}), home=tmp_path / "home")
    query = "SELECT public_name FROM names WHERE is_primary AND kind = 'callable'"
    assert rows(tmp_path / "home", query) == [("pen.Tensor.sum",)]


def test_a_base_class_that_only_a_stub_has_gives_its_members_but_no_name(tmp_path):
    stub = (
        "@type_check_only\nclass _Common:\n def flip(self): ...\n"
        "@type_check_only\nclass Shape: ...\nclass Grid(_Common): ..."
    )
    files = {"pen/__init__.py": "from _compiled import *", "pen/__init__.pyi": stub}
    sigmart.run(write_code(tmp_path / "code", files), home=tmp_path / "home")
    names = rows(tmp_path / "home", "SELECT public_name FROM names ORDER BY ALL")
    assert names == [("pen",), ("pen.Grid",), ("pen.Grid.flip",)]


def test_an_instance_attribute_has_the_line_of_its_assignment(tmp_path):
    code = "class Job:\n def __init__(self):\n  '''Start.'''\n  self.period = 1\n  self.unit = 2"
    variables = module_of(tmp_path, code).variables
    assert [(variable.name, variable.line) for variable in variables] == [
        ("period", 4),
        ("unit", 5),
    ]
