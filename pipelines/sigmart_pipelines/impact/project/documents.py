"""A Python file or a notebook, parsed, with what is needed to point at its lines."""

import ast
import codecs
import io
import re
import sys
import tokenize
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.impact.project import notebooks

_IGNORE = re.compile(r"#\s*sigmart:\s*ignore\b(?:\[([^\]]*)\])?")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"


class Skipped(NamedTuple):
    """A file or a cell that was not scanned."""

    file: str
    cell: int | None
    reason: str

    @property
    def place(self) -> str:
        return f"{self.file}, cell {self.cell}" if self.cell else self.file

    @property
    def message(self) -> str:
        return f"not scanned: {self.reason}"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class Place(NamedTuple):
    line: int
    cell: int | None = None
    cell_line: int | None = None


@dataclass
class Document:
    """A notebook's code cells are numbered as one text; `place` leads back to the file."""

    file: str
    lines: list[str] = field(default_factory=list)
    body: list[ast.stmt] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def place(self, line: int) -> Place:
        return self.places[line - 1] if self.places else Place(line)

    def skip(self, reason: str, cell: int | None = None) -> None:
        self.skipped.append(Skipped(self.file, cell, reason))

    def ignores(self, first: int, last: int) -> list[str]:
        """What comments on these lines, or alone just above them, ignore; `*` is everything."""
        is_below_comment = first > 1 and self.lines[first - 2].lstrip().startswith("#")
        lines = range(first - is_below_comment, last + 1)
        return [name for line in lines for name in self._ignore_comments.get(line, ())]

    @cached_property
    def _ignore_comments(self) -> dict[int, list[str]]:
        if "sigmart:" not in "".join(self.lines):
            return {}
        strings = [
            node
            for statement in self.body
            for node in ast.walk(statement)
            if isinstance(node, ast.Constant) and "sigmart:" in str(node.value)
        ]
        found = {}
        for number, line in enumerate(self.lines, 1):
            for match in _IGNORE.finditer(line):
                at = (number, len(line[: match.start()].encode(errors="replace")))
                if not any(_covers(node, at) for node in strings):
                    found[number] = (match[1] or "*").replace(",", " ").split()
        return found


def _covers(node: ast.expr, at: tuple[int, int]) -> bool:
    return (node.lineno, node.col_offset) <= at < (node.end_lineno or 0, node.end_col_offset or 0)


def read_document(path: Path, file: str) -> Document:
    """Never raises: what cannot be read is listed in `skipped`."""
    document = Document(file)
    try:
        text = _decode(path.read_bytes())
    except OSError as error:
        document.skip(f"it cannot be read ({error.strerror})")
        return document
    if path.suffix.lower() == ".ipynb":
        _read_notebook(document, text)
        return document
    document.lines = text.split("\n")
    try:
        document.body = ast.parse(text).body
    except _UNPARSABLE as error:
        document.skip(_parse_failure(error, 0))
    return document


def find_words(paths: Iterable[Path], words: set[str]) -> set[str]:
    """The words that occur anywhere in the files."""
    found: set[str] = set()
    for path in paths:
        with suppress(OSError):  # the scan reports it
            found |= words.intersection(re.findall(r"\w+", _decode(path.read_bytes())))
    return found


def _decode(data: bytes) -> str:
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = data.decode("utf-16")
        else:
            text = data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeError, LookupError):
        text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_notebook(document: Document, text: str) -> None:
    try:
        cells = list(notebooks.code_cells(text))
    except (ValueError, RecursionError) as error:
        document.skip(f"it is not a Python notebook ({error})")
        return
    for number, lines, file_lines in cells:
        before = len(document.lines)
        try:
            document.body += notebooks.parse_cell(lines, before)
        except _UNPARSABLE as error:
            document.skip(_parse_failure(error, before), number)
        document.lines += lines
        document.places += [Place(line, number, at) for at, line in enumerate(file_lines, 1)]


def _parse_failure(error: Exception, lines_before: int) -> str:
    if isinstance(error, SyntaxError) and error.lineno:
        return f"line {error.lineno - lines_before} is not valid {_PYTHON} ({error.msg})"
    if isinstance(error, RecursionError | MemoryError):
        return "it is nested too deeply"
    return f"it is not Python ({error})"
