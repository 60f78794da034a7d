"""What the scanner finds."""

import ast
from enum import StrEnum
from typing import Literal, NamedTuple

from sigmart_pipelines.impact.model.binding import Passed

Kind = Literal["call", "partial", "forwarded", "reference", "import", "unresolved"]
RELEASE_CHECK = "release"  # among the guards, whose others are the names of caught exceptions


class Outcome(StrEnum):
    """What a call turned out to be."""

    library = "library"
    other = "other"
    unresolved = "unresolved"


class Candidate(NamedTuple):
    """One thing that a site may mean."""

    name: str  # by the route that the code took
    public_name: str | None = None  # under which `api` describes what is called
    overload: int | None = None  # None if the arguments fit no signature
    is_lookup: bool = True  # whether the name is looked up here, and not by an earlier site
    passed: tuple[Passed, ...] = ()


class Site(NamedTuple):
    kind: Kind
    node: ast.expr | ast.alias | ast.stmt
    candidates: tuple[Candidate, ...]
    guards: frozenset[str]
    more_positional: bool = False
    more_keywords: bool = False

    @property
    def lines(self) -> tuple[int, int]:
        """In a chain over several lines, a method's call starts where its name is."""
        node = self.node
        named = node.func if isinstance(node, ast.Call) else node
        first = named.end_lineno if isinstance(named, ast.Attribute) else None
        return first or node.lineno, node.end_lineno or node.lineno
