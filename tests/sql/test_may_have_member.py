"""The generated facts about the standard library's classes, checked against the running Python."""

import builtins
import pkgutil
import typing

import duckdb
import pytest

from sigmart_warehouse.schema.sql_catalog import sql_files

BASES = [
    *("builtins.str", "builtins.int", "builtins.float", "builtins.set", "threading.Thread"),
    *("logging.Handler", "logging.Formatter", "logging.Filter", "json.JSONEncoder"),
    *("asyncio.Protocol", "asyncio.DatagramProtocol", "contextlib.AbstractContextManager"),
    *("io.RawIOBase", "io.BufferedIOBase", "io.TextIOBase", "collections.UserDict"),
    *("builtins.ImportError", "builtins.SyntaxError", "builtins.UnicodeDecodeError"),
    *("builtins.OSError", "collections.abc.Generator", "typing.Dict", "enum.IntEnum"),
]
MACROS = ("stdlib_members", "may_have_member", "builtin_exception_bases", "caught_as_classes")


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect() as connection:
        for name in MACROS:
            connection.execute(sql_files()[name].text)
        yield connection


@pytest.mark.parametrize("base", BASES)
def test_a_known_base_has_its_members_and_no_others(connection, base):
    class_ = pkgutil.resolve_name(base)
    members = [name for name in dir(typing.get_origin(class_) or class_) if name[0] != "_"]
    query = "SELECT member FROM unnest(?) AS given(member) WHERE NOT may_have_member(?, member)"
    assert connection.execute(query, [[*members, "honk"], base]).fetchall() == [("honk",)]


def test_an_exception_is_caught_as_each_of_its_bases(connection):
    errors = [
        value
        for value in vars(builtins).values()
        if isinstance(value, type) and issubclass(value, BaseException) and value.__name__[0] != "_"
    ]
    assert len(errors) > 60
    for error in errors:
        name = f"builtins.{error.__name__}"
        [caught] = connection.execute("SELECT caught_as_classes(?)", [name]).fetchone()
        assert {getattr(builtins, base.partition(".")[2], OSError) for base in caught} == {
            *error.__mro__[:-1]
        }
