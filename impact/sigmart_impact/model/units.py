"""The project's modules, classes and functions, and the facts that they share.

A unit is a module or a function. Each unit is walked separately, and reads and writes facts: the
value of a global or an attribute, or a function's arguments and result. When a fact changes, the
units that read it are walked again, so the order of files and definitions does not matter.
"""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from sigmart_impact.model.sites import CallOutcome, Node, Site
from sigmart_impact.model.values import (
    NOTHING,
    External,
    ProjectValue,
    Value,
    is_informative,
    join,
    join_all,
)
from sigmart_impact.project.documents import Document
from sigmart_pipelines.readers.syntax.mro import merge_c3

EXTRA_KEYWORDS = "**"  # the key for **kwargs in `ProjectFunction.arguments`
EMPTY_BASES = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")


class Scheduler(Protocol):
    """Holds the units that wait to be walked. The dictionary serves as an ordered set."""

    pending: "dict[Unit, None]"


class Fact:
    """A value shared between units: the join of the latest write from each location."""

    __slots__ = ("readers", "value", "writes")

    def __init__(self) -> None:
        self.value: Value = NOTHING
        self.writes: dict[object, Value] = {}
        self.readers: dict[Unit, None] = {}

    def read(self, reader: "Unit") -> Value:
        """Return the value, and register the reader to be walked again if it changes."""
        self.readers[reader] = None
        return self.value

    def write(self, program: "Scheduler", location: object, value: Value) -> None:
        """Set the value written at `location`, and schedule the readers if that affects them."""
        earlier, before = self.writes.get(location), self.value
        if earlier == value:
            return
        self.writes[location] = value
        self.value = join(before, value) if earlier is None else join_all(self.writes.values())
        affects_readers = self.readers and (is_informative(before) or is_informative(self.value))
        if affects_readers and self.value != before:
            program.pending.update(self.readers)


class Unit(ProjectValue):
    """A module or function, with the results of its latest walk."""

    def __init__(self, document: Document, parent: "Unit | None") -> None:
        self.document = document
        self.parent = parent
        self.variables: dict[str, Fact] = defaultdict(Fact)  # as seen from other units
        self.sites: dict[tuple[ast.AST, str, str], Site] = {}
        self.calls: dict[ast.Call, CallOutcome] = {}
        self.assigned: dict[Node, tuple[Value, str]] = {}  # the attributes that it sets, on what
        self.reached: set[tuple[Unit, bool]] = set()  # and whether after a version check
        self.late_locals: set[str] = set()  # read before they are first assigned
        self.walks = 0

    @property
    def module(self) -> "ProjectModule":
        """The module that contains this unit."""
        return self.parent.module if self.parent else self  # type: ignore[return-value]


class ProjectModule(Unit):
    """A module or package of the project."""

    def __init__(self, path: Path, document: Document) -> None:
        super().__init__(document, None)
        self.path = path  # for a package, its __init__.py, even if that does not exist


class ProjectFunction(Unit):
    """A function or method of the project."""

    def __init__(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, parent: Unit, cls: "ProjectClass | None"
    ) -> None:
        super().__init__(parent.document, parent)
        self.node = node
        self.cls = cls
        self.role: Literal["plain", "classmethod", "staticmethod", "property"] = "plain"
        self.positional = [arg.arg for arg in node.args.posonlyargs + node.args.args]
        self.arguments: dict[str, Fact] = defaultdict(Fact)
        self.returned = Fact()
        self.is_fixture = False
        self.declared_result: Value | None = None
        self.guards: frozenset[str] = frozenset()  # the guards around its definition


@dataclass(eq=False)
class ProjectClass(ProjectValue):
    """A class of the project."""

    is_decorated: bool
    attributes: dict[str, Fact] = field(default_factory=lambda: defaultdict(Fact))
    mro: list[Value] = field(default_factory=list)  # starts with the class itself
    is_instantiated: bool = False
    has_subclass: bool = False

    def set_bases(self, bases: list[Value]) -> None:
        """Compute the method resolution order from the base classes."""
        bases = [
            base for base in bases if not (isinstance(base, External) and base.name in EMPTY_BASES)
        ]
        orders = []
        for base in bases:
            if isinstance(base, ProjectClass):
                base.has_subclass = True
            orders.append(base.mro if isinstance(base, ProjectClass) else [base])
        self.mro = [self, *(base for base in merge_c3([*orders, bases]) if base is not self)]


@dataclass(slots=True)
class ProjectInstance(ProjectValue):
    """An instance of one of the project's classes."""

    cls: ProjectClass


@dataclass(slots=True)
class BoundFunction(ProjectValue):
    """One of the project's functions, with its first argument supplied."""

    function: ProjectFunction


@dataclass(slots=True)
class Super(ProjectValue):
    """The result of `super()` in one of the project's classes."""

    cls: ProjectClass
