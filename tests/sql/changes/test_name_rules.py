import pytest

from tests.sql.changes.cases import Case, summarize

PAY = "def pay(amount): ..."
VAN = "class Van:\n def honk(self): ..."
USES_PAY = "from .bank._till import pay\ndef buy(): ..."
MADE_BASE = "import abc\n_Base = abc.ABCMeta('Base', (object,), {})\nclass Van(_Base):\n "
LAZY = "from . import _lazy\n_lazy.defer(globals(), aliases={'pay': '.till'})"
DEFER = "def defer(namespace, aliases):\n namespace['__getattr__'] = aliases.get"
SEALED = (
    "class _Seal:\n def wax(self): ...\n"
    "def _seal(cls):\n class Sealed(_Seal, cls):\n  def lock(self): ...\n return Sealed\n"
    "@_seal\nclass Van:\n"
)
CASES = {
    "decorator_returns_a_subclass_with_known_members": Case(
        SEALED + " def honk(self): ...\n def lock(self): ...\n def wax(self): ...",
        SEALED + " pass",
        [
            "breaking name_removed Van.honk",
            "info? name_removed Van.lock",
            "info? name_removed Van.wax",
        ],
    ),
    "only_a_stub_stops_exporting_it": Case(
        {"db/__init__.pyi": "from .core import pay as pay", "db/core.pyi": PAY},
        {"db/__init__.pyi": "", "db/core.pyi": PAY},
        ["info? name_removed db.pay lib.only_a_stub_stops_exporting_it.db.core.pay"],
    ),
    "base_made_by_a_call_has_no_members": Case(
        MADE_BASE + "def honk(self): ...", MADE_BASE + "pass", ["breaking name_removed Van.honk"]
    ),
    "moved_and_also_a_class_attribute": Case(
        {"a": VAN, "b": ""},
        {
            "a": "from .b import Van\nclass Depot:\n kind = Van",
            "b": "class Van:\n def honk(self, times): ...",
        },
        [
            "info name_added a.Depot",
            "info name_added b.Van",
            "breaking param_added a.Van.honk times",
        ],
    ),
    "now_imported_lazily_by_a_helper": Case(
        {"__init__": "from .till import pay", "till": PAY, "_lazy": DEFER},
        {"__init__": LAZY, "till": PAY, "_lazy": DEFER},
        [],
    ),
    "method_of_an_instance_removed": Case(
        "class _Van:\n def honk(self): ...\n def park(self): ...\nvan = _Van()",
        "class _Van:\n def park(self, spot): ...\nvan = _Van()",
        ["breaking name_removed van.honk", "breaking param_added van.park spot"],
    ),
    "class_of_an_instance_no_longer_known": Case(
        "class _Van:\n def honk(self): ...\nvan = _Van()", "import fleet\nvan = fleet.rent()", []
    ),
    "variables_in_branches": Case(
        "import os\nif os.getenv('A'):\n probe = both = 1\n def tool(): ...\nelse:\n both = 2",
        "",
        ["info? name_removed probe", "breaking name_removed both", "breaking name_removed tool"],
    ),
    "method_moved_to_a_base": Case(
        VAN,
        "class Car:\n def honk(self): ...\nclass Van(Car): ...",
        ["info name_added Car"],
    ),
    "moved_and_reexported": Case(PAY, {"__init__": "from ._till import pay", "_till": PAY}, []),
    "moved_and_changed": Case(
        PAY,
        {"__init__": "from ._till import pay", "_till": "def pay(): ..."},
        ["breaking param_removed pay amount"],
    ),
    "moved_but_still_imported": Case(
        {"a": VAN, "b": ""},
        {"a": "from .b import Van", "b": "class Van:\n def honk(self, times): ..."},
        ["info name_added b.Van", "breaking param_added a.Van.honk times"],
    ),
    "moved_away": Case(
        {"a": PAY, "b": ""},
        {"a": "", "b": PAY},
        ["breaking name_removed a.pay", "info name_added b.pay"],
    ),
    "reexport_dropped": Case(
        {"__init__": "from .till import pay", "till": PAY},
        {"till": PAY},
        ["breaking name_removed pay lib.reexport_dropped.till.pay"],
    ),
    "own_import_dropped": Case(
        {"__init__": "from ._till import pay", "_till": PAY, "cart": "from ._till import pay"},
        {"__init__": "from ._till import pay", "_till": PAY, "cart": ""},
        ["info name_removed cart.pay lib.own_import_dropped.pay"],
    ),
    "reached_only_through_an_import": Case(
        {"bank/__init__": "", "bank/_till": PAY, "cart": USES_PAY},
        {"bank/__init__": "", "bank/_till": "def pay(): ...", "cart": USES_PAY},
        ["info param_removed cart.pay amount"],
    ),
    "attribute_goes_with_its_parameter": Case(
        "class Van:\n def __init__(self, size=1):\n  self.size = size",
        "class Van:\n def __init__(self): ...",
        ["breaking param_removed Van size"],
    ),
    "class_removed": Case(VAN, "", ["breaking name_removed Van"]),
    "module_removed": Case({"old": f"{PAY}\n{VAN}"}, "", ["breaking name_removed old"]),
    "inherited_method_removed": Case(
        f"{VAN}\nclass Bus(Van): ...",
        "class Van: ...\nclass Bus(Van): ...",
        ["breaking name_removed Van.honk"],
    ),
    "private_and_test_code": Case(
        {"_inner": PAY, "tests/test_pay": PAY, "__init__": "def _pay(): ..."}, "", []
    ),
    "module_getattr": Case(
        PAY,
        "def __getattr__(name):\n return look_up(name)",
        ["info? name_removed pay"],
    ),
    "unreadable_module": Case({"a": PAY}, {"a": "def pay(:"}, ["info? name_removed a.pay"]),
    "unreadable_module_mended": Case(
        {"a": f"{VAN}\n(", "b": "from .a import Van\nclass Bus(Van): ...", "c": "from .a import *"},
        {"a": VAN, "b": "from .a import Van\nclass Bus(Van): ...", "c": "from .a import *"},
        [],
    ),
    "class_became_a_proxy": Case(
        VAN,
        "class Van:\n def __getattr__(self, name): ...",
        ["info? name_removed Van.honk"],
    ),
    "base_from_elsewhere": Case(
        "from other import Car\nclass Van(Car):\n def honk(self): ...",
        "from other import Car\nclass Van(Car): ...",
        ["info? name_removed Van.honk"],
    ),
    "base_from_a_factory": Case(
        VAN, "class Van(make_base()): ...", ["info? name_removed Van.honk"]
    ),
    "base_that_is_known": Case(
        "class Van(dict):\n def honk(self): ...",
        "class Van(dict): ...",
        ["breaking name_removed Van.honk"],
    ),
    "removed_but_still_listed": Case(
        f"__all__ = ['pay']\n{PAY}", "__all__ = ['pay']", ["breaking name_removed pay"]
    ),
    "removed_from_a_module_that_logs": Case(
        f"__all__ = ['pay']\n{PAY}",
        "import logging\n_log = logging.getLogger(__name__)\n__all__ = ['pay']",
        ["breaking name_removed pay"],
    ),
    "listed_and_left_to_a_helper": Case(
        f"__all__ = ['pay']\n{PAY}",
        "from other import fill as _fill\n__all__ = ['pay']\n_fill(__name__)",
        [],
    ),
    "removed_but_still_imported": Case(
        {"__init__": "from ._till import pay", "_till": PAY},
        {"__init__": "from ._till import pay", "_till": ""},
        ["breaking name_removed pay"],
    ),
    "removed_but_still_starred": Case(
        {"__init__": "from ._till import *", "_till": f"__all__ = ['pay']\n{PAY}"},
        {"__init__": "from ._till import *", "_till": "__all__ = ['pay']"},
        ["breaking name_removed pay"],
    ),
    "imported_from_a_broken_module": Case(
        {"__init__": "from ._till import pay", "_till": PAY},
        {"__init__": "from ._till import pay", "_till": "def pay(:"},
        [],
    ),
    "listed_but_never_defined": Case("__all__ = ['pay']", "__all__ = []", []),
    "listed_and_bound_in_a_loop": Case(
        f"__all__ = ['pay']\n{PAY}",
        "__all__ = ['pay']\nfor _each in __all__:\n globals()[_each] = print",
        [],
    ),
    "deleted_through_globals": Case(
        PAY, f"{PAY}\ndel globals()['pay']", ["breaking name_removed pay"]
    ),
    "deleted_by_name_in_a_loop": Case(
        {"__init__": "from ._till import *", "_till": PAY},
        {
            "__init__": "import sys\nfrom ._till import *\nfor _n in dir():\n if _n[0] == '_': pass"
            "\n elif _n == 'pay': delattr(sys.modules[__name__], _n)",
            "_till": PAY,
        },
        ["breaking name_removed pay"],
    ),
    "deleted_from_something_else": Case(PAY, f"{PAY}\ndelattr(_other, 'pay')", []),
    "deleted_on_another_platform": Case(PAY, f"{PAY}\nif _is_pypy():\n del pay", []),
    "deleted_in_both_branches": Case(
        PAY, f"{PAY}\nif _is_pypy():\n del pay\nelse:\n del pay", ["breaking name_removed pay"]
    ),
    "member_of_a_mixed_enum": Case(
        "import enum\nclass Way(str, enum.Enum):\n up = 'u'\n down = 'd'",
        "import enum\nclass Way(str, enum.Enum):\n up = 'u'",
        ["breaking name_removed Way.down"],
    ),
    "method_of_every_object": Case("class Van:\n def __repr__(self): ...", "class Van: ...", []),
    "method_to_property": Case(
        VAN,
        "class Van:\n @property\n def honk(self): ...",
        ["breaking kind_changed Van.honk method property"],
    ),
    "method_to_static": Case(VAN, "class Van:\n @staticmethod\n def honk(): ...", []),
    "setter_dropped": Case(
        "class Van:\n @property\n def size(self): ...\n @size.setter\n def size(self, n): ...",
        "class Van:\n @property\n def size(self): ...",
        ["breaking kind_changed Van.size property read-only property"],
    ),
    "constant": Case("LIMIT = 1", "LIMIT = 2", ["info value_changed LIMIT 1 2"]),
    "deprecation": Case(
        PAY,
        f"from typing_extensions import deprecated\n@deprecated('Use send.')\n{PAY}",
        ["info newly_deprecated pay Use send."],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    assert summarize(found[case]) == sorted(CASES[case].expected)


def test_a_row_lists_inheriting_classes(found):
    [row] = found["inherited_method_removed"]
    assert [name.split(".", 2)[2] for name in row["names"]] == ["Van.honk", "Bus.honk"]


def test_a_removed_module_lists_its_contents(found):
    [row] = found["module_removed"]
    assert [name.split(".", 2)[2] for name in row["names"]] == ["old", "old.Van", "old.pay"]
