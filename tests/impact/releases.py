"""Two releases of a small library, with one change of each kind."""

from pathlib import Path

from tests.support import write_files

MILL = Path(__file__).with_name("mill")  # two releases that can be run, and code that uses them

_INIT = """
from shop.models import Model, fit, load, merge
from shop.tables import Column, Table, read
__version__ = "{version}"
"""

_TABLES = '''
from typing import Callable, Iterator, TypeVar

T = TypeVar("T")

class _Accessor:
    def __init__(self, name, cls):
        self.cls = cls

    def __get__(self, instance, owner):
        return self.cls(instance)

class Text:
    def replace(self, old, new, regex={regex}): ...

class _Picker:
    def __getitem__(self, key): ...

class Base:
    def __getitem__(self, key): ...
    def __getattr__(self, name): ...
    def __mul__(self, other): ...
    def __enter__(self):
        return self
    def tidy(self):
        return self
    def through(self, step: Callable[..., T], *args, **kwargs) -> T: ...
    @property
    def pick(self) -> _Picker: ...

class Column(Base):
    text = _Accessor("text", Text)
    def mean(self): ...
    {append}

class Groups:
    def total(self, exact={exact}): ...

class Table(Base):
    def __init__(self, rows=()): ...
    @classmethod
    def empty(cls) -> "Table": ...
    def parts(self) -> Iterator[tuple[str, "Table"]]: ...
    def halves(self) -> tuple[Groups, list]: ...
    def extended(self, key=None, **columns) -> "Table": ...
    def mean(self, strict={strict}): ...
    def drop(self, label, {star}axis=0): ...
    def group(self, key):
        """Split the rows.

        Returns
        -------
        Groups
        """
    {append}
    {melt}
    {size}
    def size(self): ...

class Wide(Table):
    def append(self, row): ...

def read(path, sep=",", {squeeze}) -> Table: ...
'''

_OLD_MODELS = """
from typing import overload

class Model:
    def __init__(self, depth=1, trees=10, *, seed=None): ...
    def train(self, rounds=5):
        return self

class Forest(Model):
    def __init__(self, width=1, **kwargs): ...

class Field:
    def __init__(self, missing=None): ...

class Number(Field):
    def __init__(self, **kwargs): ...

def best(): ...
def fit(data, cuda=False): ...
def load(path, **options): ...
def merge(left, right, how="inner", on=None): ...
def plot(x, colour="red"): ...
def save(path, mode="w"): ...
def legacy(): ...
def span(start, closed=None, **options): ...
def show(data, wide=False): ...
def count(data, exact=None, limit=None): ...
def _helper(): ...

@overload
def scale(data: int, /): ...
@overload
def scale(data: list, factor: int = 1): ...
def scale(*args, **kwargs): ...
"""

_NEW_MODELS = """
from typing import overload

class Model:
    def __init__(self, depth=1, trees=100, *, seed=None): ...
    def train(self, rounds=50):
        return self

class Forest(Model):
    def __init__(self, width=1, **kwargs): ...

class Field:
    def __init__(self): ...

class Number(Field):
    def __init__(self, **kwargs): ...

def best() -> Model: ...
def fit(data, device="cpu", verbose=0): ...
def load(path, cache=False): ...
def merge(left, right, on=None, how="inner"): ...
def plot(x, color="red"): ...
def save(path, mode): ...
def span(start, **options): ...
@deprecate_positional_args
def show(data, *, wide=False): ...
def count(data, exact: bool = True, limit: int | None = 5): ...

@overload
def scale(data: int, /): ...
@overload
def scale(data: list, factor: int = 2): ...
def scale(*args, **kwargs): ...
"""

_MADE_AT_RUN_TIME = """
import elsewhere

def _fill(namespace):
    for name in elsewhere.names():
        namespace[f"_o{name}"] = 1

_fill(globals())
"""

_OLD_TABLES = {
    "regex": True,
    "exact": False,
    "strict": False,
    "star": "",
    "squeeze": "squeeze=False",
    "append": "def append(self, row, renumber=False): ...",
    "melt": "def melt(self): ...",
    "size": "@property",
}
_NEW_TABLES = {
    "regex": False,
    "exact": True,
    "strict": True,
    "star": "*, ",
    "squeeze": "",
    "append": "",
    "melt": "",
    "size": "",
}


def write_release(folder, version):
    """The package folder of shop 1.0 or 2.0."""
    is_old = version == "1.0"
    files = {
        "__init__.py": _INIT.format(version=version),
        "tables.py": _TABLES.format(**_OLD_TABLES if is_old else _NEW_TABLES),
        "models.py": _OLD_MODELS if is_old else _NEW_MODELS,
    }
    files["made.py"] = "_one = _two = 1" if is_old else _MADE_AT_RUN_TIME
    if is_old:
        files["extras.py"] = "def one(): ...\ndef two(): ...\n"
    return write_files(folder / version / "shop", files)
