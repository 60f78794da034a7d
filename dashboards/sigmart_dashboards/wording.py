"""Values and sentences as a person reads them."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from sigmart_dashboards.markup import Cell, Node, tag, wrappable
from sigmart_warehouse.core.formats import as_text, printable

Row = Mapping[str, Any]

NO_DEFAULT = "no default"
VALUE_UNKNOWN = "value unknown"
# Words that stand where a value would. They are set apart from code, such as None.
_STAND_INS = {NO_DEFAULT, VALUE_UNKNOWN, "not annotated", "not told", "absent"}
_CODE_COLUMN = re.compile(
    r"(.*_)?(name|names|param|value|default|effective|annotation|module|target|old|new|callable"
    r"|commonest|shared_with|origin|file|documented|area|one|other|expression)"
)
_KEYWORD_COLUMNS = {"rule", "change", "code", "kind", "aspect"}
_FIELD = re.compile(r"\{(\w+)(?::(\w+)(?:/(\w+))?)?\}")


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def percent(share: float) -> str:
    """Never rounds to all or nothing."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def text_of(column: str, value: Any) -> str:
    """A column's name tells how it is written: `*share*` as a percentage, `*change` with a sign."""
    if not is_number(value):
        return printable(as_text(value))
    sign = "+" if column.endswith("change") and value else ""
    if "share" in column:
        return f"{value * 100:+z.1f} pt" if column.endswith("change") else percent(value)
    if isinstance(value, float):
        return f"{value:{sign}.4g}"
    return str(value) if column.endswith("line") else f"{value:{sign},}"


def cell(column: str, value: Any, href: str | None = None) -> Cell:
    if value is None:
        return Cell("\N{EN DASH}", "absent")
    text = text_of(column, value)
    if column in _KEYWORD_COLUMNS:
        return Cell(text.replace("_", " "), "", href)
    if column == "severity":
        return Cell(text, f"badge {text if text.isalpha() else ''}", href)
    if text in _STAND_INS:
        return Cell(text, "absent", href)
    is_code = _CODE_COLUMN.fullmatch(column) and not is_number(value)
    return Cell(text, "code" if is_code else "", href)


def plain(template: str, row: Row) -> str:
    """Fills in `{column}`. `{n:callable}` adds the noun, and `{n:library/libraries}` its plural."""

    def fill(match: re.Match[str]) -> str:
        column, one, many = match.groups()
        text = text_of(column, row.get(column))
        if not one:
            return text
        return f"{text} {one if row.get(column) == 1 else many or one + 's'}"

    return _FIELD.sub(fill, template)


def sentence(template: str, row: Row) -> list[Node]:
    """As `plain`, with `backticks` in the template, but not in a value, marking code."""
    parts = [plain(part, row) for part in template.split("`")]
    return [
        tag("code", wrappable(part)) if index % 2 else part
        for index, part in enumerate(parts)
        if part
    ]
