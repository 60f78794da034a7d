"""Parses a module quickly by skipping its function bodies, which are most of its text.

Each body is cut out by its indentation and kept as text, to be parsed only on demand. A cut in the
wrong place leaves a bracket unmatched. The result then fails to parse, and the whole file is parsed
instead.
"""

import ast
import re
import symtable
import warnings
from typing import NamedTuple

from sigmart_pipelines.readers.source.model import STRING, SourceText
from sigmart_pipelines.readers.syntax.new_syntax import rewrite_new_syntax

_STRING_OR_COMMENT = rf"{STRING}|#[^\n]*+"
_LINE = rf"""(?:[^"'#\\\n]++|{_STRING_OR_COMMENT}|\\.)*+"""
_DEF = r"(?:async[ \t]+)?def[ \t]"


def _bracketed(depth: int) -> str:
    inner = f"|{_bracketed(depth - 1)}" if depth else ""
    return rf"""[(\[{{](?:[^"'#()\[\]{{}}]++|{_STRING_OR_COMMENT}{inner})*+[)\]}}]"""


_BRACKETS = _bracketed(6)
_UP_TO_NEXT_BODY = re.compile(
    rf"""(?:[^"'#\n]++|{_STRING_OR_COMMENT}|\n(?![ \t]*+{_DEF}))*+"""
    rf"""\n(?P<indent>[ \t]*+)(?P<header>{_DEF}(?:[^"'#:(\[{{\n]++|{STRING}|{_BRACKETS})*+:)"""
    rf"(?P<body>{_LINE}(?:\n(?:(?P=indent)[ \t]{_LINE}|[ \t]*+(?:#[^\n]*+)?(?=\n)))*+)",
    re.DOTALL,
)
_LITERAL = re.compile(
    rf"{_STRING_OR_COMMENT}|"
    rf"^(?P<target>(?!__all__)\w++(?::[^=\n]++|[ ]*+)=[ ]*+)(?P<literal>{_BRACKETS})$",
    re.MULTILINE | re.DOTALL,
)
_LINE_BREAK = re.compile(rf"({STRING})|[ \t]*+(?:(?:#[^\n]*+|\\)?\n\s*+)++", re.DOTALL)
MAX_VALUE_LENGTH = 100_000  # characters; longer ones are data, not API
DATA_PLACEHOLDER = "__sigmart_data__"  # the placeholder for such a value in the tree
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class Skeleton(NamedTuple):
    """A module's syntax tree, with the function bodies kept apart as text."""

    tree: ast.Module
    lines: list[str]
    bodies: dict[int, SourceText]  # by the line of their `def`
    syntax_error: Exception | None = None  # why the file as a whole does not parse

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        """Return the source text of a node, without its comments and line breaks."""
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        if first == last:
            return _slice_columns(self.lines[first], node.col_offset, node.end_col_offset)
        start = _slice_columns(self.lines[first], node.col_offset, None)
        end = _slice_columns(self.lines[last], 0, node.end_col_offset)
        text = "\n".join([start, *self.lines[first + 1 : last], end])
        text = _LINE_BREAK.sub(_join_lines, text)
        return f"{text[:-2]})" if isinstance(node, ast.Call) and text.endswith(",)") else text

    def body_of(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> SourceText:
        """Return the text of a function's body."""
        if node.lineno in self.bodies:
            return self.bodies[node.lineno]
        first = node.body[0]
        if self.lines[first.lineno - 1][: first.col_offset].strip():  # on the header's line
            return SourceText("; ".join(map(self.text_of, node.body)), first.lineno)
        start = (
            min(statement.lineno for statement in [first, *getattr(first, "decorator_list", ())])
            - 1
        )
        return SourceText("\n".join(["", *self.lines[start : node.end_lineno]]), start)


def _join_lines(found: re.Match[str]) -> str:
    if found[1]:
        return found[1]
    is_tight = found.string[found.start() - 1] in "([{." or found.string[found.end()] in ")]}.,"
    return "" if is_tight else " "


def parse(source: str, check_bodies: bool) -> Skeleton:
    """Parse a module. Raise one of `PARSE_ERRORS` if not even the signatures can be read."""
    try:
        skeleton = _parse_as_written(source, check_bodies)
    except SyntaxError:
        if rewritten := rewrite_new_syntax(source):
            return _parse_as_written(rewritten, check_bodies)
        raise
    if skeleton.syntax_error and (rewritten := rewrite_new_syntax(source)):
        return _parse_as_written(rewritten, check_bodies)
    return skeleton


def _parse_as_written(source: str, check_bodies: bool) -> Skeleton:
    text, bodies = _cut_bodies(source)
    if len(text) > MAX_VALUE_LENGTH:
        text = _LITERAL.sub(_replace_large_literal, text)
    try:
        skeleton = _parse_text(text, bodies)
    except PARSE_ERRORS:
        return _parse_text(source, {})
    if check_bodies and bodies and not _is_valid(source):
        try:
            _parse_text(source, {})
        except PARSE_ERRORS as syntax_error:
            return skeleton._replace(syntax_error=syntax_error)
    return skeleton


def _is_valid(source: str) -> bool:
    """Check the syntax without building a tree of Python objects. It is stricter than `ast`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            symtable.symtable(source, "<module>", "exec")
    except PARSE_ERRORS:
        return False
    return True


def _parse_text(text: str, bodies: dict[int, SourceText]) -> Skeleton:
    with warnings.catch_warnings(action="ignore"):  # such as for '\d'
        return Skeleton(ast.parse(text), text.split("\n"), bodies)


def _cut_bodies(source: str) -> tuple[str, dict[int, SourceText]]:
    source = f"\n{source}\n"
    kept, bodies = [], {}
    position = line = 0
    while found := _UP_TO_NEXT_BODY.match(source, position):
        before, body = source[position : found.start("body")], found["body"]
        line += before.count("\n")
        bodies[line - found["header"].count("\n")] = SourceText(body, line)
        height = body.count("\n")
        kept += [before, "...", "\n" * height]
        line += height
        position = found.end()
    return "".join([*kept, source[position:]])[1:], bodies


def _replace_large_literal(found: re.Match[str]) -> str:
    """Replace a literal that is too long to be stored, so that it need not be parsed."""
    literal = found["literal"]
    if not literal or len(literal) < MAX_VALUE_LENGTH:
        return found[0]
    return found["target"] + f"({DATA_PLACEHOLDER}" + "\n" * literal.count("\n") + ")"


def _slice_columns(line: str, start: int, end: int | None) -> str:
    # The parser counts columns in bytes.
    return line[start:end] if line.isascii() else line.encode()[start:end].decode()
