"""The project's modules, classes and functions, and the facts that pass between them.

A module or function is a unit, walked on its own. It reads and writes facts: what a global or an
attribute holds, what a function is given and returns. When a fact changes, its readers are
walked again, so the order of files and definitions does not matter.
"""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from sigmart_pipelines.impact.model.sites import Outcome, Site
from sigmart_pipelines.impact.model.values import (
    NOTHING,
    Foreign,
    Symbol,
    Value,
    is_informative,
    join,
    join_all,
)
from sigmart_pipelines.impact.project.documents import Document

EXTRA_KEYWORDS = "**"  # in `Function.given`
_EMPTY_BASES = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")


class Scheduler(Protocol):
    """Holds the units that wait to be walked. The dictionary serves as an ordered set."""

    pending: "dict[Unit, None]"


class Fact:
    """A value that several places may write, each replacing only what it wrote before."""

    __slots__ = ("readers", "value", "writes")

    def __init__(self) -> None:
        self.value: Value = NOTHING
        self.writes: dict[object, Value] = {}
        self.readers: dict[Unit, None] = {}

    def read(self, reader: "Unit") -> Value:
        self.readers[reader] = None
        return self.value

    def write(self, program: "Scheduler", place: object, value: Value) -> None:
        earlier, before = self.writes.get(place), self.value
        if earlier == value:
            return
        self.writes[place] = value
        self.value = join(before, value) if earlier is None else join_all(self.writes.values())
        matters = self.readers and (is_informative(before) or is_informative(self.value))
        if matters and self.value != before:
            program.pending.update(self.readers)


class Unit:
    def __init__(self, document: Document, parent: "Unit | None") -> None:
        self.document = document
        self.parent = parent
        self.variables: dict[str, Fact] = defaultdict(Fact)  # as other units see them
        self.sites: dict[tuple[ast.AST, str], Site] = {}
        self.calls: dict[ast.Call, Outcome] = {}
        self.late_locals: set[str] = set()  # read before the statement that makes them local
        self.walks = 0

    @property
    def module(self) -> "Module":
        return self.parent.module if self.parent else self  # type: ignore[return-value]


class Module(Unit):
    def __init__(self, path: Path, document: Document) -> None:
        super().__init__(document, None)
        self.path = path  # of a package: its __init__.py, even if there is none


class Function(Unit):
    def __init__(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, parent: Unit, cls: "Class | None"
    ) -> None:
        super().__init__(parent.document, parent)
        self.node = node
        self.cls = cls
        self.role: Literal["plain", "classmethod", "staticmethod", "property"] = "plain"
        self.positional = [each.arg for each in node.args.posonlyargs + node.args.args]
        self.given: dict[str, Fact] = defaultdict(Fact)
        self.returned = Fact()
        self.declared_result: Value | None = None
        self.guards: frozenset[str] = frozenset()  # those around its definition


@dataclass(eq=False)
class Class:
    is_decorated: bool
    attributes: dict[str, Fact] = field(default_factory=lambda: defaultdict(Fact))
    ancestry: list[Value] = field(default_factory=list)  # itself first; the order of look-up

    def derive_from(self, bases: list[Value]) -> None:
        line: list[Value] = []
        for base in bases:
            if not (isinstance(base, Foreign) and base.name in _EMPTY_BASES):
                inherited = base.ancestry if isinstance(base, Class) else [base]
                # A base that two parents share comes after both of them.
                shared = [each for each in inherited if isinstance(each, Class | Symbol)]
                line = [each for each in line if each not in shared] + inherited
        self.ancestry = [self, *(each for each in line if each is not self)]
