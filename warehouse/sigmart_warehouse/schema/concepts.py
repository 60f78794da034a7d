"""Parses a CSV file that maps the names of parameters and callables to concepts."""

import csv
from pathlib import Path
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError

STARTER_MAP = Path(__file__).with_name("concepts.csv")
_REMEDY = "Start the file with the line concept,name,library. The library is optional."


class Concept(NamedTuple):
    """A row of the `concepts` table."""

    concept: str
    name: str
    library: str | None
    kind: str


def parse_concepts(path: object, text: str) -> list[Concept]:
    """Parse the file. Spreadsheets separate columns with a comma, a semicolon or a tab."""
    lines = [line for line in text.splitlines() if line.strip(" ,;\t")]
    if not lines:
        return []
    try:
        header, *rows = csv.reader(
            lines, delimiter=max(",;\t", key=lines[0].count), skipinitialspace=True
        )
    except csv.Error as error:
        raise SigmartError(path, f"not valid CSV ({error})", _REMEDY) from None
    columns = [column.strip().lower() for column in header]
    if not {"concept", "name"} <= set(columns):
        raise SigmartError(path, "has no columns named concept and name", _REMEDY)
    concepts = []
    for row in rows:
        cells = dict(zip(columns, map(str.strip, row), strict=False))
        concept, name = cells.get("concept"), cells.get("name", "")
        if not (concept and all(part.isidentifier() for part in name.split("."))):
            cause = f"the row {','.join(row)} lacks a concept, or its name is not a Python name"
            raise SigmartError(path, cause, "Give each row one concept and one name.")
        kind = "callable" if "." in name else "parameter"
        concepts.append(Concept(concept, name, cells.get("library") or None, kind))
    return concepts
