"""Edits, as ranges in the code of one document."""

import ast
import re
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from sigmart_impact.project.documents import Document

Node = ast.expr | ast.stmt | ast.alias | ast.keyword
_PUNCTUATION = re.compile(r"#[^\n]*|([(),])")


class NotFixable(Exception):
    """No edit can be made. The message says why."""


class Edit(NamedTuple):
    """A replacement of `Code.text[start:end]`."""

    start: int
    end: int
    text: str
    doubt: str = ""  # why it may be needless or wrong


def apply_edits(text: str, edits: list[Edit]) -> str:
    """Apply edits that do not overlap."""
    parts, position = [], 0
    for edit in sorted(edits):
        parts += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join(parts) + text[position:]


def refuse_overlap(edits: list[Edit]) -> None:
    """Raise NotFixable if two edits change the same text."""
    if any(later.start < earlier.end for earlier, later in pairwise(sorted(edits))):
        raise NotFixable("the edit would overlap another one")


class Code:
    """A document's code as one string, with the positions of its syntax nodes."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = "\n".join(document.lines)
        self.line_starts = [0, *accumulate(len(line) + 1 for line in document.lines)]

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The node that contains each node."""
        nodes = ast.walk(ast.Module(self.document.body, []))
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def prefers_double_quotes(self) -> bool:
        """Whether most of the code's one-line strings are in double quotes."""
        return self.text.replace('"""', "").count('"') >= self.text.count("'")

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        """List the nodes that contain a node, nearest first."""
        found = []
        while node in self.parents:
            found.append(node := self.parents[node])
        return found

    def start(self, node: Node) -> int:
        """Return the offset of a node's first character."""
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Node) -> int:
        """Return the offset after a node's last character."""
        return self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def _offset(self, line: int, column: int) -> int:
        # The parser counts UTF-8 bytes. A magic only shortens the start of a line, so count back.
        parsed = self.document.parsed_lines[line - 1].encode(errors="surrogatepass")
        rest = parsed[column:].decode(errors="surrogatepass")
        if not self.document.lines[line - 1].endswith(rest):
            raise NotFixable("the line has syntax that is newer than sigmart's Python")
        return self.line_starts[line] - 1 - len(rest)

    def punctuation(self, start: int, end: int) -> list[int]:
        """Find the brackets and commas between two nodes, where only comments can hide others."""
        return [found.start() for found in _PUNCTUATION.finditer(self.text, start, end) if found[1]]

    def indent_before(self, offset: int) -> str | None:
        """Return the line's text before an offset, if it is only whitespace."""
        before = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return None if before.strip() else before
