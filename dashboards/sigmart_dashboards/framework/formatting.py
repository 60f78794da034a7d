"""Formats values for display, and fills in the text templates that pages use."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from markupsafe import Markup

from sigmart_warehouse.core.formats import as_text, printable

Row = Mapping[str, Any]

# Text shown in place of a value. It is styled differently from real values, such as None.
_PLACEHOLDERS = {"no default", "value unknown", "not annotated", "not stated", "absent"}
_CODE_COLUMN = re.compile(
    r"(.*_)?(name|names|param|value|default|effective|annotation|module|target|old|new|callable"
    r"|commonest|shared_with|origin|file|documented|area|one|other|expression"
    r"|choices|replacement|location)"
)
_KEYWORD_COLUMNS = {"rule", "change", "code", "kind", "aspect"}
_FIELD = re.compile(r"\{(\w+)(?::(\w+)(?:/(\w+))?)?\}")


def is_number(value: object) -> bool:
    """Return whether a value is a number other than a bool."""
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def format_percent(share: float) -> str:
    """Format a share as a percentage, without ever rounding it to 0% or 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def format_value(column: str, value: Any) -> str:
    """Format a value according to the name of its column.

    A number is a percentage if the name contains `share`, and has a sign if the name ends in
    `change`. A rate, whose name contains `per_`, has one decimal.
    """
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d}"
    if not is_number(value):
        return printable(as_text(value))
    sign = "+" if column.endswith("change") and value else ""
    if "share" in column:
        return f"{value * 100:+z.1f} pt" if column.endswith("change") else format_percent(value)
    if isinstance(value, float):
        return f"{value:,.1f}" if "per_" in column or column == "years" else f"{value:{sign}.4g}"
    return str(value) if column.endswith("line") else f"{value:{sign},}"


class Cell(NamedTuple):
    """A formatted value, with its CSS classes."""

    text: str
    style: str = ""


def format_cell(column: str, value: Any) -> Cell:
    """Format a value, and style it according to the name of its column."""
    if value is None:
        return Cell("\N{EN DASH}", "absent")
    text = format_value(column, value)
    if column in _KEYWORD_COLUMNS:
        return Cell(text.replace("_", " "))
    if column == "severity":
        return Cell(text, f"badge {text if text.isalpha() else ''}")
    if text in _PLACEHOLDERS:
        return Cell(text, "absent")
    is_code = _CODE_COLUMN.fullmatch(column) and not is_number(value)
    return Cell(text, "code" if is_code else "")


def template_fields(template: str) -> list[str]:
    """List the columns that a template shows."""
    return [match[1] for match in _FIELD.finditer(template)]


def fill_template(template: str, row: Row) -> str:
    """Replace each `{column}` in a template with the row's formatted value.

    `{n:callable}` appends the noun in singular or plural, and `{n:library/libraries}` gives an
    irregular plural. If the row also has `n_unfiltered`, the count reads "36 of 1,491 callables".
    """

    def fill(match: re.Match[str]) -> str:
        column, singular, plural = match.groups()
        value = row.get(column)
        text = format_value(column, value)
        if not singular:
            return text
        if (whole := row.get(f"{column}_unfiltered", value)) != value:
            text += f" of {whole:,}"
        return f"{text} {singular if whole == 1 else plural or singular + 's'}"

    return _FIELD.sub(fill, template)


def render_template(template: str, row: Row) -> Markup:
    """Fill in a template and render its `backticks` as code. Backticks in values stay as text."""
    parts = (fill_template(part, row) for part in template.split("`"))
    return Markup().join(
        Markup("<code>{}</code>").format(add_break_points(part)) if index % 2 else part
        for index, part in enumerate(parts)
    )


def add_break_points(text: str, min_length: int = 20) -> Markup:
    """Allow a long name or path to wrap after a dot or a slash."""
    parts = re.split(r"(?<=[./])(?=[^\W\d].{3})", text) if len(text) >= min_length else [text]
    return Markup("<wbr>").join(parts)


def group_rows(rows: Iterable[Row], column: str) -> list[list[Row]]:
    """Group rows by a column, in the order in which its values first appear."""
    groups: dict[object, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return list(groups.values())
