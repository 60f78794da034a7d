"""The scanner's results: the places in a project that use the library."""

import ast
from enum import StrEnum
from typing import Literal, NamedTuple

from sigmart_pipelines.impact.model.binding import BoundArgument

SiteKind = Literal["call", "partial", "forwarded", "reference", "import", "unresolved"]
# A guard is code that protects a site from an upgrade: a version check, which has this name, or an
# exception handler, which has the name of the exception.
VERSION_CHECK = "release"


class CallOutcome(StrEnum):
    """Whether a call resolved to the library, to other code, or not at all."""

    library = "library"
    other = "other"
    unresolved = "unresolved"


class Candidate(NamedTuple):
    """One library name that a site may refer to."""

    name: str  # the dotted name by which the code reached it
    public_name: str | None = None  # the callable's name in the `api` table
    overload: int | None = None  # None if the arguments fit no signature
    is_lookup: bool = True  # false if an earlier site already looked the name up
    passed: tuple[BoundArgument, ...] = ()


class Site(NamedTuple):
    """A call, import or reference that uses the library, or may do so."""

    kind: SiteKind
    node: ast.expr | ast.alias | ast.stmt
    candidates: tuple[Candidate, ...]
    guards: frozenset[str]
    more_positional: bool = False
    more_keywords: bool = False

    @property
    def lines(self) -> tuple[int, int]:
        """The first and last line. A call in a method chain starts at the method's name."""
        node = self.node
        named = node.func if isinstance(node, ast.Call) else node
        first = named.end_lineno if isinstance(named, ast.Attribute) else None
        return first or node.lineno, node.end_lineno or node.lineno
