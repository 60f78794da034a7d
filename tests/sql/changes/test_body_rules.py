"""Changes that only function bodies show: lost values and keywords, dead names and warnings."""

import pytest

from tests.sql.changes.cases import Case, summarize

CHECKED = "def f(mode='a'):\n if mode not in {}:\n  raise ValueError(mode)\n"
LITERAL = "from typing import Literal\ndef f(mode: Literal[{}] = 'a'): ...\n"
DOCUMENTED = 'def f(mode="a"):\n """Do.\n\n Parameters\n ----------\n mode : {}\n     How.\n """\n'
POPS = "def f(**kw):\n a = kw.pop('a', 1)\n"
REJECTS = "def f(**kw):\n if kw:\n  raise TypeError(kw)\n"
REMOVED = "def f(x):\n raise RuntimeError('f was removed')\n"
HOOK = """
import warnings
def __getattr__(name):
    if name == "X":
        {}
    raise AttributeError(name)
"""
PROXY = """
class _Gone:
    def __call__(self, *args, **kwargs):
        raise TypeError("this function was removed")
f = _Gone()
"""
LAZY = """
import importlib
_LAZY = {"f": "._impl", "g": "._impl"}
def __getattr__(name):
    return getattr(importlib.import_module(_LAZY[name], __name__), name)
"""
FALLS_BACK = """
class A:
    def __init__(self):
        self.size = 3
    def f(self, n=None):
        n = self.size if n is None else n
"""
FORWARDS = """
def send(timeout={}): ...
def get(**kw): send(**kw)
def post(**kw): send(**kw)
"""
CHOSEN = "def f(n=None, old=None):\n if n is None and old is None:\n  n = 'red'\n"
MADE = "class T: ...\nLIMIT = T({})\ndef f(n=LIMIT): ..."
CASES = {
    "keyword_default": Case(POPS, POPS.replace("1", "2"), ["silent default_changed f a 1 2"]),
    "keyword_added": Case(POPS, POPS + " kw.get('b', 2)", ["info param_added f b 2"]),
    "forwarded_default": Case(
        FORWARDS.format(5), FORWARDS.format(9),
        ["silent default_changed get timeout 5 9", "silent default_changed send timeout 5 9"],
    ),
    "keyword_became_a_parameter_with_another_default": Case(
        POPS, "def f(*, a=2, **kw):\n return a",
        ["info param_added f a 2", "silent default_changed f a 1 2"],
    ),
    "condition_went_with_its_parameter": Case(
        CHOSEN, "def f(n='red'): ...",
        ["breaking param_removed f old", "info default_respelled f n 'red' 'red'"],
    ),
    "class_constant_gains_an_annotation": Case(
        *(
            f"class A:\n usual{note} = 3\n def f(self, n=None):\n  if n is None:\n   n = self.usual"
            for note in ("", ": int")
        ),
        [],
    ),
    "forwarded_keyword_is_now_declared": Case(
        "def _g(*, a=1): ...\ndef f(*args, **kw): _g(*args, **kw)",
        "from typing import TypedDict, Unpack\nclass _K(TypedDict, total=False):\n a: int\n"
        "def f(**kw: Unpack[_K]): ...",
        ["info? param_removed f args"],
    ),
    "condition_gained": Case(
        "def f(exact=False, tol=1): return tol",
        "def f(exact=False, tol=None):\n if tol is None and not exact:\n  tol = 1\n return tol",
        ["info? default_changed f tol 1 None"],
    ),
    "condition_dropped": Case(
        CHOSEN, "def f(n='red', old=None): ...", ["silent default_changed f n None 'red'"]
    ),
    "made_by_a_call": Case(
        MADE.format("a=5"), MADE.format("a=9"), ["silent default_changed f n T(a=5) T(a=9)"]
    ),
    "call_respelled": Case(
        MADE.format("5"), MADE.format("a=5"), ["info? default_changed f n T(5) T(a=5)"]
    ),
    "checked_value": Case(
        CHECKED.format(("a", "b")), CHECKED.format(("a", "c")),
        ["breaking choice_removed f mode 'b' 'a', 'c'"],
    ),
    "added_value": Case(CHECKED.format(("a", "b")), CHECKED.format(("a", "b", "c")), []),
    "check_dropped": Case(CHECKED.format(("a", "b")), "def f(mode='a'): ...", []),
    "literal_value": Case(
        LITERAL.format("'a', 'b'"), LITERAL.format("'a'"),
        [
            "breaking choice_removed f mode 'b' 'a'",
            "info annotation_changed f mode Literal['a', 'b'] Literal['a']",
        ],
    ),
    "documented_value": Case(
        DOCUMENTED.format("{'a', 'b'}"), DOCUMENTED.format("{'a', 'c'}"),
        ["info? choice_removed f mode 'b' 'a', 'c'"],
    ),
    "keyword_rejected": Case(POPS, REJECTS, ["breaking keyword_removed f a"]),
    "keyword_ignored": Case(POPS, "def f(**kw):\n return 1", ["silent keyword_removed f a"]),
    "keyword_sent_elsewhere": Case(POPS, "def f(**kw):\n run(**kw)", ["info? keyword_removed f a"]),
    "keyword_became_a_parameter": Case(
        POPS, "def f(a=1, **kw):\n return a", ["info param_added f a 1"]
    ),
    "kwargs_only_to_reject": Case(
        "def f(*, a=1): ...", REJECTS, ["breaking param_removed f a", "info param_added f kw"]
    ),
    "forwarding_subclass": Case(
        "class A:\n def __init__(self, n=1): ...",
        "class B:\n def __init__(self, *, n=1): ...\n"
        "class A(B):\n def __init__(self, *args, **kwargs):\n  super().__init__(*args, **kwargs)",
        ["breaking param_kind_changed A n positional_or_keyword keyword_only", "info name_added B"],
    ),
    "announced_change_that_the_values_hide": Case(
        "import warnings\ndef f(join=None):\n if join is None:\n"
        "  warnings.warn('A future version will align; pass join.', FutureWarning)\n"
        "  join = 'left'\n return join",
        "def f(join='left'): return join",
        [
            "info? default_changed f join None 'left'",
            "info warning_removed f join A future version will align; pass join.",
        ],
    ),
    "only_raises": Case("def f(x): return x", REMOVED, ["breaking name_removed f"]),
    "still_only_raises": Case(REMOVED, REMOVED, []),
    "dead_name_deleted": Case(REMOVED, "", []),
    "property_only_raises": Case(
        "class A:\n @property\n def p(self): return 1",
        "class A:\n @property\n def p(self): raise AttributeError('use q')",
        ["breaking name_removed A.p"],
    ),
    "hook_for_subclasses": Case(
        "class A:\n def f(self): pass", "class A:\n def f(self): raise NotImplementedError", []
    ),
    "proxy": Case("def f(): ...", PROXY, ["breaking name_removed f"]),
    "refused": Case("X = 1", HOOK.format("raise ImportError('gone')"), ["breaking name_removed X"]),
    "lazy_target_gone": Case(
        {"__init__": LAZY, "_impl": "def f(): ...\ndef g(): ..."},
        {"__init__": LAZY, "_impl": "def g(): ..."},
        ["breaking name_removed f"],
    ),
    "variable_deprecated": Case(
        "X = 1", HOOK.format("warnings.warn('Use Y.', DeprecationWarning); return 1"),
        ["info newly_deprecated X Use Y."],
    ),
    "own_use_import": Case(
        {
            "__init__": "from ._compat import items\ndef f(d): items(d)",
            "_compat": "def items(d): ...",
        },
        "def f(d): ...",
        ["info name_removed items"],
    ),
    "method_that_a_standard_base_lacks": Case(
        "from collections import UserDict\nclass A(UserDict):\n"
        " def find(self): ...\n def get(self): ...",
        "from collections import UserDict\nclass A(UserDict): ...",
        ["breaking name_removed A.find", "info? name_removed A.get"],
    ),
    "foreign_sentinel": Case(
        "def f(n=None): run(n)", "from core import NotGiven\ndef f(n=NotGiven): run(n)",
        ["info default_respelled f n None NotGiven"],
    ),
    "falls_back_to_an_attribute": Case(
        "class A:\n def __init__(self):\n  self.size = 3\n def f(self, n=3): ...", FALLS_BACK,
        ["info default_respelled A.f n 3 3"],
    ),
    "commented_out_attribute": Case(
        "class A:\n def __init__(self):\n  # self.legacy = 1\n  pass",
        "class A:\n def __init__(self):\n  pass",
        [],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    assert summarize(found[case]) == sorted(CASES[case].expected)


def test_callables_that_forward_a_changed_default_share_one_row(found):
    [row] = [row for row in found["forwarded_default"] if row["name"].endswith("get")]
    assert [name.rpartition(".")[2] for name in row["names"]] == ["get", "post"]
    assert row["note"] == "forwarded to lib.forwarded_default.send"


def test_a_dead_name_comes_with_its_error(found):
    [row] = found["only_raises"]
    assert row["note"] == "it only raises an error: f was removed"
