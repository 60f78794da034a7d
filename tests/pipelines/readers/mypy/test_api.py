"""A small package, checked by the real mypy, as it comes out in the tables."""

import subprocess
import sys

import pytest

import sigmart
from sigmart_pipelines.readers.mypy.types import render
from tests.support import rows, write_files

PACKAGE = {
    "shop/__init__.py": "from ._till import Till as Till, pay\nfrom . import cart as basket\n",
    "shop/_till.py": """
from typing import Callable, Literal, Optional, Union, overload

class Base:
    def __init__(self, coins: Optional[list[int]] = None, *, locked: bool): ...
    def __len__(self) -> int: ...
    @property
    def total(self) -> float: ...

class Till(Base):
    @staticmethod
    def blank(size, /): ...
    def ring(self): ...
    chime = ring

@overload
def pay(amount: int) -> int: ...
@overload
def pay(amount: str) -> str: ...
def pay(amount: Union[int, str], mode: Literal["cash", "card"] = "cash"): ...

async def wait(hook: Callable[[int], None], *sizes: tuple[int, ...]) -> dict[str, int]: ...
""",
    "shop/cart.py": """
from typing import overload
from shop import Till

class Empty: ...
class Failed(Exception): ...

@overload
def add(item: int) -> int: ...
@overload
def add(item: str, count: int = ...) -> str: ...
def add(*args, **kwargs): ...
""",
    "shop/tests/__init__.py": "def helper(): ...",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("shop"), PACKAGE)
    options = ["--no-fixed-format-cache", "--no-sqlite-cache", "--disable-error-code=empty-body"]
    subprocess.run([sys.executable, "-m", "mypy", *options, "shop"], cwd=folder, check=False)
    sigmart.run(folder / ".mypy_cache", library="shop", home=folder / "home")
    return folder / "home"


def api(home, name):
    columns = "overload, param, kind, annotation, has_default"
    return rows(
        home, f"SELECT {columns} FROM api WHERE public_name = '{name}' ORDER BY 1, position"
    )


def test_a_class_shows_its_inherited_constructor_without_self(shop):
    assert api(shop, "shop.Till") == [
        (0, "coins", "positional_or_keyword", "list[int] | None", True),
        (0, "locked", "keyword_only", "bool", False),
    ]


def test_an_implementation_represents_its_overloads(shop):
    assert [(row[1], row[3]) for row in api(shop, "shop.pay")] == [
        ("amount", "int | str"),
        ("mode", "Literal['cash', 'card']"),
    ]


def test_overloads_replace_a_catch_all(shop):
    assert [row[:2] for row in api(shop, "shop.cart.add")] == [
        (0, "item"),
        (1, "item"),
        (1, "count"),
    ]


def test_public_names(shop):
    names = {name for (name,) in rows(shop, "SELECT public_name FROM api")}
    members = {f"shop.Till.{name}" for name in ("__len__", "total", "blank", "ring", "chime")}
    in_cart = {f"shop.{cart}.{name}" for cart in ("cart", "basket") for name in ("add", "Empty")}
    assert names == {"shop.Till", "shop.pay"} | members | in_cart


def test_each_definition_has_one_primary_name(shop):
    query = "SELECT DISTINCT public_name, preferred_name, is_primary FROM api WHERE param = 'item'"
    assert sorted(rows(shop, query)) == [
        ("shop.basket.add", "shop.cart.add", False),
        ("shop.cart.add", "shop.cart.add", True),
    ]


def test_no_parameters_is_one_null_row(shop):
    for name in ("shop.cart.Empty", "shop.Till.ring", "shop.Till.chime"):
        assert api(shop, name) == [(0, None, None, None, None)]


def test_types_read_as_modern_python(shop):
    where = "WHERE full_name = 'shop._till.wait'"
    assert rows(shop, f"SELECT return_type FROM callables {where}") == [("dict[str, int]",)]
    assert rows(shop, f"SELECT annotation FROM params {where} ORDER BY position") == [
        ("Callable[[int], None]",),
        ("tuple[int, ...]",),
    ]


@pytest.mark.parametrize("value", [b"a", b"'", b'"', b"'\""])
def test_a_bytes_literal_is_spelled_as_python_does(value):
    literal = {".class": "LiteralType", "value": repr(value)[2:-1], "fallback": "builtins.bytes"}
    assert render(literal) == f"Literal[{value!r}]"
