"""Changes to how a callable is called or overridden: decorators' arguments, async, abstract."""

import pytest

from tests.sql.changes.cases import Case, summarize

PAY = "def pay(amount): ..."
FETCH = "async def _fetch(): ...\n"
ABC = "import abc\nclass Van(abc.ABC):\n"
HONK = " def honk(self): ..."
ABSTRACT_HONK = f" @abc.abstractmethod\n{HONK}"


def wrapped(header, *lines):
    body = "".join(f"  {line}\n" for line in lines)
    return f"def _wrap(f):\n def inner(*a, **k):\n{body} return inner\n@_wrap\ndef {header}: ..."


FIRST = wrapped("pay(bank, amount)", "return f(connect(), *a, **k)")
ADDED = ["info param_added pay bank"]
CASES = {
    "supplied_first": Case(PAY, FIRST, [*ADDED, "info? param_moved pay amount 0 1"]),
    "supplied_last": Case(PAY, wrapped("pay(amount, bank)", "return f(*a, connect())"), ADDED),
    "supplied_by_keyword": Case(PAY, wrapped("pay(amount, bank)", "f(*a, bank=1, **k)"), ADDED),
    "supplied_if_missing": Case(
        PAY, wrapped("pay(amount, bank)", "k.setdefault('bank', 1)", "f(*a, **k)"), ADDED
    ),
    "supplied_under_a_given_name": Case(
        PAY,
        "def _with(name):\n def wrap(f):\n  def inner(*a, **k):\n   k[name] = 1\n"
        "   return f(*a, **k)\n  return inner\n return wrap\n"
        "@_with('bank')\ndef pay(amount, bank): ...",
        ADDED,
    ),
    "supplied_after_self": Case(
        "class Van:\n def honk(self): ...",
        "def _wrap(f):\n def inner(self, *a):\n  return f(self, self.horn, *a)\n return inner\n"
        "class Van:\n @_wrap\n def honk(self, horn): ...",
        ["info param_added Van.honk horn"],
    ),
    "supplied_and_another_added": Case(
        PAY,
        wrapped("pay(amount, tip, bank)", "f(*a, bank=1, **k)"),
        [*ADDED, "breaking param_added pay tip"],
    ),
    "supplied_in_place_of_a_default": Case(
        "def pay(bank=None): ...", wrapped("pay(bank)", "k['bank'] = 1", "f(*a, **k)"), []
    ),
    "no_longer_supplied": Case(FIRST, PAY, ["info? param_removed pay bank"]),
    "only_handed_on": Case(
        PAY, wrapped("pay(amount, bank)", "f(*a, **k)"), ["breaking param_added pay bank"]
    ),
    "now_async": Case(PAY, f"async {PAY}", ["breaking async_changed pay def async def"]),
    "no_longer_async": Case(f"async {PAY}", PAY, ["breaking async_changed pay async def def"]),
    "async_behind_a_decorator": Case(PAY, f"@run_to_end\nasync {PAY}", []),
    "returned_a_coroutine": Case(
        FETCH + "def pay(): return _fetch()", FETCH + "async def pay(): ...", []
    ),
    "annotated_as_awaitable": Case(
        "def pay() -> Awaitable: ...",
        "async def pay(): ...",
        ["info? async_changed pay def async def"],
    ),
    "now_abstract": Case(ABC + HONK, ABC + ABSTRACT_HONK, ["breaking newly_abstract Van.honk"]),
    "no_longer_abstract": Case(ABC + ABSTRACT_HONK, ABC + HONK, []),
    "new_abstract_method": Case(
        ABC + " pass",
        ABC + ABSTRACT_HONK,
        ["breaking newly_abstract Van.honk", "info name_added Van.honk"],
    ),
    "new_abstract_class": Case("", ABC + ABSTRACT_HONK, ["info name_added Van"]),
    "abstract_by_metaclass": Case(
        f"class Van:\n{HONK}",
        f"import abc\nclass Van(metaclass=abc.ABCMeta):\n{ABSTRACT_HONK}",
        ["breaking newly_abstract Van.honk"],
    ),
    "abstract_but_not_enforced": Case(
        f"class Van:\n{HONK}", f"import abc\nclass Van:\n{ABSTRACT_HONK}", []
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    assert summarize(found[case]) == sorted(CASES[case].expected)
