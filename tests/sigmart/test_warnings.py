"""Warnings as facts: what a call can give, what that announces, and what becomes of it."""

import pytest

import sigmart
from tests.support import rows, write_wheel

OLD = """
import warnings
from warnings import warn
from typing_extensions import deprecated
no_default = object()

def _check(how, label):
    if how in ("pad", "fill"):
        warn(f"{label} with how={how} is deprecated", DeprecationWarning)

def cut(how="exact"):
    _check(how, "cut")

def trim():
    _check("exact", "trim")

def quiet(how="exact"):
    with warnings.catch_warnings():
        _check(how, "quiet")

def merge(sort=no_default, rows=()):
    if sort is no_default:
        if len(rows) > 1:
            text = "The default of sort will change from False to True. It will be removed in 2.0."
            warn(text, FutureWarning)
        sort = False

def slow(size=1):
    warn("This may take a while.", UserWarning)

def scale(mode="new"):
    if mode == "old":
        warn("mode='old' is deprecated and will be removed in 2.0.", FutureWarning)

def connect(timeout=None, wait=None, check=None):
    if timeout is None:
        if wait is not None:
            warn("wait is deprecated, use timeout instead. Removed in v4.", DeprecationWarning)
    if check is not None and not check:
        warn("check is deprecated.", DeprecationWarning)

@deprecated("Use Series(obj).count() instead.")
def count(obj): ...

class _Frame:
    def group(self, axis=no_default):
        if axis is not no_default:
            if axis == 1:
                warn(f"{type(self).__name__}.group with axis=1 is deprecated.", FutureWarning)
            else:
                warn(f"axis of {type(self).__name__}.group is deprecated.", FutureWarning)

class Series(_Frame): ...

class _Signed:
    def __init__(self):
        warn("Signing is deprecated.", DeprecationWarning)

class Token(_Signed):
    def __init__(self): super().__init__()

class Model:
    def __init__(self, starts="warn"):
        self.starts = starts
    def fit(self):
        if self.starts == "warn":
            warn("The default of `starts` will change from 10 to 'auto' in 1.4.", FutureWarning)
"""
NEW = (
    OLD.replace("""warn("mode='old' is deprecated and""", """raise ValueError("Use 'new'.")  # """)
    .replace('_check(how, "cut")', "pass")
    .replace("class Token(", "class _Token(")
    .replace("This may take a while.", "Wait.")
)


@pytest.fixture(scope="module")
def pen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pen")
    for version, code in {"1.0": OLD, "2.0": NEW}.items():
        write_wheel(folder, "pen", version, {"pen/__init__.py": code})
    sigmart.run(*folder.glob("*.whl"), home=folder / "home")
    return folder / "home"


def test_each_warning_has_its_trigger_also_through_helpers_and_methods(pen):
    query = """SELECT public_name, param, trigger, "values", condition, category, helper
        FROM warnings WHERE version = '1.0' ORDER BY ALL"""
    assert rows(pen, query) == [
        ("pen.Model", "starts", "omitted", None, None, "FutureWarning", "pen.Model.fit"),
        ("pen.Model.fit", None, "call", None, "self.starts == 'warn'", "FutureWarning", None),
        ("pen.Series.group", "axis", "passed", None, "axis != 1", "FutureWarning", None),
        ("pen.Series.group", "axis", "value", ["1"], None, "FutureWarning", None),
        ("pen.Token", None, "call", None, None, "DeprecationWarning", "pen._Signed.__init__"),
        ("pen.connect", "check", "value", ["False"], None, "DeprecationWarning", None),
        ("pen.connect", "wait", "passed", None, "timeout is None", "DeprecationWarning", None),
        ("pen.count", None, "call", None, None, "DeprecationWarning", None),
        ("pen.cut", "how", "value", ["'pad'", "'fill'"], None, "DeprecationWarning", "pen._check"),
        ("pen.merge", "sort", "omitted", None, "len(rows) > 1", "FutureWarning", None),
        ("pen.scale", "mode", "value", ["'old'"], None, "FutureWarning", None),
    ]


def test_messages_name_the_class_and_the_whole_replacement(pen):
    deprecated = "SELECT public_name, param, message, replacement FROM deprecations"
    assert rows(pen, f"{deprecated} WHERE version = '1.0' ORDER BY ALL") == [
        ("pen.Series.group", "axis", "axis of Series.group is deprecated.", None),
        (
            "pen.connect",
            "wait",
            "wait is deprecated, use timeout instead. Removed in v4.",
            "timeout",
        ),
        ("pen.count", None, "Use Series(obj).count() instead.", "Series(obj).count()"),
    ]
    messages = "SELECT message FROM warnings WHERE version = '1.0' AND trigger = 'value'"
    assert rows(pen, f"{messages} AND param <> 'check' ORDER BY public_name LIMIT 2") == [
        ("Series.group with axis=1 is deprecated.",),
        ("cut with how={how} is deprecated",),
    ]


def test_upcoming_changes_have_their_values_and_versions(pen):
    found = sigmart.sql("upcoming_changes", library="pen", version="1.0", home=pen)
    assert found.select("name", "param", "change", "old", "new", "planned_for").rows() == [
        ("pen.Model", "starts", "default_changed", "10", "'auto'", "1.4"),
        ("pen.merge", "sort", "default_changed", "False", "True", "2.0"),
        ("pen.Token", None, "name_removed", None, None, None),
        ("pen.count", None, "name_removed", None, "Series(obj).count()", None),
        ("pen.Series.group", "axis", "param_removed", None, None, None),
        ("pen.connect", "wait", "param_removed", None, "timeout", "4"),
        ("pen.connect", "check", "value_removed", "False", None, None),
        ("pen.cut", "how", "value_removed", "'fill'", None, None),
        ("pen.cut", "how", "value_removed", "'pad'", None, None),
        ("pen.scale", "mode", "value_removed", "'old'", None, "2.0"),
    ]


def test_the_diff_reports_a_warning_that_is_gone_or_has_become_an_error(pen):
    changes = sigmart.diff("pen", "1.0", "2.0", all=True, home=pen)
    assert changes.filter(name="pen.Token")["was_deprecated"].to_list() == [True]
    changes = changes.filter(changes["name"] != "pen.Token")
    assert changes.select("severity", "change", "name", "param", "old", "new").rows() == [
        (
            "breaking",
            "warning_became_error",
            "pen.scale",
            "mode",
            "'old'",
            "ValueError: Use 'new'.",
        ),
        ("info", "warning_removed", "pen.cut", "how", "cut with how={how} is deprecated", None),
    ]


@pytest.mark.parametrize(
    ("sentence", "stated"),
    [
        ("The default value will change from `'a'` to `\"b\"` in v1.4.", ("'a'", "'b'", "1.4")),
        ("The default of x=False will be changed to True in a future version", ("", "True", "")),
        ("It will default to 0.5 in version 0.22 for speed.", ("", "0.5", "0.22")),
        ("The default will be removed in 3.0.", ("", "", "")),
    ],
)
def test_the_wordings_of_an_announced_default(pen, sentence, stated):
    query = "SELECT unnest(internal.announced_default($sentence))"
    assert sigmart.sql(query, sentence=sentence, home=pen).rows() == [stated]
