"""Parses a Python file or notebook, and maps its lines back to positions in the file."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from sigmart_impact.project import notebooks
from sigmart_impact.project.imports import Import, find_imports, find_named_modules
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation
from sigmart_pipelines.readers.syntax.new_syntax import rewrite_new_syntax
from sigmart_warehouse.core.text import decode_text

_IGNORE = re.compile(r"#\s*sigmart:\s*ignore\b(?:\[([^\]]*)\])?")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Skipped(NamedTuple):
    """A file or a cell that was not scanned."""

    file: str
    cell: int | None
    reason: str

    @property
    def place(self) -> str:
        """The file, followed by the cell number for a notebook."""
        return f"{self.file}, cell {self.cell}" if self.cell else self.file

    @property
    def message(self) -> str:
        """The warning to show, without the file."""
        return f"not scanned: {self.reason}"


class Position(NamedTuple):
    """A line in a file. For a notebook, also the cell and the line within that cell."""

    line: int
    cell: int | None = None
    cell_line: int | None = None


@dataclass
class Document:
    """A parsed Python file or notebook.

    The lines of a notebook's code cells are numbered as if the cells were one file.
    """

    file: str
    lines: list[str] = field(default_factory=list)
    body: list[ast.stmt] = field(default_factory=list)
    parsed_lines: list[str] = field(default_factory=list)  # without magics or newer syntax
    places: list[Position] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    def place(self, line: int) -> Position:
        """Map a line number of the parsed code to its position in the file."""
        return self.places[line - 1] if self.places else Position(line)

    def skip(self, reason: str, cell: int | None = None) -> None:
        """Record that the file, or one cell, could not be scanned."""
        self.skipped.append(Skipped(self.file, cell, reason))

    def ignores(self, first: int, last: int) -> list[str]:
        """List the names in `# sigmart: ignore` comments on or directly above these lines.

        A comment that names nothing gives `*`, which ignores everything.
        """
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
    """Read and parse a file. Failures are listed in `skipped` and never raised."""
    document = Document(file)
    try:
        data = path.read_bytes()
    except OSError as error:
        document.skip(f"the file cannot be read ({error.strerror})")
        return document
    return parse_document(data, path, file)


@dataclass
class Project:
    """The files to scan, which are parsed once, and only if a step needs them."""

    files: Mapping[Path, str]  # the result of `find_files`
    _parsed: dict[Path, Document] = field(default_factory=dict)

    def select(self, paths: Iterable[Path]) -> "Project":
        """Narrow the project to some of its files."""
        return Project({path: self.files[path] for path in paths}, self._parsed)

    @cached_property
    def documents(self) -> dict[Path, Document]:
        """The parsed files."""
        with gc_paused():
            for path in self.files.keys() - self._parsed.keys():
                self._parsed[path] = read_document(path, self.files[path])
            promote_to_old_generation()
        return {path: self._parsed[path] for path in self.files}

    @cached_property
    def imports(self) -> list[Import]:
        """What the files import from outside the standard library."""
        documents = self.documents.items()
        return [
            found for path, document in documents for found in find_imports(document.body, path)
        ]

    @cached_property
    def named_modules(self) -> set[str]:
        """What the files may import through a string."""
        bodies = (document.body for document in self.documents.values())
        return {name for body in bodies for name in find_named_modules(body)}

    def nearest_code_folder(self, folder: Path) -> Path:
        """Go up from a folder until it contains one of the files."""
        return next(filter(self._folders.__contains__, [folder, *folder.parents]), folder)

    @cached_property
    def _folders(self) -> set[Path]:
        return {folder for path in self.files for folder in path.parents}


def is_notebook(path: Path) -> bool:
    """Check whether a file is read as a notebook."""
    return path.suffix.lower() == ".ipynb"


def parse_document(data: bytes, path: Path, file: str) -> Document:
    """Parse the content of the file at `path`."""
    document = Document(file)
    try:
        text = decode_text(data) if is_notebook(path) else decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        document.skip("the file is not UTF-8, and names no other encoding. Save it as UTF-8")
        return document
    with warnings.catch_warnings(action="ignore"):  # such as those for invalid escape sequences
        (_read_notebook if is_notebook(path) else _read_script)(document, text)
    return document


def _read_script(document: Document, text: str) -> None:
    document.lines = document.parsed_lines = text.split("\n")
    try:
        document.body, document.parsed_lines = _parse(document.lines, 0)
    except _UNPARSABLE as error:
        document.skip(_describe_parse_error(error, 0))


def _read_notebook(document: Document, text: str) -> None:
    try:
        cells = list(notebooks.code_cells(text))
    except (ValueError, RecursionError) as error:
        document.skip(f"the file is not a notebook ({error})")
        return
    for number, lines, file_lines, _ in cells:
        before, parsed = len(document.lines), lines
        try:
            body, parsed = _parse(notebooks.strip_magics(lines), before)
            document.body += body
        except _UNPARSABLE as error:
            document.skip(_describe_parse_error(error, before), number)
        document.lines += lines
        document.parsed_lines += parsed
        document.places += [Position(line, number, at) for at, line in enumerate(file_lines, 1)]


def _parse(lines: list[str], lines_before: int) -> tuple[list[ast.stmt], list[str]]:
    """Parse code, even if it is newer than this Python. Also return the lines that were parsed."""
    text, padding = "\n".join(lines), "\n" * lines_before
    try:
        return ast.parse(padding + text).body, lines
    except SyntaxError:
        if not (older := rewrite_new_syntax(text)):
            raise
        return ast.parse(padding + older).body, older.split("\n")


def _describe_parse_error(error: Exception, lines_before: int) -> str:
    if isinstance(error, SyntaxError) and error.lineno:
        return f"line {error.lineno - lines_before} is not valid Python ({error.msg})"
    if isinstance(error, RecursionError | MemoryError):
        return "the code is nested too deeply"
    return f"the code is not valid Python ({error})"
