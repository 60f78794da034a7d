import pytest

from sigmart.cli.output.tables import to_table
from sigmart_warehouse.core.formats import Rows

NAME = "shop.tills.small.Register.count_coins"
SENTENCE = "one two three four five six seven eight nine ten eleven twelve"
WIDE = Rows(["name", "evidence"], [(NAME, SENTENCE)])


@pytest.mark.parametrize(
    ("column", "value", "shown"),
    [
        ("number", 2147483647.0, "2147483647"),
        ("number", 0.9999999, "0.9999999"),
        ("share", 0.25, "25.0%"),
        ("share", 0.99999, ">99.9%"),
        ("share_none", 0.00001, "<0.1%"),
        ("value", "\x1b[2J", r"\x1b[2J"),
        ("value", None, "NULL"),
    ],
)
def test_a_value_is_never_made_misleading(column, value, shown):
    assert to_table(Rows([column], [(value,)])).splitlines()[2].strip() == shown


def test_without_a_width_a_row_is_one_line():
    assert to_table(WIDE).splitlines()[2] == f"{NAME}  {SENTENCE}"


def test_text_wraps_to_fit_and_names_stay_whole():
    lines = to_table(WIDE, 72).splitlines()
    assert max(map(len, lines)) <= 72
    assert " ".join(lines[2:]).split() == [NAME, *SENTENCE.split()]


def test_rows_become_blocks_when_columns_cannot_fit():
    assert to_table(WIDE, 50).splitlines() == [
        f"name      {NAME}",
        "evidence  one two three four five six seven eight",
        "          nine ten eleven twelve",
    ]


def test_wide_letters_keep_columns_aligned():
    assert to_table(Rows(["a", "b"], [("店", "x")])) == "a   b\n--  -\n店  x\n"
