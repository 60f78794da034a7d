"""What an answer covers: the exported API, subclasses, type aliases, and data that is left out."""

import json

import pytest

import sigmart
from tests.dashboards.support import text, visit
from tests.support import rows, write_catalog, write_mypy_module, write_wheel

NET = {
    "net/__init__.py": "from net.api import optim\nfrom net.api import Base\n"
    "from net.extras import Extra",
    "net/api/__init__.py": "from net.api import optim\nfrom net.src.base import Base",
    "net/api/optim/__init__.py": "from net.src.optim.adam import Adam\n"
    "from net.src.optim.adam import Lion",
    "net/src/__init__.py": "from net.src.optim.adam import Adam as Adam",
    "net/src/optim/__init__.py": "",
    "net/src/base.py": """
class Mixin:
    def fit(self, rate=1.0): ...
    def group(self) -> "Groups": ...
class Base(Mixin): ...
class Groups:
    def std(self, ddof=1): ...
    def rolling(self):
        return Window()
class Window:
    def std(self, ddof=0): ...
def plumbing(rate=9, valve=1): ...
class Pump:
    def __init__(self, rate=7): ...
""",
    "net/src/optim/adam.py": """
from net.src.base import Base
from net._typing import _float, Size, Tree
from net import _typing as types
class Adam(Base):
    def __init__(self, rate: _float = 1, size: Size | str = 2): ...
class Lion(Base):
    def __init__(self, rate: float = None, size: "types.Size | str" = 3, tree: Tree = 0):
        if rate is None:
            rate = 1.0
""",
    "net/_typing.py": """
import builtins
from typing import List, Optional, Union
_float = builtins.float
_int = int
Size = Optional[Union[_int, List[_int]]]
Tree = Union[int, List["Tree"]]
""",
    "net/extras/__init__.py": "class Extra: ...",
    "net/extras/knobs.py": "def tune(rate=3): ...\ndef reset(): ...",
    "net/fast.cpython-311-x86_64-linux-gnu.so": "",
    "net/_speed.cpython-311-x86_64-linux-gnu.so": "",
    "net/quick/__init__.py": "from net._speed import dash",
}
NET["net/__init__.py"] += "".join(f"\nfrom net.src.ops import op{n}" for n in range(5))
NET["net/src/ops.py"] = "".join(f"def op{n}(): ...\n" for n in range(5))
PLUGIN = "from net.optim import Adam\nclass Nadam(Adam):\n    def __init__(self, rate=4): ..."


@pytest.fixture(scope="module")
def net(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scope")
    write_mypy_module(folder / ".mypy_cache", "net.hidden", {"dig": ["depth"]})
    wheels = [
        write_wheel(folder, "net", "2.0", NET),
        write_wheel(folder, "net", "1.0", {"net/__init__.py": "def old(rate=5, legacy=1): ..."}),
        write_wheel(folder, "plugin", "1.0", {"plugin/__init__.py": PLUGIN}),
    ]
    sigmart.run(*wheels, folder / ".mypy_cache", home=folder / "home")
    return folder / "home"


def names(home, **arguments):
    found = sigmart.sql("param_callables", param="rate", home=home, **arguments)
    return sorted(found["public_name"])


def test_the_name_that_an_entry_point_exports_wins(net):
    assert names(net, module="net.optim") == ["net.optim.Adam", "net.optim.Lion"]
    exported = ["net.Base.fit", "net.extras.knobs.tune", "net.optim.Adam", "net.optim.Lion"]
    assert names(net, library="net") == exported
    internal = ["net.src.base.Pump", "net.src.base.plumbing"]
    assert names(net, library="net", api_only=False) == exported + internal
    assert set(internal) < set(names(net, module="net.src.base"))
    query = "SELECT public_name, standing FROM bi_params WHERE NOT is_exported AND param = 'rate'"
    assert sorted(rows(net, query)) == [(name, "other") for name in internal]


def test_the_classes_that_calls_return_are_counted(net):
    found = sigmart.sql("param_callables", param="ddof", home=net)
    assert list(found["public_name"]) == ["net.src.base.Groups.std", "net.src.base.Window.std"]


def test_rows_that_only_the_implementation_has_are_pointed_out(cli, net):
    assert "api_only=false" in cli("sql", "param_defaults", "param=valve", home=net).err


def test_counted_params_has_what_the_statistics_count(net):
    query = (
        "SELECT version, public_name FROM counted_params WHERE library = 'net' AND param = 'rate'"
    )
    assert sorted(rows(net, query)) == [("2.0", name) for name in names(net, library="net")]


@pytest.mark.parametrize("base", ["net.Base", "net.src.base.Base", "net.api.Base"])
def test_subclasses_are_found_under_any_name_and_in_any_library(net, base):
    expected = ["net.Base.fit", "net.optim.Adam", "net.optim.Lion", "plugin.Nadam"]
    assert names(net, subclass_of=base) == expected


def test_an_unknown_class_or_module_is_an_error(net):
    with pytest.raises(sigmart.SigmartError, match=r"Did you mean net\.Base\?"):
        names(net, subclass_of="net.Bsae")
    with pytest.raises(sigmart.SigmartError, match="plugin has no such module"):
        names(net, library="plugin", module="net.optim")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, {"1": 2, "None": 1}),
        ({"merge_numbers": False}, {"1": 1, "1.0": 1, "None": 1}),
        ({"by_effective": True}, {"1": 3}),
        ({"by_effective": True, "merge_numbers": False}, {"1": 1, "1.0": 2}),
    ],
)
def test_defaults_can_be_grouped_by_what_they_mean(net, arguments, expected):
    scope = {"library": "net", "subclass_of": "net.Base", **arguments}
    found = sigmart.sql("param_defaults", param="rate", home=net, **scope)
    assert dict(found.select("value", "callables").rows()) == expected
    assert len(names(net, value="1", **scope)) == expected["1"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"param": "rate"}, {"float": 2}),
        ({"param": "rate", "as_written": True}, {"_float": 1, "float": 1}),
        ({"param": "size"}, {"int | list[int] | str | None": 2}),
        ({"param": "tree"}, {"Tree": 1}),
    ],
)
def test_type_aliases_count_as_what_they_stand_for(net, arguments, expected):
    found = sigmart.sql("param_annotations", module="net.optim", home=net, **arguments)
    assert dict(found.select("annotation", "callables").rows()) == expected


def test_matches_in_a_snapshot_that_is_left_out_are_named(cli, net):
    with pytest.warns(UserWarning, match=r"param=legacy: net 1\.0 \(source\)\. Ask with version="):
        sigmart.sql("param_defaults", param="legacy", home=net)
    with pytest.warns(UserWarning, match="source=mypy"):
        sigmart.sql("param_defaults", param="depth", home=net)
    assert len(sigmart.sql("param_defaults", param="depth", source="mypy", home=net)) == 1
    assert "net 1.0 (source)" in cli("sql", "param_defaults", "param=rate", home=net).err
    for quiet in (["param=rate", "version=2.0"], ["param=rate", "version=all"], ["param=size"]):
        assert cli("sql", "param_defaults", *quiet, home=net).err == ""


def test_show_says_that_a_module_is_compiled(cli, net):
    assert "net.fast is compiled and has no stub" in cli("show", "net.fast.run", home=net).err
    assert "net._speed is compiled and has no stub" in cli("show", "net.quick.dash", home=net).err


def test_show_follows_an_export_into_another_dump(cli, torch_home):
    shown = cli("show", "torch.Tensor.backward", home=torch_home)
    assert "torch.Tensor.backward(" in shown.out
    assert "retain_graph" in shown.out
    assert "Inferred" in shown.err
    [signature] = sigmart.show("torch.nn.LeakyReLU", home=torch_home)["signatures"][0]
    assert "negative_slope: float = 0.01" in signature
    assert "retain_graph" in text(visit(torch_home, "/callable?name=torch.Tensor.backward"))


def test_damaged_dumps_keep_what_is_sound(tmp_path, home):
    params = {"the size of the cut, see below": "1", "Tensor? bias": "None", "depth": "2"}
    catalog = write_catalog(tmp_path / "saw.json", {"saw.cut": params})
    path = write_mypy_module(tmp_path / ".mypy_cache", "axe", {"swing": ["self", "force"]})
    record = json.loads(path.read_text())
    mro = ["axe.Head@12", "builtins.object"]
    info = {".class": "TypeInfo", "bases": [], "mro": mro, "flags": [], "names": record["names"]}
    child = {**info, "mro": ["axe.Axe", *mro], "names": {}}
    record["names"] = {"Head@12": {"node": info}, "Axe": {"node": child}}
    path.write_text(json.dumps(record))
    sigmart.run(catalog, tmp_path / ".mypy_cache", home=home)
    assert rows(home, "SELECT public_name, param FROM api WHERE param NOTNULL ORDER BY ALL") == [
        ("axe.Axe.swing", "force"),
        ("saw.cut", "bias"),
        ("saw.cut", "depth"),
    ]
    warnings = "SELECT code, name FROM diagnostics WHERE severity = 'warning'"
    assert rows(home, warnings) == [("bad_param", "saw.cut")]
