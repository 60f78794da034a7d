"""The variables and context at one point in the walk of a module or function."""

import ast
import builtins
from typing import Any

from sigmart_impact.model.sites import VERSION_CHECK, Candidate, Node, Site, SiteKind
from sigmart_impact.model.units import Fact, ProjectClass, Unit
from sigmart_impact.model.values import (
    NOTHING,
    UNKNOWN,
    VERSION_DEPENDENT,
    Arguments,
    DictValue,
    External,
    Instance,
    Value,
    join,
)
from sigmart_impact.scanner.program import Program

Names = dict[str, Value]
_BUILTINS: Names = {name: External(f"builtins.{name}") for name in dir(builtins)}


class Frame:
    """The state of a walk: local names, active guards, and the enclosing scopes."""

    def __init__(self, program: Program, unit: Unit, names: Names) -> None:
        self.program = program
        self.library = program.library
        self.unit = unit
        self.names = names  # also holds `self.x`, once this walk has assigned it
        self.shared: dict[str, Fact] | None = None  # where assignments are published
        self.cls: ProjectClass | None = None  # the class whose body is being walked
        self.guards: frozenset[str] = frozenset()
        self.is_recording = True
        # True if an outer loop is walked several times. Inner loops are then walked only once.
        self.is_repeating = False
        self.discarded: ast.expr | None = None  # the expression whose value is not used
        self.declared: dict[str, Instance] = {}  # types declared by annotations
        self.nonlocals: dict[str, Fact] = {}  # declared `global` or `nonlocal`
        self.exits: list[Names] = []  # the names at each `break` and `continue`
        self._outer: Names = {}

    def inner(self) -> "Frame":
        """Create the frame for a lambda, comprehension or class body, whose names stay local."""
        frame = Frame(self.program, self.unit, dict(self.names))
        frame.guards, frame.is_recording = self.guards, self.is_recording
        frame.is_repeating, frame._outer = self.is_repeating, dict(self._outer)
        return frame

    def look_up(self, name: str) -> Value:
        """Find a name's value in the local scope, the enclosing scopes or the builtins."""
        value = self.names.get(name) or self._outer.get(name)
        if value is None:
            value = self._outer[name] = self._look_up_enclosing(name)
        return value

    def _look_up_enclosing(self, name: str) -> Value:
        unit = self.unit.parent
        while unit:
            fact = unit.variables[name]
            value = fact.read(self.unit)
            if fact.writes:
                return UNKNOWN if value is NOTHING else value
            unit = unit.parent
        return _BUILTINS.get(name, UNKNOWN)

    def store(self, name: str, value: Value, location: object) -> None:
        """Bind a name, and publish its value if other units can read it."""
        is_opaque = value is UNKNOWN or type(value) is External
        if is_opaque and self.library.version_flag.search(name):
            value = VERSION_DEPENDENT  # such as a PANDAS_GE_2 from another package
        self.names[name] = value
        if name in self.nonlocals:
            self.nonlocals[name].write(self.program, location, value)
        elif self.shared is not None:
            self.shared[name].write(self.program, location, value)

    def share(self) -> None:
        """Publish this frame's names from now on, so that nested functions can read them."""
        if self.shared is None:
            self.shared = self.unit.variables
            for name, value in self.names.items():
                if name not in self.nonlocals:
                    self.shared[name].write(self.program, self.unit, value)

    def late_locals(self) -> set[str]:
        """Find the names that were read from an enclosing scope but turned out to be local."""
        found = self._outer.keys() & self.names.keys() - self.nonlocals.keys()
        return {name for name in found if self._outer[name] != self.names[name]}

    def is_invalidated(self, mapping: DictValue) -> bool:
        """Check whether a dictionary is changed anywhere in a way that cannot be tracked."""
        return self.program.invalidated[mapping.origin].read(self.unit) is not NOTHING

    def merge(self, paths: list[Names]) -> None:
        """Continue with the join of the names from several code paths."""
        merged = paths[0]
        for path in paths[1:]:
            for name, value in path.items():
                if (known := merged.get(name)) is not value:
                    merged[name] = value if known is None else join(known, value)
            for name in merged.keys() ^ path.keys():
                if "." in name:  # on the other path the attribute kept an earlier value
                    del merged[name]
        self.names = merged

    def reach(self, unit: Unit) -> None:
        """Note that this code calls a function of the project, or imports a module."""
        self.unit.reached.add((unit, VERSION_CHECK in self.guards))

    def record(
        self,
        kind: SiteKind,
        node: Node,
        candidates: list[Candidate],
        arguments: Arguments | None = None,
        guards: frozenset[str] | None = None,
        **fields: Any,
    ) -> None:
        """Record a use of the library at `node`. `fields` are further fields of the `Site`."""
        if self.is_recording:
            more = (
                (arguments.more_positional, arguments.more_keywords)
                if arguments
                else (False, False)
            )
            site = Site(kind, node, tuple(candidates), guards or self.guards, *more, **fields)
            self.unit.sites[node, kind, candidates[0].public_name or candidates[0].name] = site
