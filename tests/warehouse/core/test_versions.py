from itertools import combinations

import duckdb
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.schema.sql_catalog import sql_files

NUMBER = "(0|1|2|10)"
VERSIONS = st.from_regex(
    rf"(1!)?{NUMBER}(\.{NUMBER}){{0,2}}((a|b|rc){NUMBER})?(\.post{NUMBER})?(\.dev{NUMBER})?"
    r"(\+(cpu|cu1|2|10))?",
    fullmatch=True,
)


@given(st.lists(VERSIONS, min_size=2, max_size=12))
def test_keys_order_as_pep_440_does(versions):
    assert sorted(versions, key=version_key) == sorted(versions, key=Version)


SPELLINGS = st.from_regex(
    r"v?([01]!)?0?[012](\.0?[01]){0,2}([-_.]?(a|alpha|b|beta|c|rc|pre|preview)([-_.]?0?[01])?)?"
    r"(-[01]|[-_.]?(post|rev|r)([-_.]?[01])?)?([-_.]?dev([-_.]?[01])?)?(\+(cpu|CPU|cu-1|cu\.01))?",
    fullmatch=True,
)


@settings(max_examples=15)
@given(st.lists(SPELLINGS, min_size=30, max_size=30))
def test_sql_and_python_agree_on_which_versions_are_equal(spellings):
    spellings = [
        *spellings,
        *(str(Version(spelling)) for spelling in spellings),
        "2024.01",
        "2024.1",
    ]
    with duckdb.connect() as connection:
        connection.execute(sql_files()["plain_version"].text)
        query = "SELECT spelling, plain_version(spelling) FROM unnest(?) AS given(spelling)"
        plain = dict(connection.execute(query, [spellings]).fetchall())
    for one, other in combinations(spellings, 2):
        assert (plain[one] == plain[other]) == (version_key(one) == version_key(other)), (
            one,
            other,
        )


def test_trailing_zeros_do_not_matter():
    assert version_key("1.11") == version_key("1.11.0")
