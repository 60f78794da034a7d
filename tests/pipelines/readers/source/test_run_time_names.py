"""Names that a helper binds: their absence must not be taken for a removal."""

import pytest

import sigmart
from tests.pipelines.readers.source.packages import read, write_code

HELPERS = """
    import sys
    def bind(namespace, names):
        for name in names:
            namespace[name] = 1
    def serve(namespace):
        def hook(name): ...
        namespace["__getattr__"] = hook
    def forward(*args):
        return bind(*args)
    def by_alias(namespace):
        table = namespace
        table.update(load())
    def by_name(name):
        setattr(sys.modules[name], "made", 1)
    def replace(name):
        sys.modules[name] = Lazy()
    def export(namespace):
        def decorate(function):
            namespace[function.__name__ + "_async"] = function
        return decorate
    class Registry:
        def __init__(self, namespace):
            self.namespace = namespace
    def rename(module, namespace):
        for name, value in namespace.items():
            if name in namespace and not name.startswith("_"):
                value.__module__ = module
"""


def find_patterns(tmp_path, code):
    files = {
        "kit/__init__.py": f"import sys\nfrom ._help import *\n{code}",
        "kit/_help.py": HELPERS,
    }
    module = read(write_code(tmp_path, files) / "kit")["kit"].modules["kit"]
    notes = [note.name for note in module.diagnostics if note.code == "run_time_name"]
    return ["*"] if module.is_open else [name.removeprefix("kit.") for name in notes]


@pytest.mark.parametrize(
    ("code", "patterns"),
    [
        ("bind(globals(), ['a', 'b'])", ["a", "b"]),
        ("_ = bind(names=['a'], namespace=vars())", ["a"]),
        ("_g = globals()\nbind(_g, ['a'])", ["a"]),
        ("_g = globals()\ndef _later(name):\n  _g[name] = 1", ["*"]),
        ("def _setup():\n  bind(globals(), ['a'])\n_setup()", ["a"]),
        ("_T = {'f': 'a'}\n_g = vars()\nfor _k, _v in _T.items():\n  _g[_v] = 1", ["a"]),
        ("serve(globals())", ["*"]),
        ("serve(vars(sys.modules[__name__]))", ["*"]),
        ("forward(globals(), ['a'])", ["*"]),
        ("by_alias(locals())", ["*"]),
        ("by_name(__name__)", ["made"]),
        ("replace(__name__)", ["*"]),
        ("@export(globals())\ndef f(): ...", ["*_async"]),
        ("_r = Registry(globals())", ["*"]),
        ("import other\n_r = other.install(module=sys.modules[__name__])", ["*"]),
        ("def _make(code):\n  exec(code, globals())", ["*"]),
        # These only read the namespace.
        ("rename(__name__, globals())", []),
        ("def _find(name):\n  return eval(name, globals()) or globals().get(name)", []),
        ("_all = locals()\nfor _n in ['f']:\n  setattr(_all[_n], '__module__', 'kit')", []),
        ("import logging\n_log = logging.getLogger(__name__)", []),
    ],
)
def test_a_module_shares_its_namespace(tmp_path, code, patterns):
    assert find_patterns(tmp_path, code) == patterns


def test_an_attribute_that_is_set_on_any_object_is_not_proven_removed(tmp_path, home):
    old = """
        class Model:
            def fit(self):
                self.width_ = self.names_ = self.seen_ = self.gone_ = 1
            def score(self): ...
    """
    new = """
        class Model:
            def fit(self):
                _check(self)
        class Other:
            def __init__(self):
                self.gone_ = 1
        def _check(model):
            model.width_ = model.score = 1
            setattr(model, "names_", 1)
            vars(model).update(seen_=1)
    """
    for version, code in (("1", old), ("2", new)):
        folder = write_code(tmp_path / version, {"kit/__init__.py": code})
        sigmart.run(folder / "kit", version=version, home=home)
    changes = sigmart.diff("kit", "1", "2", home=home).filter(severity="breaking")
    assert sorted(changes["name"]) == ["kit.Model.gone_", "kit.Model.score"]


def test_a_name_that_only_the_stub_has_is_doubted(tmp_path):
    stub = "from typing import TypeVar\nT = TypeVar('T')\ndef saw(log: T) -> T: ..."
    write_code(tmp_path, {"kit/__init__.py": "def saw(log): ...", "kit/__init__.pyi": stub})
    notes = read(tmp_path / "kit")["kit"].modules["kit"].diagnostics
    assert [(note.code, note.name) for note in notes] == [("run_time_doubt", "kit.T")]
