"""Names that the new release binds in a way that no plain statement shows."""

import pytest

from tests.sql.changes.cases import Case, summarize

VAN = "class Van:\n def honk(self): ...\n def park(self): ..."
BARE = "class Van: ...\n"
# The reader knows which name is created, so the other removal stays proven.
HONK = ["info? name_removed Van.honk", "breaking name_removed Van.park"]
EITHER = ["info? name_removed Van.honk", "info? name_removed Van.park"]
NEITHER = ["breaking name_removed Van.honk", "breaking name_removed Van.park"]
ADD = "def _add(cls, names):\n for name in names:\n  setattr(cls, name, print)\n"
WITH_META = "class Van(metaclass=_Meta): ..."
ORDERED = "class Van:\n def __lt__(self, other): ...\n"
SIZE = ["info? name_removed SIZE"]
MEMBERS = {
    "loop": (BARE + "for _n in ['honk']:\n setattr(Van, _n, print)", HONK),
    "loop_over_a_constant": (BARE + "_ALL = ('honk',)\nfor _n in _ALL: setattr(Van, _n, 1)", HONK),
    "loop_over_unknown": (BARE + "for _n in load():\n setattr(Van, _n, print)", EITHER),
    "loop_over_pairs": (BARE + "for _n, _f in load().items():\n setattr(Van, _n, _f)", EITHER),
    "loop_over_keys": (BARE + "for _n, _f in {'honk': 1}.items(): setattr(Van, _n, _f)", HONK),
    "loop_over_rows": (BARE + "for _n, _f in [('honk', 'park')]: setattr(Van, _n, _f)", HONK),
    "loop_over_two_lists": (BARE + "for _n in ['honk'] + ['_a']: setattr(Van, _n, 1)", HONK),
    "loop_over_a_selection": (
        BARE + "for _n in [e for e in ('honk',) if e]: setattr(Van, _n, 1)",
        HONK,
    ),
    "loop_with_a_prefix": (BARE + "for _n in load():\n setattr(Van, f'ho{_n}', print)", HONK),
    "loop_with_a_format": (BARE + "for _n in load():\n setattr(Van, 'ho%s' % _n, print)", HONK),
    "loop_over_classes": (BARE + "for _c in (Van,):\n _c.honk = print", HONK),
    "loop_in_a_branch": (BARE + "if x:\n\tfor _n in ['honk']:\n\t\tsetattr(Van, _n, 1)", HONK),
    "loop_in_the_body": ("class Van:\n for _n in ['honk']:\n  locals()[_n] = print", HONK),
    "loop_on_another_class": (BARE + "class _Bus: ...\nfor _n in x: setattr(_Bus, _n, 1)", NEITHER),
    "helper": (BARE + ADD + "_add(Van, ['honk'])", HONK),
    "helper_never_called": (BARE + ADD, NEITHER),
    "helper_that_names_the_class": (BARE + "def _fill():\n Van.honk = print\n_fill()", HONK),
    "helper_of_the_class": (
        "class Van:\n @classmethod\n def _fill(cls):\n  cls.honk = print\nVan._fill()",
        HONK,
    ),
    "decorator": ("def _loud(cls):\n cls.honk = print\n return cls\n@_loud\n" + BARE, HONK),
    "decorator_with_options": (
        ADD + "def _has(names):\n def wrap(c):\n  _add(c, names)\n  return c\n return wrap\n"
        "@_has(['honk'])\n" + BARE,
        HONK,
    ),
    "decorator_that_subclasses": (
        "def _loud(cls):\n class Loud(cls, Horn): ...\n return Loud\n@_loud\n" + BARE,
        EITHER,
    ),
    "decorator_that_registers": (
        "def _known(cls):\n TABLE[cls.__name__] = cls\n return cls\n@_known\n" + BARE,
        NEITHER,
    ),
    "decorator_that_only_wraps": (
        "def _timed(cls):\n for n, f in vars(cls).items():\n  setattr(cls, n, time(f))\n"
        " return cls\n@_timed\n" + BARE,
        NEITHER,
    ),
    "decorator_from_elsewhere": ("import other\n@other.loud\n" + BARE, EITHER),
    "dataclass": ("import dataclasses\n@dataclasses.dataclass\n" + BARE, NEITHER),
    "abc": ("import abc\nclass Van(metaclass=abc.ABCMeta): ...", NEITHER),
    "metaclass_fills_the_namespace": (
        "class _Meta(type):\n def __new__(m, name, bases, ns):\n  ns['honk'] = print\n"
        "  return super().__new__(m, name, bases, ns)\n" + WITH_META,
        HONK,
    ),
    "metaclass_sets_on_the_result": (
        "class _Meta(type):\n def __new__(m, *a):\n  made = super().__new__(m, *a)\n"
        "  made.honk = print\n  return made\n" + WITH_META,
        HONK,
    ),
    "metaclass_of_a_base": (
        "class _Meta(type):\n def __init__(cls, *a):\n  for n in cls.names: setattr(cls, n, 1)\n"
        "class _Car(metaclass=_Meta): ...\nclass Van(_Car): ...",
        EITHER,
    ),
    "metaclass_has_it": ("class _Meta(type):\n def honk(cls): ...\n" + WITH_META, HONK),
    "metaclass_adds_nothing": ("class _Meta(type):\n def __call__(c): ...\n" + WITH_META, NEITHER),
    "metaclass_from_elsewhere": ("from other import Meta as _Meta\n" + WITH_META, EITHER),
    "init_subclass": (
        "class _Car:\n def __init_subclass__(cls):\n  cls.honk = print\nclass Van(_Car): ...",
        HONK,
    ),
}
NAMES = {
    "global": "def _load():\n global SIZE, _other  # set once\n SIZE = 1",
    "for": "for SIZE in range(3): pass",
    "in_a_loop": "while True:\n SIZE = 1\n break",
    "with": "with open('f') as SIZE: pass",
    "walrus": "if (SIZE := 3): pass",
    "match": "match x:\n case [SIZE]: pass",
    "namespace_handed_out": "import other\nother.fill(globals())",
    "namespace_handed_to_a_helper": "def _fill(ns):\n ns['SIZE'] = 1\n_fill(globals())",
}
CASES = {
    **{name: Case(VAN, new, expected) for name, (new, expected) in MEMBERS.items()},
    **{f"by_{name}": Case("SIZE = 1", new, SIZE) for name, new in NAMES.items()},
    "prose": Case("SIZE = 1", "# the global SIZE\n", ["breaking name_removed SIZE"]),
    "deleted": Case("SIZE = 1", "for SIZE in x: pass\ndel SIZE", ["breaking name_removed SIZE"]),
    "starred_target": Case("SIZE = load()", "_, *SIZE = load()", []),
    "through_a_star": Case(
        {"__init__": "from ._a import *", "_a": "SIZE = 1"},
        {"__init__": "from ._a import *", "_a": NAMES["global"]},
        SIZE,
    ),
    "metaclass_getattr": Case(
        "class Van:\n SIZE = 1\n def park(self): ...",
        "class _Meta(type):\n def __getattr__(cls, name): ...\n" + WITH_META,
        ["info? name_removed Van.SIZE", "breaking name_removed Van.park"],
    ),
    "metaclass_getattribute": Case(
        "import enum\nclass Van(enum.Enum):\n SIZE = 1",
        "import enum\nclass _Meta(enum.EnumMeta):\n def __getattribute__(cls, name): ...\n"
        "class Van(enum.Enum, metaclass=_Meta): ...",
        ["info? name_removed Van.SIZE"],
    ),
    "getattribute": Case(VAN, "class Van:\n def __getattribute__(self, name): ...", EITHER),
    "stale_export_beside_a_version_lookup": Case(
        "__all__ = ['SIZE']\nSIZE = 1",
        "from importlib import metadata\n_v = metadata.version(__name__)\n__all__ = ['SIZE']",
        ["breaking name_removed SIZE"],
    ),
    "total_ordering": Case(
        ORDERED + " def __ge__(self, other): ...\n def park(self): ...",
        "import functools\n@functools.total_ordering\n" + ORDERED,
        ["info? name_removed Van.__ge__", "breaking name_removed Van.park"],
    ),
    "attributes_set_by_name": Case(
        "class Van:\n def __init__(self):\n  self.size = 1\n def park(self): ...",
        "class Van:\n def __init__(self):\n  for k in KEYS: setattr(self, k, 1)",
        ["info? name_removed Van.size", "breaking name_removed Van.park"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    assert summarize(found[case]) == sorted(CASES[case].expected)
