"""What `impact` suggests, and which of it `--fix` and `--unsafe-fixes` write."""

import pytest

from sigmart.api.impact import assess
from sigmart_warehouse.core.home import Home
from tests.support import write_files, write_wheel

OLD = """
import warnings
top = Top = 99
Floor = 0

def warn(): ...
def check(model, *, fit_args=None, args=None, colours=False, axis=None):
    if fit_args is not None:
        warnings.warn("`fit_args` is deprecated. Use `args` instead.", FutureWarning)
    if colours:
        warnings.warn("`colours` is deprecated. Use `axis` instead.", FutureWarning)
def area(y, dx=1): ...
Area = area
def surface(y, dx=1):
    warnings.warn("surface is deprecated. Use `area` instead.", DeprecationWarning)
def extent(y, scale=2):
    warnings.warn("extent is deprecated. Use `area` instead.", DeprecationWarning)
def size(y):
    warnings.warn("size is deprecated. Use `area` or `check` instead.", DeprecationWarning)
def alarm():
    warnings.warn("alarm is deprecated. Use `warn` instead.", DeprecationWarning)
def dial(*, _spin=True): ...
def solve(method="gen"): ...
def refine(tol=0.1): ...
def fit(tries="warn"):
    if tries == "warn":
        warnings.warn("The default of tries will change to 'auto'.", FutureWarning)
        tries = 10
    return tries
def group(keys, seen="warn"):
    if seen == "warn":
        if keys.is_sparse:
            warnings.warn("The default of seen will change to True.", FutureWarning)
        seen = False
    return seen

class Table:
    def items(self): ...
    @property
    def rows(self):
        warnings.warn("rows is deprecated. Use items() instead.", FutureWarning)
    def pairs(self):
        warnings.warn("pairs is deprecated. Use .items instead.", FutureWarning)
"""
NEW = """
top = 99
_GONE = {"Top": "Use `kt.top` instead.", "Floor": "Use `-kt.top` instead."}

def __getattr__(name):
    if name in _GONE:
        raise AttributeError(f"`kt.{name}` was removed. {_GONE[name]}")
    raise AttributeError(name)
def check(model, *, args=None, axis=None): ...
def area(y, dx=1): ...
def dial(*, spin=False): ...
def solve(method=None): ...
def refine(tol=0.01): ...
def fit(tries="auto"):
    return tries
def group(keys, seen=True):
    return seen

class Table:
    def items(self): ...
"""
SAFE = {
    "kit.Top": "kit.top",
    "kit.Area": "kit.area",
    "kit.check(1, fit_args=2)": "kit.check(1, args=2)",
    "kit.surface([])": "kit.area([])",
    "kit.Table().pairs()": "kit.Table().items()",
    "kit.dial()": "kit.dial(spin=True)",
    "kit.fit()": "kit.fit(tries=10)",
}
UNSAFE = {
    "kit.check(1, colours=True)": "kit.check(1, axis=True)",
    "kit.extent([])": "kit.area([])",
    "kit.size([])": "kit.area([])",
    "kit.solve()": 'kit.solve(method="gen")',
    "kit.refine()": "kit.refine(tol=0.1)",
    "kit.group([])": "kit.group([], seen=False)",
}
LINES = ["import kit", *SAFE, *UNSAFE, "kit.Floor", "kit.alarm()", "kit.Table().rows"]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("advice"), {"app/a.py": "\n".join(LINES)})
    wheels = [
        write_wheel(folder, "kit", version, {"kit/__init__.py": code})
        for version, code in (("1.0", OLD), ("2.0", NEW))
    ]
    return folder, assess(Home(folder / "home"), [folder / "app"], ("kit", *wheels), None, [])


@pytest.mark.parametrize(("unsafe", "edits"), [(False, SAFE), (True, SAFE | UNSAFE)])
def test_only_proven_edits_are_made_by_default(result, unsafe, edits):
    folder, assessment = result
    [(change, _)] = assessment.plan_fixes([folder], unsafe=unsafe).changes
    assert change.after.decode().splitlines() == [edits.get(line, line) for line in LINES]


def test_advice_names_only_what_the_new_release_has(result):
    messages = {finding.code: finding.message for finding in result[1].findings}
    assert messages["kit.alarm()"] == "kit.alarm is gone."
    assert messages["kit.surface([])"] == "kit.surface is gone. Use area instead."
    assert messages["kit.Area"] == "kit.Area is gone. Try kit.area."
    assert "Pass spin=True" in messages["kit.dial()"]
