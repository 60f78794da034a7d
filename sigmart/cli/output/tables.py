"""Rows as a table for people. Nothing is ever cut short: half a name or value would mislead."""

import re
import textwrap
import unicodedata
from decimal import Decimal
from itertools import zip_longest

from sigmart_warehouse.core.formats import Rows, as_text, printable

_GAP = "  "
_SHARE = re.compile(r"share(_\w+)?|overlap")
_NARROWEST = 28  # text wrapped to fewer columns than this is hard to read


def to_table(rows: Rows, width: int | None = None) -> str:
    """Render aligned columns. To fit `width`, long text wraps, or else each row becomes a block."""
    columns = [
        [printable(name), *(_cell(name, row[index]) for row in rows.values)]
        for index, name in enumerate(rows.columns)
    ]
    if not columns:
        return ""
    widths = [max(map(_width, column)) for column in columns]
    if width is not None and rows.values:
        fitted = _fitted(columns, widths, width)
        if fitted is None:
            return _blocks(columns, width)
        widths = fitted
    is_number = [
        any(type(row[index]) in (int, float, Decimal) for row in rows.values)
        for index in range(len(columns))
    ]
    header, *body = zip(*columns, strict=True)
    lines = []
    for cells in [header, ["-" * size for size in widths], *body]:
        for parts in zip_longest(*map(_wrapped, cells, widths), fillvalue=""):
            lines.append(_GAP.join(map(_padded, parts, widths, is_number)).rstrip() + "\n")
    return "".join(lines)


def _cell(column: str, value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, float):
        if _SHARE.fullmatch(column) and 0 <= value <= 1:
            return _percent(value)
        return repr(value).removesuffix(".0")
    return printable(as_text(value))


def _percent(share: float) -> str:
    """Rounding never turns a few into none, or most into all."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def _padded(text: str, width: int, is_number: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if is_number else text + padding


def _wrapped(text: str, width: int) -> list[str]:
    """Broken at spaces only, so that a name or a number stays whole."""
    if _width(text) <= width:
        return [text]
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _fitted(columns: list[list[str]], widths: list[int], room: int) -> list[int] | None:
    """Column widths that fit, taken from the widest text first. None if there are none."""
    excess = sum(widths) + len(_GAP) * (len(widths) - 1) - room
    if excess <= 0:
        return widths
    least = [
        max(min(width, _NARROWEST), *(_width(word) for cell in column for word in cell.split(" ")))
        for column, width in zip(columns, widths, strict=True)
    ]
    if sum(widths) - sum(least) < excess:
        return None
    fitted = list(widths)
    for _ in range(excess):
        wrappable = (index for index, width in enumerate(fitted) if width > least[index])
        fitted[max(wrappable, key=fitted.__getitem__)] -= 1
    return fitted


def _blocks(columns: list[list[str]], width: int) -> str:
    names, *body = zip(*columns, strict=True)
    margin = max(map(_width, names))
    room = max(width - margin - len(_GAP), _NARROWEST)
    blocks = []
    for cells in body:
        lines = (
            (_padded(label, margin, False) + _GAP + part).rstrip() + "\n"
            for name, cell in zip(names, cells, strict=True)
            for label, part in zip_longest([name], _wrapped(cell, room), fillvalue="")
        )
        blocks.append("".join(lines))
    return "\n".join(blocks)
