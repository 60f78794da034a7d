"""The members that may_have_member lists for a base are checked against the running Python."""

import pkgutil

import duckdb
import pytest

from sigmart_warehouse.schema.sql_catalog import sql_files

BASES = [
    *("builtins.str", "builtins.int", "builtins.float", "builtins.set", "threading.Thread"),
    *("logging.Handler", "logging.Formatter", "logging.Filter", "json.JSONEncoder"),
    *("asyncio.Protocol", "asyncio.DatagramProtocol", "contextlib.AbstractContextManager"),
    *("io.RawIOBase", "io.BufferedIOBase", "io.TextIOBase"),
]


@pytest.mark.parametrize("base", BASES)
def test_a_known_base_has_its_members_and_no_others(base):
    members = [*dir(pkgutil.resolve_name(base)), "honk"]
    with duckdb.connect() as connection:
        connection.execute(sql_files()["may_have_member"].text)
        query = "SELECT member FROM unnest(?) AS given(member) WHERE NOT may_have_member(?, member)"
        assert connection.execute(query, [members, base]).fetchall() == [("honk",)]
