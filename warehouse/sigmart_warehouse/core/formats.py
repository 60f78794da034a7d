"""Rows as CSV, JSON or Markdown, in which text from an input stays text."""

import csv
import io
import json
import math
import re
from decimal import Decimal
from typing import Any, NamedTuple

Record = dict[str, Any]  # one row of a query, by column name

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@\uff0b\uff0d\uff1d\uff20]")
_MARKDOWN = re.compile(r"[\\`*\[\]|<>&~$!#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


class Rows(NamedTuple):
    """The result of a query, as plain Python values."""

    columns: list[str]
    values: list[tuple[Any, ...]]
    is_cut: bool = False  # a row limit left some out

    def records(self) -> list[Record]:
        """Return each row as a dictionary."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


def as_text(value: object) -> str:
    """Convert a cell's value to text. NULL becomes the empty string."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    return str(value)


def printable(text: str) -> str:
    """Spell out control characters, which could rewrite a terminal or hide text."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _spreadsheet_cell(value: object) -> str:
    text = as_text(value)
    is_formula = _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula and not isinstance(value, float) else text


def to_csv(rows: Rows) -> str:
    """Render rows as CSV. A leading apostrophe keeps a spreadsheet from running a formula."""
    buffer = io.StringIO()
    # With "\n" alone the writer leaves a carriage return unquoted, where a reader starts a new row.
    writer = csv.writer(buffer, lineterminator="\r\n")
    for row in [rows.columns, *rows.values]:
        writer.writerow(map(_spreadsheet_cell, row))
        buffer.seek(buffer.tell() - 2)
        buffer.write("\n")
    buffer.truncate()
    return buffer.getvalue()


def _strict_json(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)  # JSON has no spelling for these, and null would mean unknown
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, list | tuple):
        return [_strict_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _strict_json(item) for key, item in value.items()}
    return value


def to_json(rows: Rows) -> str:
    """Render rows as a JSON list of objects."""
    lines = (json.dumps(_strict_json(record), default=str) for record in rows.records())
    return "[" + ",\n ".join(lines) + "]\n"


def markdown_text(value: object) -> str:
    """Escape a value so that Markdown shows it literally."""
    return _MARKDOWN.sub(r"\\\g<0>", printable(as_text(value)))


def to_markdown(rows: Rows) -> str:
    """Render rows as a Markdown table."""
    lines = [" | ".join(map(markdown_text, row)) for row in [rows.columns, *rows.values]]
    lines.insert(1, " | ".join("---" for _ in rows.columns))
    return "".join(f"| {line} |\n" for line in lines)
