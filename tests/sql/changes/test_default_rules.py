"""Effective defaults, as the diff of two releases sees them."""

import math

import pytest

from tests.sql.changes.cases import Case, summarize


def f(default, *lines, top=""):
    return f"{top}\ndef f(n={default}):\n" + "".join(f"    {e}\n" for e in lines or ["return n"])


def doc(heading, text=""):
    return (
        f'"""Do it.\n\n    Parameters\n    ----------\n    n : {heading}\n        {text}\n    """'
    )


def changed(old, new):
    return [f"silent default_changed f n {old} {new}"]


def respelled(value):
    return [f"info default_respelled f n {value} {value}"]


def unproven(old, new):
    return [f"info? default_changed f n {old} {new}"]


def warning(text):
    return f("UNSET", "if n is UNSET:", f"    warnings.warn({text})", top="UNSET = object()")


STORED = """
def check(folds):
    return {} if folds is None else folds
class Search:
    def __init__(self, n=None):
        self.n = n
    def fit(self):
        return check(self.n)
"""
COPYING = """
class A:
    def __init__(self, n=None):
        self.n = n
    def copy(self):
        return A(self.n)
"""
CONSTANT = "class A:\n _N = {}\n def f(self, n=None):\n  if n is None: n = {}._N\n"
TO_NONE = "if n == 'warn': n = None"
MEAN = "def mean(): ..."
CASES = {
    "plain": Case(f(1), f(2), changed(1, 2)),
    "placeholder": Case(
        f("'left'"), f("_D", top="_D = 'default'"), unproven("'left'", "'default'")
    ),
    "text_to_bytes": Case(f("'.'"), f("b'.'"), unproven("'.'", "b'.'")),
    "text_to_other_bytes": Case(f("'.'"), f("b':'"), changed("'.'", "b':'")),
    "constant_behind_a_name": Case(f("_N", top="_N = 1"), f("_N", top="_N = 2"), changed(1, 2)),
    "constant_named": Case(f(40), f("_N", top="_N = 4 * 10"), respelled(40)),
    "constant_computed": Case(f(40), f("_N", top="_N = look_up()"), unproven(40, "_N")),
    "same_expression": Case(f("now()"), f("now()"), []),
    "class_moved": Case(
        f("A", top="class A: ..."),
        {"__init__": f("A", top="from ._a import A"), "_a": "class A: ..."},
        [],
    ),
    "number_became_an_enum": Case(
        f(3),
        f("_Mode.FAST", top="import enum\nclass _Mode(enum.IntEnum):\n FAST = 3"),
        ["info default_respelled f n 3 lib.number_became_an_enum._Mode.FAST"],
    ),
    "namesake_of_another_module": Case(
        {"__init__": f("a.mean", top="from . import a, b"), "a": MEAN, "b": MEAN},
        {"__init__": f("b.mean", top="from . import a, b"), "a": MEAN, "b": MEAN},
        changed("lib.namesake_of_another_module.a.mean", "lib.namesake_of_another_module.b.mean"),
    ),
    "nan": Case(f("np.NaN", top="import numpy as np"), f("float('nan')"), respelled("nan")),
    "none_for_the_same": Case(f(0), f(None, "if n is None: n = 0"), respelled(0)),
    "hidden_in_the_body": Case(f(None, "n = n or 1"), f(None, "n = n or 2"), changed(1, 2)),
    "hidden_in_a_method": Case(
        STORED.format(3),
        STORED.format(5),
        [
            "silent default_changed Search n 3 5",
        ],
    ),
    "class_that_copies_itself": Case(COPYING + f(1), COPYING + f(2), changed(1, 2)),
    "hidden_in_the_docstring": Case(
        f(None, doc("int, default 1")), f(None, doc("int, default 2")), changed(1, 2)
    ),
    "docstring_reworded": Case(f(None, doc("int, optional")), f(None, doc("int, default 2")), []),
    "docstring_explains_none": Case(
        f(None, doc("int, default=None", "If None, it corresponds to `n=3`.")), f(3), respelled(3)
    ),
    "docstring_gives_none_another_meaning": Case(
        f(None, doc("bool, default False", "If not given, nothing is changed.")),
        f(False),
        changed(None, False),
    ),
    "docstring_has_an_expression": Case(
        f(None, doc("float, default=2.**16")), f(2), changed(None, 2)
    ),
    "shared_docstring": Case(
        f(None, top=f"_DOC = {doc('int, default 3')}\n@Appender(_DOC.format(a=1))"),
        f(3),
        respelled(3),
    ),
    "body_no_longer_understood": Case(
        f(None, "n = n or 1"), f(None, "n = n or pick()"), unproven(1, None)
    ),
    "stand_in": Case(f("'warn'", "if n == 'warn': n = 10"), f(100), changed(10, 100)),
    "stand_in_announces": Case(f(10), f("'warn'", "if n == 'warn': n = 10"), respelled(10)),
    "stand_in_for_none": Case(f("'warn'", TO_NONE), f(5), changed(None, 5)),
    "stand_in_for_none_for_a_constant": Case(
        f("'warn'", TO_NONE, "n = n or 5"), f(5), respelled(5)
    ),
    "stand_in_for_none_for_something_unknown": Case(
        f("'warn'", TO_NONE, "if n is None: n = pick()"), f(5), changed("'warn'", 5)
    ),
    "stand_in_unknown": Case(f("'deprecated'"), f(100), unproven("'deprecated'", 100)),
    "stand_in_of_another_name": Case(f("'legacy'", "if n == 'legacy': n = 1"), f(2), changed(1, 2)),
    "warn_is_a_choice": Case(
        f("'raise'"),
        f("'warn'", doc("{'raise', 'warn'}, default 'warn'")),
        changed("'raise'", "'warn'"),
    ),
    "warning_says_how_to_keep_it": Case(
        warning("'To keep the previous '\n        'behavior, pass n=False.'"),
        f(True, top="UNSET = object()"),
        changed(False, True),
    ),
    "warning_says_what_will_change": Case(
        warning("'The default of `n` will change from 3 to 5.'"),
        f(5, top="UNSET = object()"),
        changed(3, 5),
    ),
    "warning_says_only_what_is_to_come": Case(
        warning("'Pass n=5 to get the future behavior.'"),
        f(5, top="UNSET = object()"),
        unproven("UNSET", 5),
    ),
    "sentinel_respelled": Case(
        {"__init__": f("UNSET", top="from .marks import UNSET"), "marks": "UNSET = object()"},
        {"__init__": f("marks.UNSET", top="from . import marks"), "marks": "UNSET = object()"},
        ["breaking name_removed UNSET lib.sentinel_respelled.marks.UNSET"],
    ),
    "hidden_in_a_call": Case(
        f(None, "run(1 if n is None else n)"), f(None, "run(n or 2)"), changed(1, 2)
    ),
    "fallback_only_for_a_message": Case(
        f(None, "log(n or 'all')", "return n"), f(None, "log(n or 'any')", "return n"), []
    ),
    "none_only_handed_on": Case(f(None, "run(n)"), f(False, "run(n)"), unproven(None, False)),
    "none_with_a_meaning": Case(
        f(None, "if n is None: guess()", "run(n)"), f(False, "run(n)"), changed(None, False)
    ),
    "none_said_to_change": Case(
        f(None, doc("bool", "None is deprecated."), "run(n)"), f(False), changed(None, False)
    ),
    "none_deprecated_in_a_template": Case(
        f(None, "run(n)", top="_DOC = '``n=None`` is deprecated.'"), f(False), changed(None, False)
    ),
    "dict_reordered": Case(f("{'a': 1, 'b': 2}"), f("{'b': 2, 'a': 1}"), []),
    "dict_changed": Case(f("{'a': 1}"), f("{'a': 2}"), changed("{'a': 1}", "{'a': 2}")),
    "dict_of_names_reordered": Case(
        f("{2: int, 1: str}"), f("{1: str, 2: int}"), respelled("{1: str, 2: int}")
    ),
    "set_of_names_reordered": Case(f("{str, int}"), f("{int, str}"), respelled("{int, str}")),
    "pi": Case(f("pi", top="from math import pi"), f(math.pi), respelled(math.pi)),
    "pi_rounded": Case(f("math.pi", top="import math"), f(3.14), changed(math.pi, 3.14)),
    "inf": Case(f("m.inf", top="import math as m"), f("float('inf')"), respelled("inf")),
    "value_of_the_machine": Case(
        f("sys.maxsize", top="import sys"), f(2**63 - 1), unproven("sys.maxsize", 2**63 - 1)
    ),
    "two_outside_names": Case(
        f("np.int8", top="import numpy as np"),
        f("np.int16", top="import numpy as np"),
        changed("numpy.int8", "numpy.int16"),
    ),
    "alias_of_an_error": Case(f("(IOError,)"), f("(OSError,)"), respelled("(OSError,)")),
    "none_handed_on_for_a_number": Case(f(None, "run(n)"), f(5, "run(n)"), changed(None, 5)),
    "none_now_handed_on": Case(f(5, "run(n)"), f(None, "run(n)"), unproven(5, None)),
    "none_worked_out": Case(f(None, "if n is None: n = pick()"), f(5), unproven(None, 5)),
    "none_now_worked_out": Case(f(5), f(None, "if n is None: n = pick()"), unproven(5, None)),
    "none_passed_over": Case(
        f(None, "if n is not None: go()"), f(False, "if n: go()"), unproven(None, False)
    ),
    "none_stored": Case(f(None, "it.n = n"), f(0, "it.n = n"), unproven(None, 0)),
    "none_stored_for_a_number": Case(f(None, "it.n = n"), f(5, "it.n = n"), changed(None, 5)),
    "none_worked_out_with_a_warning": Case(
        f(None, "if n is None:", "  warn('The default of n will change.')", "  n = pick()"),
        f(5),
        changed(None, 5),
    ),
    "none_returned": Case(f(None), f(5), changed(None, 5)),
    "class_constant": Case(
        CONSTANT.format(1, "self"), CONSTANT.format(2, "self"), ["silent default_changed A.f n 1 2"]
    ),
    "class_constant_by_type": Case(
        "class A:\n def f(self, n=1): ...",
        CONSTANT.format(1, "type(self)"),
        ["info default_respelled A.f n 1 1"],
    ),
    "class_constant_overridden": Case(
        *(CONSTANT.format(n, "self") + "class B(A):\n _N = 9" for n in (1, 2)), []
    ),
    "class_constant_assigned": Case(
        *(CONSTANT.format(n, "self") + " def g(self):\n  self._N = 9" for n in (1, 2)), []
    ),
    "another_container": Case(f("[]"), f("{}"), changed("[]", "{}")),
    "mutable_default_cured": Case(f("[]"), f(None), unproven("[]", None)),
}


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    rows = [row for row in found[case] if row["change"] != "warning_removed"]
    assert summarize(rows) == sorted(CASES[case].expected)


def test_a_row_has_the_written_values_too(found):
    [row] = found["stand_in"]
    assert (row["old_written"], row["new_written"]) == ("'warn'", "100")
