"""The places in a project that use the library, and the ways in which an upgrade affects them."""

import ast
from enum import StrEnum
from typing import Literal, NamedTuple, get_args

from sigmart_impact.model.binding import BoundArgument
from sigmart_impact.model.values import ProjectValue

Node = ast.expr | ast.alias | ast.stmt
Function = ast.FunctionDef | ast.AsyncFunctionDef
StoredKind = Literal[
    "call", "partial", "forwarded", "reference", "import", "unresolved", "assignment", "string"
]
# These are recorded only for an upgrade, and are examined in `checks` rather than in SQL.
CheckedKind = Literal["subclass", "member", "result"]
SiteKind = StoredKind | CheckedKind
STORED_KINDS = frozenset(get_args(StoredKind))
# A guard is code that protects a site from an upgrade: a version check, which has this name, or an
# exception handler, which has the name of the exception.
VERSION_CHECK = "release"
# Listed with the guards: only an annotation from before an assignment gives the receiver's class.
REASSIGNED = "reassigned"
# Also listed with the guards: the project sets the attribute itself, so it may outlive a removal.
SELF_SET = "self_set"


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
    node: Node
    candidates: tuple[Candidate, ...]
    guards: frozenset[str]
    more_positional: bool = False
    more_keywords: bool = False
    is_certain: bool = True  # false if the callee may not be the library's at all
    cls: ProjectValue | None = None  # the subclass, for a `subclass` or `member` site
    details: tuple[str, ...] = ()  # the new classes of a `result`, or the module of an `import`

    @property
    def lines(self) -> tuple[int, int]:
        """The first and last line."""
        return node_lines(self.node)


class Cause(NamedTuple):
    """One way in which an upgrade affects a site."""

    severity: Literal["breaking", "silent", "info"]  # if the doubt turns out to be unfounded
    change: str
    name: str
    message: str
    param: str | None = None
    old: str | None = None
    new: str | None = None
    doubt: str | None = None
    replacement: str | None = None


def node_lines(node: Node) -> tuple[int, int]:
    """Find a use's lines. A call in a chain starts at its method, and a definition has one line."""
    if isinstance(node, ast.ClassDef | Function):
        return node.lineno, node.lineno
    named = node.func if isinstance(node, ast.Call) else node
    first = named.end_lineno if isinstance(named, ast.Attribute) else None
    return first or node.lineno, node.end_lineno or node.lineno
