"""Parses a module without its function bodies, which are most of its text.

A body is cut out by its indentation and kept as text, to be parsed only if something needs it.
A cut in the wrong place leaves a bracket unmatched, so it fails to parse, and then the whole file
is parsed instead.
"""

import ast
import re
import warnings
from typing import NamedTuple

from sigmart_pipelines.readers.source.model import Text

_STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'(?:[^'\\\n]++|\\.)*+'"
)
_INERT = rf"{_STRING}|#[^\n]*+"
_LINE = rf"""(?:[^"'#\\\n]++|{_INERT}|\\.)*+"""
_DEF = r"(?:async[ \t]+)?def[ \t]"


def _bracketed(depth: int) -> str:
    inner = f"|{_bracketed(depth - 1)}" if depth else ""
    return rf"""[(\[{{](?:[^"'#()\[\]{{}}]++|{_INERT}{inner})*+[)\]}}]"""


_BRACKETS = _bracketed(6)
_UP_TO_NEXT_BODY = re.compile(
    rf"""(?:[^"'#\n]++|{_INERT}|\n(?![ \t]*+{_DEF}))*+"""
    rf"""\n(?P<indent>[ \t]*+)(?P<header>{_DEF}(?:[^"'#:(\[{{\n]++|{_STRING}|{_BRACKETS})*+:)"""
    rf"(?P<body>{_LINE}(?:\n(?:(?P=indent)[ \t]{_LINE}|[ \t]*+(?:#[^\n]*+)?(?=\n)))*+)",
    re.DOTALL,
)
_TYPE_PARAMETERS = rf"^([ \t]*(?:{_DEF}|class[ \t]|type[ \t])[ \t]*\w+)(?=\[)({_BRACKETS})"
_SOFT_KEYWORD = r"^([ \t]*)(?:type[ \t]+(?=\w+[ \t]*[=(])|lazy[ \t]+(?=import |from ))"
_LITERAL = re.compile(
    rf"{_INERT}|^(?P<target>(?!__all__)\w++(?::[^=\n]++|[ ]*+)=[ ]*+)(?P<literal>{_BRACKETS})$",
    re.MULTILINE | re.DOTALL,
)
LONGEST_VALUE = 100_000  # characters; longer ones are data, not API
DATA = "__sigmart_data__"  # stands in the tree for such a value
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class Skeleton(NamedTuple):
    tree: ast.Module
    lines: list[str]
    bodies: dict[int, Text]  # by the line of their `def`
    flaw: Exception | None = None  # why the file as a whole does not parse

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        if first == last:
            return _columns(self.lines[first], node.col_offset, node.end_col_offset)
        start = _columns(self.lines[first], node.col_offset, None)
        end = _columns(self.lines[last], 0, node.end_col_offset)
        return "\n".join([start, *self.lines[first + 1 : last], end])

    def body_of(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Text:
        if node.lineno in self.bodies:
            return self.bodies[node.lineno]
        first = node.body[0]
        if self.lines[first.lineno - 1][: first.col_offset].strip():  # on the header's line
            return Text("; ".join(map(self.text_of, node.body)), first.lineno)
        start = (
            min(statement.lineno for statement in [first, *getattr(first, "decorator_list", ())])
            - 1
        )
        return Text("\n".join(["", *self.lines[start : node.end_lineno]]), start)


def parse(source: str, check_bodies: bool) -> Skeleton:
    """Raises one of `PARSE_ERRORS` if not even the headers can be read."""
    text, bodies = _without_bodies(source)
    if len(text) > LONGEST_VALUE:
        text = _LITERAL.sub(_without_data, text)
    try:
        skeleton = _parsed(text, bodies)
    except PARSE_ERRORS:
        try:
            return _parsed(source, {})
        except PARSE_ERRORS as flaw:
            try:
                return _parsed(_in_older_syntax(text), bodies)._replace(flaw=flaw)
            except PARSE_ERRORS:
                raise flaw from None
    if check_bodies and bodies:
        try:
            _parsed(source, {})
        except PARSE_ERRORS as flaw:
            return skeleton._replace(flaw=flaw)
    return skeleton


def _parsed(text: str, bodies: dict[int, Text]) -> Skeleton:
    with warnings.catch_warnings(action="ignore"):  # such as for '\d'
        return Skeleton(ast.parse(text), text.split("\n"), bodies)


def _without_bodies(source: str) -> tuple[str, dict[int, Text]]:
    source = f"\n{source}\n"
    kept, bodies = [], {}
    position = line = 0
    while found := _UP_TO_NEXT_BODY.match(source, position):
        before, body = source[position : found.start("body")], found["body"]
        line += before.count("\n")
        bodies[line - found["header"].count("\n")] = Text(body, line)
        height = body.count("\n")
        kept += [before, "...", "\n" * height]
        line += height
        position = found.end()
    return "".join([*kept, source[position:]])[1:], bodies


def _without_data(found: re.Match[str]) -> str:
    """A table that is too long to be kept is not worth parsing either."""
    literal = found["literal"]
    if not literal or len(literal) < LONGEST_VALUE:
        return found[0]
    return found["target"] + f"({DATA}" + "\n" * literal.count("\n") + ")"


def _in_older_syntax(text: str) -> str:
    """Without type parameters and the keywords `type` and `lazy`. Every line stays in its place."""

    def without_parameters(found: re.Match[str]) -> str:
        return found[1] + "\\\n" * found[2].count("\n")

    text = re.sub(_TYPE_PARAMETERS, without_parameters, text, flags=re.MULTILINE | re.DOTALL)
    return re.sub(_SOFT_KEYWORD, r"\1", text, flags=re.MULTILINE)


def _columns(line: str, start: int, end: int | None) -> str:
    # The parser counts columns in bytes.
    return line[start:end] if line.isascii() else line.encode()[start:end].decode()
