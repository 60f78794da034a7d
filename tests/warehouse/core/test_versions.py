from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version

from sigmart_warehouse.core.versions import version_key

NUMBER = "(0|1|2|10)"
VERSIONS = st.from_regex(
    rf"(1!)?{NUMBER}(\.{NUMBER}){{0,2}}((a|b|rc){NUMBER})?(\.post{NUMBER})?(\.dev{NUMBER})?"
    r"(\+(cpu|cu1|2|10))?",
    fullmatch=True,
)


@given(st.lists(VERSIONS, min_size=2, max_size=12))
def test_keys_order_as_pep_440_does(versions):
    assert sorted(versions, key=version_key) == sorted(versions, key=Version)


def test_trailing_zeros_do_not_matter():
    assert version_key("1.11") == version_key("1.11.0")
