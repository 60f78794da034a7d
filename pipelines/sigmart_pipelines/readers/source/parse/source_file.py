"""Parses a file, and gives the source text of its nodes."""

import ast
import re
import warnings
from typing import NamedTuple

from sigmart_pipelines.readers.syntax.new_syntax import rewrite_new_syntax

PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'(?:[^'\\\n]++|\\.)*+'"
)
_LINE_BREAK = re.compile(rf"({_STRING})|[ \t]*+(?:(?:#[^\n]*+|\\)?\n\s*+)++", re.DOTALL)
# A `def` line, and the lines that are blank, comments, or indented further.
_FUNCTION = re.compile(
    r"^([ \t]*+)(?:async )?def \w+ ?\((?>(?s:.{0,5000}?)\) ?(?:->[^:\n]*+)?:)[ \t]*+(?:#.*+)?$"
    r"(?P<body>(?:\n(?:\1[ \t].*+|[ \t]*+(?:#.*+)?$))*+)",
    re.MULTILINE,
)
_MAX_BROKEN_BODIES = 30


class SourceFile(NamedTuple):
    """A module's syntax tree, with its lines."""

    tree: ast.Module
    lines: list[str]
    syntax_error: SyntaxError | None = None  # the first one in a function body that was left out

    def written(self, node: ast.expr | ast.stmt) -> str:
        """Return the source text of a node, exactly as it is in the file."""
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        if first == last:
            return _slice_columns(self.lines[first], node.col_offset, node.end_col_offset)
        start = _slice_columns(self.lines[first], node.col_offset, None)
        end = _slice_columns(self.lines[last], 0, node.end_col_offset)
        return "\n".join([start, *self.lines[first + 1 : last], end])

    def text_of(self, node: ast.expr) -> str:
        """Return the source text of an expression, without its comments and line breaks."""
        if type(node) is ast.Name:
            return node.id
        text = self.written(node)
        if "\n" not in text:
            return text
        text = _LINE_BREAK.sub(_join_lines, text)
        return f"{text[:-2]})" if isinstance(node, ast.Call) and text.endswith(",)") else text


def parse_file(source: str) -> SourceFile:
    """Parse a module. Raise one of `PARSE_ERRORS` if not even the signatures can be read."""
    try:
        return _parse(source)
    except SyntaxError as error:
        rewritten = rewrite_new_syntax(source)
        return _parse(rewritten) if rewritten else _parse_without_broken_bodies(source, error)


def _parse(source: str) -> SourceFile:
    with warnings.catch_warnings(action="ignore"):  # such as for '\d'
        return SourceFile(ast.parse(source), source.split("\n"))


def _parse_without_broken_bodies(source: str, first_error: SyntaxError) -> SourceFile:
    error = first_error
    for _ in range(_MAX_BROKEN_BODIES):
        position = len("\n".join(source.split("\n")[: error.lineno]))
        spans = (found.span("body") for found in _FUNCTION.finditer(source))
        start, end = next((span for span in spans if span[0] < position <= span[1]), (0, 0))
        if not end:
            break
        header, line_break, rest = source[:start].rpartition("\n")
        blanks = "\n" * source.count("\n", start, end)
        source = f"{header}{line_break}{rest.partition('#')[0]} ...{blanks}{source[end:]}"
        try:
            return _parse(source)._replace(syntax_error=first_error)
        except SyntaxError as next_error:
            error = next_error
    raise first_error


def _join_lines(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    is_tight = found.string[found.start() - 1] in "([{." or found.string[found.end()] in ")]}.,"
    return "" if is_tight else " "


def _slice_columns(line: str, start: int, end: int | None) -> str:
    # The parser counts columns in bytes.
    return line[start:end] if line.isascii() else line.encode()[start:end].decode()
