import pytest

from tests.sql.changes.cases import Case, summarize

ERROR = "from other import Fault\nclass Error(Exception): ...\n"


def rebased(old, new, *expected, rest=""):
    return Case(*(f"{ERROR}class Lost({base}): ...\n{rest}" for base in (old, new)), [*expected])


CASES = {
    "own": rebased("Error", "Exception", "silent base_removed Lost lib.own.Error"),
    "builtin": rebased("Error, KeyError", "Error", "silent base_removed Lost KeyError"),
    "heirs_add_no_row": rebased(
        "KeyError", "Error", "silent base_removed Lost KeyError", rest="class Far(Lost): ..."
    ),
    "gained": rebased("Exception", "Error, KeyError"),
    "narrowed": rebased("LookupError", "KeyError"),
    "widened": rebased("KeyError", "LookupError", "silent base_removed Lost KeyError"),
    "another_name": rebased("IOError", "OSError"),
    "warning": rebased("UserWarning", "FutureWarning", "silent base_removed Lost UserWarning"),
    "foreign": rebased("KeyError", "Fault", "info? base_removed Lost KeyError"),
    "moved": Case(
        f"{ERROR}class Lost(Error): ...",
        {"__init__": "from ._base import Error\nclass Lost(Error): ...", "_base": ERROR},
        [],
    ),
    "private": Case("class _Car: ...\nclass Van(_Car): ...", "class Van: ...", []),
    "plain": Case(
        "class Car: ...\nclass Van(Car): ...",
        "class Car: ...\nclass Van: ...",
        ["info base_removed Van lib.plain.Car"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    assert summarize(found[case]) == sorted(CASES[case].expected)
