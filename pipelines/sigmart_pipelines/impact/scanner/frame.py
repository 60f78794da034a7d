"""The names that are bound at one point of a walk, and where to look for the others."""

import ast
import builtins

from sigmart_pipelines.impact.model.sites import Candidate, Kind, Site
from sigmart_pipelines.impact.model.units import Class, Fact, Unit
from sigmart_pipelines.impact.model.values import NOTHING, UNKNOWN, Arguments, Foreign, Value, join
from sigmart_pipelines.impact.scanner.program import Program

Names = dict[str, Value]
_BUILTINS: Names = {name: Foreign(f"builtins.{name}") for name in dir(builtins)}


class Frame:
    def __init__(self, program: Program, unit: Unit, names: Names) -> None:
        self.program = program
        self.library = program.library
        self.unit = unit
        self.names = names  # also holds `self.x`, once this walk has assigned it
        self.shared: dict[str, Fact] | None = None  # where other units see what is assigned
        self.cls: Class | None = None  # whose body this is
        self.guards: frozenset[str] = frozenset()
        self.is_recording = True
        self.is_repeating = False  # a loop around is walked several times, so inner ones are not
        self.discarded: ast.expr | None = None  # the expression whose value is not used
        self.declared: dict[str, Value] = {}  # by an annotation
        self.elsewhere: dict[str, Fact] = {}  # by `global` or `nonlocal`
        self.exits: list[Names] = []  # the names at each `break` and `continue`
        self._outer: Names = {}

    def inner(self) -> "Frame":
        """For a lambda, a comprehension or a class body, whose names do not leak."""
        frame = Frame(self.program, self.unit, dict(self.names))
        frame.guards, frame.is_recording = self.guards, self.is_recording
        frame.is_repeating, frame._outer = self.is_repeating, dict(self._outer)
        return frame

    def look_up(self, name: str) -> Value:
        value = self.names.get(name) or self._outer.get(name)
        if value is None:
            value = self._outer[name] = self._enclosing(name)
        return value

    def _enclosing(self, name: str) -> Value:
        unit = self.unit.parent
        while unit:
            fact = unit.variables[name]
            value = fact.read(self.unit)
            if fact.writes:
                return UNKNOWN if value is NOTHING else value
            unit = unit.parent
        return _BUILTINS.get(name, UNKNOWN)

    def store(self, name: str, value: Value, place: object) -> None:
        self.names[name] = value
        if name in self.elsewhere:
            self.elsewhere[name].write(self.program, place, value)
        elif self.shared is not None:
            self.shared[name].write(self.program, place, value)

    def share(self) -> None:
        """From now on a nested function may read this frame's names."""
        if self.shared is None:
            self.shared = self.unit.variables
            for name, value in self.names.items():
                if name not in self.elsewhere:
                    self.shared[name].write(self.program, self.unit, value)

    def late_locals(self) -> set[str]:
        """The names that were taken from an enclosing scope, and then turned out to be local."""
        found = self._outer.keys() & self.names.keys() - self.elsewhere.keys()
        return {name for name in found if self._outer[name] != self.names[name]}

    def merge(self, paths: list[Names]) -> None:
        """Go on from where these paths meet."""
        merged = paths[0]
        for path in paths[1:]:
            for name, value in path.items():
                if (known := merged.get(name)) is not value:
                    merged[name] = value if known is None else join(known, value)
            for name in merged.keys() ^ path.keys():
                if "." in name:  # on the other path the attribute kept an earlier value
                    del merged[name]
        self.names = merged

    def record(
        self,
        kind: Kind,
        node: ast.expr | ast.alias | ast.stmt,
        candidates: list[Candidate],
        arguments: Arguments | None = None,
    ) -> None:
        if self.is_recording:
            more = (arguments.more_positional, arguments.more_keywords) if arguments else ()
            site = Site(kind, node, tuple(candidates), self.guards, *more)
            self.unit.sites[node, candidates[0].public_name or candidates[0].name] = site
