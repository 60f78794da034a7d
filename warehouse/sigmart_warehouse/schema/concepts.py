"""Parses a CSV file that maps the names of parameters and callables to concepts."""

import csv
from pathlib import Path
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.suggestions import closest_match

STARTER_MAP = Path(__file__).with_name("concepts.csv")
_REMEDY = "Start the file with the line concept,name,library. The library is optional."


class Concept(NamedTuple):
    """A row of the `concepts` table."""

    concept: str
    name: str
    library: str | None
    kind: str


def parse_concepts(path: object, text: str) -> tuple[list[Concept], list[str]]:
    """Parse the file, and say why each bad row was refused.

    Spreadsheets separate columns with a comma, a semicolon or a tab.
    """
    lines = text.splitlines()
    if not any(line.strip(" ,;\t") for line in lines):
        return [], []
    try:
        start, delimiter, columns = _find_header(path, lines)
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
        rows = [(start + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise SigmartError(path, f"not valid CSV ({error})", _REMEDY) from None
    concepts, refused = [], []
    for number, row in rows:
        try:
            concepts += [_parse_row(columns, row)] if any(row) else []
        except ValueError as error:
            refused.append(f"line {number} ({','.join(row)}) {error}")
    return concepts, refused


def _find_header(path: object, lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the header's line number, delimiter and columns. A title may stand above it."""
    for number, line in enumerate(lines, 1):
        delimiter = max(",;\t", key=line.count)
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        columns = [cell.strip().lower() for cell in cells]
        if {"concept", "name"} <= set(columns):
            # Other columns may hold notes, but ignoring this one would widen each row's scope.
            if "library" not in columns and (near := closest_match("library", columns, 0.6)):
                raise SigmartError(path, f"has a column named {near}", "Rename it to library.")
            return number, delimiter, columns
    raise SigmartError(path, "has no columns named concept and name", _REMEDY)


def _parse_row(columns: list[str], row: list[str]) -> Concept:
    cells = dict(zip(columns, row, strict=False))
    concept, name = cells.get("concept"), cells.get("name", "")
    if any(row[len(columns) :]):
        raise ValueError("has more cells than the header")
    if not concept:
        raise ValueError("has no concept")
    if not all(part.isidentifier() for part in name.split(".")):
        raise ValueError("has no valid Python name")
    kind = "callable" if "." in name else "parameter"
    return Concept(concept, name, cells.get("library") or None, kind)
