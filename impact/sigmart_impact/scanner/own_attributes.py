"""Finds the library's attributes that the project sets itself, so that they outlive a removal."""

import ast
from collections import defaultdict
from functools import cached_property

from sigmart_impact.model.sites import Site, node_lines
from sigmart_impact.model.units import ProjectClass, ProjectInstance, Unit
from sigmart_impact.model.values import MIXED, UNKNOWN, Instance, ProjectValue, Symbol, Value
from sigmart_impact.scanner.program import Program
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of
from sigmart_pipelines.readers.syntax.values import dotted_name


class OwnAttributes:
    """The assignments to attributes in a scanned project."""

    def __init__(self, program: Program, units: list[Unit]) -> None:
        self._program, self._library, self._units = program, program.library, units
        self._by_name: dict[str, list[tuple[Value, Unit, int]]] = defaultdict(list)
        for unit in units:
            for node, (owner, name) in unit.assigned.items():
                self._by_name[name].append((owner, unit, node_lines(node)[0]))

    def covers(self, site: Site, unit: Unit) -> bool:
        """Check whether a site uses an attribute that the project supplies for its own code."""
        name = site.candidates[0].name
        if site.kind == "member":
            # What the project only defines is meant for the library, which no longer reads it.
            return last_part(name) in self._read_names
        if site.kind == "unresolved" or not (assignments := self._by_name.get(last_part(name))):
            return False
        if site.kind == "assignment":
            return last_part(name) in self._read_names
        return any(
            self._may_hold(owner, name)
            for owner, other, line in assignments
            if other is not unit or line < site.lines[0]
        )

    def _may_hold(self, owner: Value, name: str) -> bool:
        """Check whether an object may be the module, class or instance that has this name."""
        scopes = self._library.scopes
        container, found = scopes.resolve(parent_of(name)), scopes.resolve(name)
        if owner is UNKNOWN or owner is MIXED:
            is_data = (
                found.kind == "variable" or self._library.kinds.get(found.full_name) == "property"
            )
            return container.kind == "class" and is_data
        types = self._library_types(owner)
        if any(container.full_name in scopes.mro.get(held, [held]) for held in types):
            return True
        # What is set on a library's base class reaches all its subclasses.
        above = [*scopes.mro.get(container.full_name, ()), parent_of(found.full_name)]
        return not isinstance(owner, ProjectValue) and any(held in above for held in types)

    def _library_types(self, owner: Value) -> list[str]:
        match owner:
            case Symbol():
                return [owner.full_name]
            case Instance(classes):
                return list(classes)
            case ProjectInstance(cls) | (ProjectClass() as cls):  # it may be a mixin
                orders = (other.mro for other in self._program.classes.values() if cls in other.mro)
                return [
                    base.full_name for mro in orders for base in mro if isinstance(base, Symbol)
                ]
        return []

    @cached_property
    def _read_names(self) -> set[str]:
        bodies = (unit.document.body for unit in self._units if unit.parent is None)
        nodes = (node for body in bodies for statement in body for node in ast.walk(statement))
        return {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)
            if not (isinstance(node.value, ast.Call) and dotted_name(node.value.func) == "super")
        }
