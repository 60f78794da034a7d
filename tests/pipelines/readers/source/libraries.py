"""Small libraries, each in one style. test_api.py lists their expected APIs."""

EXPORTS = {
    "kit/__init__.py": """
        import os
        import sys
        from typing import TYPE_CHECKING
        from ._saw import saw
        from .drill import *
        from .listed import *
        from .file import file
        from . import _shed as shed
        try:
            from ._speedups import plane
        except ImportError:
            from ._saw import plane
        if TYPE_CHECKING:
            from ._saw import only_typed
            del saw
        if sys.version_info < (3,):
            def sand(old): ...
        else:
            def sand(new): ...
        def scaffold(): ...
        del scaffold
        cut = saw
        if __name__ == "__main__":
            def demo(): ...
    """,
    "kit/_saw.py": """
        def saw(plank, teeth=24): ...
        def plane(edge): ...
        def only_typed(): ...
    """,
    "kit/_shed.py": "def lock(key): ...",
    "kit/drill.py": "import kit._shed as shed2\nfrom os import getcwd\ndef bore(depth=3): ...",
    "kit/file.py": "def file(grit): ...",
    "kit/listed.py": """
        from . import more
        from .more import *
        __all__ = ["glue", "dropped"] + more.__all__
        __all__.append("nail")
        __all__.remove("dropped")
        def glue(): ...
        def nail(): ...
        def dropped(): ...
    """,
    "kit/more.py": "__all__ = 'clamp'.split()\ndef clamp(force): ...",
    "kit/user.py": """
        from .drill import bore
        from .more import clamp as clamp
        from ._saw import saw
    """,
    "kit/tests/__init__.py": "",
    "kit/tests/test_saw.py": "def test_saw(): ...",
    "kit/conftest.py": "def fixture(): ...",
    "ring/__init__.py": "from .a import *\nfrom .b import *\nfrom ._trend_test import trend_test",
    "ring/a.py": "from .b import *\nfrom ring import loop\ndef first(x): ...",
    "ring/b.py": "from .a import *\ndef second(y): ...\nclass Self(Self): ...",
    "ring/_trend_test.py": "def trend_test(data): ...",
}

LAZY = {
    "lazy/__init__.py": """
        import importlib
        _TABLE = {"brew": "._pot", "steep": ("lazy._pot", "soak")}
        def __getattr__(name):
            if name == "pour":
                from ._pot import pour
                return pour
            if name == "gone":
                raise AttributeError("use pour")
            if name in _TABLE:
                return load(name)
            raise AttributeError(name)
    """,
    "lazy/_pot.py": "def brew(leaves): ...\ndef soak(minutes=3): ...\ndef pour(cup): ...",
    "lazy/old.py": """
        from . import _pot
        def __getattr__(name):
            return getattr(_pot, name)
    """,
    "lazy/renamed.py": """
        _OLD = {"boil": print}
        def __getattr__(name):
            found = _OLD.get(name)
            if found is not None:
                return found
            raise AttributeError(name)
    """,
    "lazy/same.py": "def __getattr__(name):\n    return globals()[name]",
    "lazy/filled.py": "import sys\nme = sys.modules[__name__]\nsetattr(me, input(), 1)",
    "lazy/stubbed.py": "globals().update(make())",
    "lazy/stubbed.pyi": "def sip(): ...",
    "lazy/anything.py": "def __getattr__(name):\n    return make(name)",
    "lazy/loader.py": """
        import lazy_loader as lazy
        __getattr__, __dir__, __all__ = lazy.attach(__name__, submod_attrs={"_pot": ["brew"]})
    """,
}

CLASSES = {
    "shop/__init__.py": """
        import collections
        import dataclasses
        from dataclasses import KW_ONLY, InitVar, dataclass, field
        from typing import ClassVar, NamedTuple
        import attr
        import attrs
        from elsewhere import Widget

        @dataclass
        class Bill:
            net: int
            tax: int = field(init=False)

        @dataclasses.dataclass(frozen=True)
        class Invoice(Bill):
            count: ClassVar[int] = 0
            urgent: bool = field(default=False, kw_only=True)
            lines: list = field(default_factory=list)
            seed: InitVar[int] = 7
            _: KW_ONLY
            note: str = ""

        @attr.s
        class Crate:
            _size = attr.ib()
            label = attr.ib(default="x")
            unused: int = 3

        @attrs.define(kw_only=True)
        class Pallet:
            width: int
            height: int = attrs.field()
            @height.default
            def _height(self): ...

        class Point(NamedTuple):
            x: int
            y: int = 0

        Pair = collections.namedtuple("Pair", "left, right", defaults=[1])

        class Base:
            def __init__(self, root=1): ...
            def step(self, base): ...
        class Left(Base): ...
        class Right(Base):
            def __init__(self, right=2): ...
            def step(self, right): ...
        class Both(Left, Right): ...
        class Foreign(Widget): ...

        class _Accessor:
            def __init__(self, name, methods): ...
            def __get__(self, instance, owner): ...
        class _Text:
            def upper(self, limit=None): ...
        def _borrow(names, lender): ...
        @_borrow(["step"], Right)
        class Column:
            text = _Accessor("text", _Text)
            def __init__(self): self.size = 0
            @property
            def name(self): ...
            @name.setter
            def name(self, value): ...
            @classmethod
            def load(cls, path): ...
            @staticmethod
            def parse(text): ...
            def call(self, __target, **options): ...
            read = load
        def _plot(column, color="red"): ...
        Column.plot = _plot
    """,
}

ASSIGNED = {
    "made/__init__.py": '''
        import functools
        import inspect
        from typing import overload
        from ._native import add_doc, fast, native

        def send(url, method="GET", timeout=None): ...
        post = functools.partial(send, method="POST")
        cached = functools.lru_cache(maxsize=2)(send)
        double = lambda x, by=2: x * by

        def _logged(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs): ...
            return wrapper
        logged = _logged(send)

        def _with_timeout(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs):
                return function(*args, timeout=5, **kwargs)
            return wrapper
        hurried = _with_timeout(send)

        def _colour(code):
            def paint(text, bold=False): ...
            return paint
        red = _colour(31)

        class _Dice:
            def roll(self, sides=6): ...
        _dice = _Dice()
        roll = _dice.roll

        norm = add_doc(native.norm, """
        norm(A, ord=None, *, out=None) -> Tensor

        Computes a norm.""".format())

        @overload
        def pick(index: int): ...
        @overload
        def pick(index: str, strict: bool): ...
        def pick(index, strict=False): ...

        class _dispatch:
            @property
            def __signature__(self):
                return [inspect.Parameter("backend", inspect.Parameter.KEYWORD_ONLY, default=None)]
        def _keeps(old):
            def decorate(function):
                extra = inspect.Parameter(old, inspect.Parameter.KEYWORD_ONLY, default=None)
                function.__signature__ = extended(function, extra)
        @_keeps("seed")
        def draw(rng=None): ...
        @_dispatch
        def walk(graph, **options): ...
    ''',
    "made/_native.pyi": """
        from typing import overload
        @overload
        def fast(size: int, /) -> int: ...
        @overload
        def fast(*, shape: tuple = ...) -> int: ...
    """,
    "made/typed.py": "def scale(x, by=2): ...\nshift = _make()",
    "made/typed.pyi": """
        from typing import List, Optional
        def scale(x: Optional[List["int"]], by: int = ...) -> float: ...
        def shift(x: int, by: int = 1) -> int: ...
    """,
}

NOTICES = {
    "aging/__init__.py": '''
        from typing import Optional, Self, TypeVar
        from tools import *
        T = TypeVar("T")

        @deprecated("Use new instead.")
        def old(x): ...

        def pick(key):
            """Picks one.

            .. deprecated:: 1.2

               Passing a list is deprecated.
            """

        def older(x, y=1, mode="a"):
            """Does it.

            .. deprecated:: 1.2
                Use new.

            Parameters
            ----------
            y : int
                .. deprecated:: 1.1
                    It has no effect.
            mode : str
                .. deprecated:: 1.1
                    The option "b" will be removed.
            """

        @_deprecate_positional_args
        def fit(data, *, rate=1): ...

        @deprecate_nonkeyword_arguments(version="3", allowed_args=["path"])
        def save(path=None, sep=","): ...

        @deprecate_kwarg(old_arg_name="cols", new_arg_name="subset")
        def drop(subset=None): ...

        class Table:
            def copy(self: T) -> T: ...
            def clone(self) -> Self: ...
            def sort(self) -> "Optional[Table]": ...
            def fit(self):
                return self
            def split(self) -> list["Table"]: ...
            def cell(self) -> "Table | int": ...
            def count(self) -> int: ...

        def load():
            """
            Returns
            -------
            Table
            """
            return _load()

        def empty():
            return Table()

        EMPTY = Table()
    ''',
}

ALL = EXPORTS | LAZY | CLASSES | ASSIGNED | NOTICES
