"""Choices, descriptions, deprecations and keywords, read from one small library."""

import sys

import pytest

import sigmart
from tests.pipelines.readers.source.packages import module_of, read, write_code
from tests.support import rows

FILES = {
    "kit/__init__.py": '''
        import enum
        import warnings
        from typing import Literal
        from kit._api import _copy_docstring_and_deprecators, deprecated, deprecated_target
        from kit._umath import add

        UNSET = object()
        _SOLVERS = {"lbfgs": 1, "saga": 2}

        class Colour(enum.Enum):
            RED = 1
            BLUE = 2

        def fit(solver="saga", loss: Literal["l1", "l2"] = "l2", colour: Colour = Colour.RED,
                order="C", metric="cosine", method=None):
            """Fit a ``model`` to
            the data.

            Parameters
            ----------
            order : {'C', 'F'}
                Memory layout of the :class:`~kit.Table`.

                .. versionadded:: 1.2
            metric : {'cosine', 'l1'} or callable
                The distance.
            """
            if solver not in _SOLVERS:
                raise ValueError(solver)
            if method is not None:
                warnings.warn(
                    "'method' is deprecated since 1.1 and will be removed in 2.0. "
                    "Use `solver` instead.", FutureWarning)

        class Model:
            _parameter_constraints = {"penalty": [StrOptions({"l1"}), None], "tol": [Interval()]}
            def __init__(self, penalty=None, tol=0.1): ...

        @_copy_docstring_and_deprecators(Model)
        def plot(): ...

        @deprecated_target("Use g now.")
        def f(): ...

        @deprecated("`norm` is deprecated. Please use `kit.fit` instead.", category=FutureWarning)
        def norm(): ...

        class autocast:
            @deprecated("`autocast` is deprecated.")
            def __init__(self): ...

        def sometimes(x):
            if len(x) > 3:
                warnings.warn("long input is deprecated", DeprecationWarning)

        def _check(backend):
            if backend is not UNSET:
                print(backend)

        def _refine(backend):
            _check(backend)

        def load(backend=UNSET):
            """Load.

            Parameters
            ----------
            backend : str, default 'arrow'
                Which one.
            """
            _refine(backend)

        def draw(x, width=1, **style):
            alpha = style.pop("alpha", 0.5)
            if style:
                raise TypeError(style)

        def sketch(**options):
            return draw(0, **options)

        def __getattr__(name):
            if name == "Old":
                warnings.warn(f"{name} is deprecated, use Model instead.", DeprecationWarning)
                return Model
            raise AttributeError(name)
    ''',
    "kit/__init__.pyi": """
        class _Ufunc:
            def __call__(self, x1, x2, /, out=None): ...
        add: _Ufunc
    """,
    "kit/_umath.py": "from kit._compiled import *\n__all__ = ['add']",
    "kit/_compiled.so": "",
    "kit/_api.py": "",
    "kit/cuda.py": "import kit._compiled\n__all__ = ['FloatTensor']",
    "kit/_C/__init__.pyi": "",
    "kit/xpu.py": "import kit._C\n__all__ = ['FloatTensor']",
    "kit/models/__init__.py": """
        import sys
        from typing import TYPE_CHECKING
        _structure = {"config": ["Config"]}
        if is_available():
            _structure["real"] = ["Bert"]
            _structure["real"].append("Gpt")
        if TYPE_CHECKING:
            if is_available():
                from .real import Bert
                from .config import Gpt
            else:
                from ._dummies import Bert, Gpt
        else:
            sys.modules[__name__] = Lazy(__name__, _structure)
    """,
    "kit/models/config.py": "class Config: ...",
    "kit/models/real.py": "class Bert: ...\nclass Gpt: ...",
    "kit/models/_dummies.py": "class Bert: ...\nclass Gpt: ...",
}


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = write_code(tmp_path_factory.mktemp("facts"), FILES)
    sigmart.run(folder / "kit", version="1.5", home=folder / "home")
    return folder / "home"


def test_choices_are_listed_only_if_they_are_complete(kit):
    query = (
        "SELECT param, choices, choices_evidence, choices_enforced FROM api WHERE choices NOTNULL"
    )
    assert sorted(rows(kit, f"{query} AND is_counted")) == [
        ("colour", ["kit.Colour.RED", "kit.Colour.BLUE"], "enum", False),
        ("loss", ["'l1'", "'l2'"], "literal", False),
        ("order", ["'C'", "'F'"], "docstring", False),
        ("penalty", ["'l1'", "None"], "constraints", True),
        ("solver", ["'lbfgs'", "'saga'"], "validation", True),
    ]


def test_deprecations_have_their_details_and_no_near_miss(kit):
    query = "SELECT public_name, param, evidence, since, removal, replacement FROM deprecations"
    assert rows(kit, f"{query} ORDER BY 1") == [
        ("kit.Old", None, "module_getattr", None, None, "Model"),
        ("kit.autocast", None, "decorator", None, None, None),
        ("kit.f", None, "decorator", None, None, None),
        ("kit.fit", "method", "warning", "1.1", "2.0", "solver"),
        ("kit.norm", None, "decorator", None, None, "kit.fit"),
    ]
    query = "SELECT callable_deprecated FROM api WHERE public_name = 'kit.autocast'"
    assert rows(kit, query) == [("`autocast` is deprecated.",)]


def test_keywords_are_followed_through_calls(kit):
    query = "SELECT full_name, name, value, evidence FROM keywords ORDER BY ALL"
    assert rows(kit, query) == [
        ("kit.draw", "alpha", "0.5", "read"),
        ("kit.sketch", "alpha", "0.5", "forwarded"),
        ("kit.sketch", "width", "1", "forwarded"),
    ]
    query = "SELECT other_keywords, forwards_to FROM callables WHERE name = 'sketch'"
    assert rows(kit, query) == [("rejected", "kit.draw")]


def test_keywords_are_parameters_that_count_where_they_are_declared(kit):
    query = "SELECT position, param, kind, effective, declared_by FROM api"
    assert rows(kit, f"{query} WHERE public_name = 'kit.sketch' ORDER BY position") == [
        (0, "options", "var_keyword", None, "signature"),
        (1, "alpha", "keyword_only", "0.5", "forwarding"),
        (2, "width", "keyword_only", "1", "forwarding"),
    ]
    for table in ("counted_params WHERE true", "api WHERE is_counted"):
        query = f"SELECT public_name, param FROM {table} AND param IN ('alpha', 'width')"
        assert sorted(rows(kit, query)) == [("kit.draw", "alpha"), ("kit.draw", "width")]
    assert rows(kit, "SELECT params FROM longest_signatures() WHERE public_name = 'kit.draw'") == [
        (3,)
    ]
    assert rows(kit, "SELECT name FROM params WHERE full_name = 'kit.sketch'") == [("options",)]


def test_show_lists_keywords_apart_from_the_signature(cli, kit):
    lines = [line.split() for line in cli("show", "kit.sketch", home=kit).out.splitlines()]
    assert lines[0] == ["kit.sketch(**options)"]
    assert ["alpha", "0.5", "0.5", "1.5", "forwarding"] in lines


def test_a_documented_value_that_the_body_never_applies_is_not_effective(kit):
    query = "SELECT documented, effective FROM api WHERE param = 'backend'"
    assert rows(kit, query) == [("'arrow'", None)]


def test_a_lazy_name_is_the_real_class_and_not_its_fallback(kit):
    query = "SELECT target FROM names WHERE public_name IN ('kit.models.Bert', 'kit.models.Gpt')"
    assert sorted(rows(kit, query)) == [("kit.models.real.Bert",), ("kit.models.real.Gpt",)]


def test_a_compiled_callable_is_found_in_its_stub(kit):
    query = "SELECT param FROM api WHERE public_name = 'kit.add' ORDER BY position"
    assert rows(kit, query) == [("x1",), ("x2",), ("out",)]


def test_compiled_code_may_bind_an_exported_name(kit):
    assert rows(kit, "SELECT name FROM diagnostics WHERE code = 'undefined_export'") == []


def test_descriptions_are_plain_text_and_can_be_searched(kit):
    found = sigmart.sql("search_docs", text="LAYOUT memory", home=kit)
    assert found.select("public_name", "param", "description").rows() == [
        ("kit.fit", "order", "Memory layout of the kit.Table. Added in version 1.2")
    ]
    found = sigmart.sql("search_docs", text="model data", home=kit)
    assert found.select("param", "description").rows() == [(None, "Fit a model to the data.")]


def test_show_prints_them(cli, kit):
    lines = [line.strip() for line in cli("show", "kit.fit", home=kit).out.splitlines()]
    assert "Summary: Fit a model to the data." in lines
    assert lines[lines.index("solver") + 1] == "Accepts: 'lbfgs', 'saga'"
    assert "Documented values: 'C', 'F'" in lines
    assert lines[lines.index("method") + 1].startswith("Deprecated: 'method' is deprecated")
    frame = sigmart.show("kit.fit", param="loss", home=kit)
    assert frame["choices"].to_list() == [None, ["'l1'", "'l2'"]]


@pytest.mark.parametrize(
    "body",
    [
        "{tests}\n    return 1",
        "return run({names})",
        "{stores}",
    ],
)
def test_work_grows_linearly_with_the_parameters(tmp_path, body):
    def count_calls(size):
        names = [f"p{number}" for number in range(size)]
        code = f"def run(*values): ...\ndef f({'=None, '.join(names)}=None):\n    " + body.format(
            tests="\n    ".join(f"if {name} is None: {name} = 1" for name in names),
            names=", ".join(names),
            stores="\n    ".join(f"it.{name} = {name}" for name in names),
        )
        folder = write_code(tmp_path / str(size), {"kit/__init__.py": code})
        calls = 0

        def count(*_):
            nonlocal calls
            calls += 1

        sys.setprofile(count)
        try:
            read(folder / "kit")
        finally:
            sys.setprofile(None)
        return calls

    assert count_calls(400) < 4.5 * count_calls(100)


def test_a_docstring_that_is_assigned_after_the_class_describes_it(tmp_path, home):
    code = '''
        class Adam:
            def __init__(self, params, eps=1e-8, fused=None): ...
        Adam.__doc__ = r"""Implements Adam.
            """ + rf"""
            Args:
                {_params_doc}
                eps (float): added to the denominator
                {_fused_doc}
            """
    '''
    sigmart.run(write_code(tmp_path, {"opt/__init__.py": code}) / "opt", home=home)
    found = rows(home, "SELECT param, description FROM api WHERE description IS NOT NULL")
    assert found == [("eps", "added to the denominator")]


@pytest.mark.parametrize(
    ("check", "is_deprecated"),
    [
        ("pass", True),
        ("if _QUIET:\n        return", True),
        ("if not args:\n        return", False),
        ("given = len(args) > 0\n    if given:\n        pass\n    else:\n        return", False),
        (
            "for item in args:\n        if item:\n            break\n    else:\n        return",
            False,
        ),
        (
            "given = False\n    if args:\n        given = True\n    if not given:\n        return",
            False,
        ),
    ],
)
def test_a_helper_deprecates_its_caller_only_if_it_always_warns(tmp_path, check, is_deprecated):
    code = (
        f"def _warn(args):\n    {check}\n    warn(f'{{args}} is deprecated', FutureWarning)\n"
        "def total(*args):\n    _warn(args)"
    )
    names = [notice.full_name for notice in module_of(tmp_path, code).deprecations]
    assert ("kit.total" in names) == is_deprecated


@pytest.mark.parametrize(
    ("default", "body", "effective"),
    [
        ("None", "n = len(x) if n is None else n", (None, "computed")),
        ("NOTHING", "n = len(x) if n is None else n", (None, "computed")),
        (
            "None",
            "if n is None:\n        warn('The default of n changes'); n = x",
            (None, "computed"),
        ),
        ("None", "n = 3 if n is None else n", ("3", "body")),
        ("None", "if isinstance(n, str):\n        n = [n]\n    x.run(n)", ("None", "passed_on")),
    ],
)
def test_a_none_that_the_body_replaces_is_not_effective(tmp_path, default, body, effective):
    module = module_of(tmp_path, f"NOTHING = None\ndef f(x, n={default}):\n    {body}")
    found = module.signatures[0].params[1].default
    assert (found.effective, found.effective_from) == effective
