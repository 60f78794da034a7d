"""The defaults that apply when every optional argument is omitted."""

import pytest

from tests.pipelines.readers.source.packages import module_of

CHECK = """
def check(n, other, fallback=None):
    if n is None and other is None:
        n = fallback
    return n
"""
INIT = "class A:\n    def __init__(self, n=None, **kw):\n"
OPT_IN = "    def __init__(self, n=None):\n        if n is not None:\n            self.size = n\n"


def default_of(folder, code, full_name="kit.f"):
    [signature] = [it for it in module_of(folder, code).signatures if it.full_name == full_name]
    return next(param.default for param in signature.params if param.name == "n")


@pytest.mark.parametrize(
    ("body", "effective", "when"),
    [
        ("if n is None and m is None:\n        n = 3", "3", "m is None"),
        ("if n is None:\n        n = 1 if fast else 2", "2", "fast is False"),
        (
            "if n is None:\n        if fast:\n            n = 1\n        elif m is not None:\n"
            "            n = 2\n        else:\n            n = 3",
            "3",
            "fast is False and m is None",
        ),
        ("if m is None:\n        m = 4\n    if n is None:\n        n = m * 2", "8", "m is None"),
        ("size = check(n, m, fallback=0.25)", "0.25", "m is None"),
        ("size = check(n, None, 0.25)", "0.25", None),
        ("if n is None and old == UNSET:\n        n = 'red'", "'red'", "old is UNSET"),
        ("if x:\n        n = n or 3\n    else:\n        n = n or 3", "3", None),
        ("if x:\n        check(n, None, 3)\n    else:\n        check(n, None, 3)", "3", None),
        ("n = choose(n)", "7", None),
        ("if n is None:\n        n = t.cast('int', 3)", "3", None),
        # Each of these depends on something that is not known.
        ("if n is None:\n        n = 1 if x else 2", None, None),
        ("if n is None:\n        n = 1 if DEBUG else 2", None, None),
        ("m = x.size\n    if n is None and m is None:\n        n = 3", None, None),
        ("if x:\n        fast = True\n    if n is None:\n        n = 1 if fast else 2", None, None),
        ("size = check(n, x, 0.25)", None, None),
        ("size = check(n, **x)", None, None),
        ("if m is not None:\n        n = m", None, None),
        ("if n is None:\n        n = old", None, None),
        ("check(n, None, 3)\n    check(n, None, 4)", None, None),
    ],
)
def test_other_arguments_are_assumed_to_be_omitted(tmp_path, body, effective, when):
    code = (
        f"import typing as t\nUNSET = object()\nDEBUG = False\n{CHECK}"
        "def choose(n):\n    if n is None:\n        return 7\n    return n\n"
        f"def f(x, n=None, m=None, fast=False, old=UNSET):\n    {body}"
    )
    found = default_of(tmp_path, code)
    assert (found.effective, found.effective_when) == (effective, when)


def test_a_default_is_followed_through_constructors(tmp_path):
    code = f"""{CHECK}
class Base:
    def __init__(self, n=None, m=None):
        self.n, self.share = n, 0.1
        self.m = m
    def split(self):
        return check(self.n, self.m, self.share)
class Groups(Base):
    def __init__(self, n=None, m=None):
        super().__init__(n=n, m=m)
        self.share = 0.2
"""
    found = default_of(tmp_path, code, "kit.Groups.__init__")
    assert (found.effective, found.effective_when) == ("0.2", "m is None")


def test_a_sentinel_is_followed_into_a_function_that_the_body_imports(tmp_path):
    code = """
        no_default = object()
        def pivot(n): keep = False if n is no_default else n
        def f(n=no_default):
            from kit import pivot as run
            return run(n=n)
    """
    assert default_of(tmp_path, code).effective == "False"


@pytest.mark.parametrize(
    ("code", "effective"),
    [
        ("class A:\n    size = 2\n" + OPT_IN, "2"),
        ("class A:\n    size = 2\n" + OPT_IN + "class B(A):\n    size = 4", None),
        ("class A:\n    size = None\n" + OPT_IN, "None"),
        ("class A:\n" + OPT_IN, "None"),
        (INIT + "        if n is not None:\n            kw['n'] = n\n        five(**kw)", None),
        (INIT + "        if n is not None:\n            kw['n'] = n\n        run(**kw)", None),
        (INIT + "        if n is not None:\n            self.get = lambda: n", "None"),
        (INIT + "        self.sites.append(fill(n, kw))", None),
        (INIT + "        self.options = given(n=n)", None),
        (INIT + "        self.options = prune(n=n)", None),
        (INIT + "        self.n = n\n    def get_params(self): return vars(self)", None),
        (INIT + "        self.n = n\n    def get_params(self): return [self.n]", "None"),
        (
            INIT + "        if kw:\n            return log(n)\n"
            "        else:\n            return run(n)",
            "None",
        ),
    ],
)
def test_none_is_not_effective_if_it_leaves_the_choice_to_other_code(tmp_path, code, effective):
    helpers = (
        "def five(n=5): ...\n"
        "def fill(n, tls):\n    if n is None:\n        n = 443 if tls else 80\n"
        "def prune(**kw):\n    for k in list(kw):\n        if kw[k] is None:\n"
        "            del kw[k]\n"
        "def given(**kw): return {k: v for k, v in kw.items() if v is not None}\n"
    )
    assert default_of(tmp_path, helpers + code, "kit.A.__init__").effective == effective


def test_the_docstring_says_which_branch_is_the_usual_one(tmp_path):
    code = '''
        def f(image, n=None):
            """:param n: If grey, the default filter is 1. Otherwise, the default filter is
                :py:data:`2`."""
            if n is None:
                is_grey = image.is_grey()
                n = 1 if is_grey else 2
    '''
    found = default_of(tmp_path, code)
    assert (found.effective, found.effective_when) == ("2", "not image.is_grey()")


def test_an_undocumented_override_has_the_documented_default_of_its_base(tmp_path):
    code = '''
        class Base:
            def fit(self, n=None):
                """:param n: If unspecified, `n` will default to 32."""
        class Fast(Base):
            def fit(self, n=None): self.backend.run(n)
    '''
    found = default_of(tmp_path, code, "kit.Fast.fit")
    assert (found.effective, found.effective_from) == ("32", "docstring")


@pytest.mark.parametrize(
    ("text", "effective"),
    [
        ("If omitted, a default of 5 is used.", "5"),
        ("If None or not passed, the value will be set to 5.", "5"),
        ("How many, 5 by default.", "5"),
        ("By default, 5 is used.", "5"),
        ("The default step size is 5.", "5"),
        ("Starting in release 0.16, this will always default to 5.", "None"),
        ("Defaults to 4. In a future version it will default to 5.", "4"),
        ("If x is a list, 5 by default.", "None"),
        ("It is divided by 5 by default.", "None"),
    ],
)
def test_the_usual_phrasings_of_a_docstring(tmp_path, text, effective):
    code = f'def f(x, n=None):\n    """:param n: {text}"""\n    x.run(n)'
    assert default_of(tmp_path, code).effective == effective


@pytest.mark.parametrize(
    ("value", "effective"),
    [
        ("Timeout(timeout=WAIT)", "Timeout(timeout=5.0)"),
        ("timedelta(days=31)", "timedelta(days=31)"),
        ("Timeout(timeout=measure())", None),
        ("Timeout()", None),
    ],
)
def test_a_constant_that_a_call_makes_is_that_expression(tmp_path, value, effective):
    code = (
        "from datetime import timedelta\nclass Timeout: ...\n"
        f"WAIT = 5.0\nDEFAULT = {value}\ndef f(n=DEFAULT): ..."
    )
    assert default_of(tmp_path, code).effective == effective


@pytest.mark.parametrize(
    ("default", "body", "setting"),
    [
        ("None", "n = rcParams['bins'] if n is None else n", "rcParams['bins']"),
        ("None", "n = n or int(os.environ.get('BINS', 10))", "os.environ.get('BINS', 10)"),
        ("None", "if n is None:\n        n = get_option('bins')", "get_option('bins')"),
        ("None", "n = or_setting(n, 'bins')", "rcParams['bins']"),
        ("BINS", "pass", "os.getenv('BINS')"),
        ("settings.BINS", "pass", "settings.BINS"),
    ],
)
def test_a_default_from_a_setting_is_unknown_and_names_it(tmp_path, default, body, setting):
    code = (
        "import os\nfrom site_conf import settings\nrcParams = {'bins': 10}\n"
        "BINS = os.getenv('BINS')\n"
        "def or_setting(value, key): return value if value is not None else rcParams[key]\n"
        f'def f(n={default}):\n    """:param n: Defaults to 10."""\n    {body}'
    )
    found = default_of(tmp_path, code)
    assert (found.effective, found.documented, found.setting) == (None, "10", setting)


def test_a_local_variable_is_no_setting(tmp_path):
    code = "def f(url, n=None):\n    options = parse(url)\n    n = n or options.get('n')"
    found = default_of(tmp_path, code)
    assert (found.effective_from, found.setting) == ("computed", None)
