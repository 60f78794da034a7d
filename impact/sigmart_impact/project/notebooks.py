"""Extracts Python code from notebook cells, and tracks where each line is in the file."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

_SOURCE_KEY = re.compile(r'"(?:source|input)"\s*:\s*')
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_RUNS_PYTHON = {"time", "timeit", "capture", "prun", "debug", "memit", "pyspark"}
_TIMEIT_SETUP = re.compile(r"\s*%%timeit\s+(?:-[nrpv]\s*\w+\s*|-[a-z]+\s*)*+(?P<code>[^-\s].*)")
_MAGIC_WITH_CODE = re.compile(
    r"(?P<before>\s*(?:[\w, ]+=\s*)?)%(?:time|timeit|prun|memit)\s+"
    r"(?:-[nrpls]\s*\w+\s+|-\w\s+)*(?P<code>.+)"
)
_MAGIC = re.compile(
    r"(?P<indent>\s*)(?:(?P<target>[\w.,() ]+=)\s*[%!].*|[%!?].*|[\w.*]+\?\??\s*"
    r"|(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv|run|load_ext|matplotlib)\s+[^\s=(].*)"
)


class Cell(NamedTuple):
    """A code cell's lines, and the line of the notebook file on which each is stored."""

    number: int  # starts at 1 and includes markdown cells
    lines: list[str]
    file_lines: list[int]
    offsets: list[int]  # where each JSON string of its source starts in the file's text


def code_cells(text: str) -> Iterator[Cell]:
    """Yield a notebook's cells of Python code. Raises ValueError if it is not a notebook."""
    cursor = _Cursor(text)
    for number, cell in enumerate(_cells(json.loads(text)), 1):
        source = cell.get("source", cell.get("input")) if isinstance(cell, dict) else None
        parts = [source] if isinstance(source, str) else source
        if not isinstance(parts, list) or not all(isinstance(part, str) for part in parts):
            continue
        cursor.offsets = []
        start_lines = cursor.lines_of(source)
        if cell.get("cell_type") == "code":
            yield Cell(number, *_split(parts, start_lines), cursor.offsets)


def _cells(notebook: Any) -> list[Any]:
    match notebook:
        case {"metadata": {"kernelspec": {"language": str(language)}}} if (
            language and "python" not in language.lower()
        ):
            return []
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            return cells
    raise ValueError("it has no cells")


class _Cursor:
    """Finds each cell's source in the text, since the JSON parser does not report positions."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.decode = json.JSONDecoder().raw_decode
        self.offset = 0
        self.line = 1
        self.offsets: list[int] = []  # of the strings that have been passed

    def lines_of(self, source: Any) -> list[int]:
        """Find the line on which each of the source's strings starts."""
        for key in _SOURCE_KEY.finditer(self.text, self.offset):
            if (
                self.text[key.start() - 1] != "\\"
                and self.decode(self.text, key.end())[0] == source
            ):
                break
        else:
            return [self.line] * max(len(source), 1)
        if isinstance(source, str):
            self.offsets.append(key.end())
            return [self._move_to(key.end())]
        lines, offset = [], key.end() + 1
        self._move_to(offset)
        for _ in source:
            gap = _BETWEEN_ITEMS.match(self.text, offset)
            lines.append(self._move_to(gap.end() if gap else offset))
            self.offsets.append(self.offset)
            offset = self.decode(self.text, self.offset)[1]
        return lines

    def _move_to(self, offset: int) -> int:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset
        return self.line


def _split(parts: list[str], start_lines: list[int]) -> tuple[list[str], list[int]]:
    lines, file_lines = [""], [0]
    for part, start_line in zip(parts, start_lines, strict=False):
        first, *rest = re.split(r"\r\n?|\n", part)
        if not lines[-1]:
            file_lines[-1] = start_line
        lines[-1] += first
        lines += rest
        file_lines += [start_line] * len(rest)
    return lines, file_lines


def strip_magics(lines: list[str]) -> list[str]:
    """Reduce a cell to its Python code, on the same lines and without the cell's indentation."""
    lines = textwrap.dedent("\n".join(lines)).split("\n")
    for index, line in enumerate(lines):
        if magic := _CELL_MAGIC.match(line):
            if magic[1] not in _RUNS_PYTHON:
                return [""] * len(lines)
            # What follows the options of %%timeit is setup code.
            setup = _TIMEIT_SETUP.fullmatch(line)
            lines[index] = setup["code"] if setup else ""
        elif line.strip() and not line.startswith("#"):
            break
    # A line counts as a magic only if parsing fails: `% 2` can also continue an expression.
    while True:
        try:
            ast.parse("\n".join(lines))
        except SyntaxError as error:
            if _replace_magic(lines, error.lineno or 0):
                continue
        return lines


def _replace_magic(lines: list[str], failed_line: int) -> bool:
    """Replace one IPython magic with Python. Return False if there is none left.

    The line that failed to parse is tried first. The first magic is tried next, because its quotes
    can make the parser report the wrong line.
    """
    for index in [*range(len(lines))[max(failed_line - 1, 0) : failed_line], *range(len(lines))]:
        if timed := _MAGIC_WITH_CODE.fullmatch(lines[index]):
            lines[index] = timed["before"] + timed["code"]
            return True
        if magic := _MAGIC.fullmatch(lines[index]):
            last = index
            while lines[last].endswith("\\") and last + 1 < len(lines):
                last += 1
            lines[index : last + 1] = [""] * (last + 1 - index)
            lines[index] = f"{magic['indent']}{magic['target'] or ''}get_ipython"
            return True
    return False
