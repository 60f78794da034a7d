"""Schedules the walks of a project's modules and functions until no fact changes."""

import ast
from collections import defaultdict
from collections.abc import Callable

from sigmart_impact.model.library import Library
from sigmart_impact.model.units import (
    Fact,
    ProjectClass,
    ProjectFunction,
    ProjectModule,
    Unit,
)

_MAX_WALKS = 5  # per unit, because a fact that depends on itself may never stop changing
_MAX_DEPTH = 12  # how many walks may be nested through `Program.ensure_walked`


class Program:
    """The state of one scan: its units, its facts and the queue of units to walk."""

    def __init__(
        self,
        library: Library,
        find_module: Callable[[ProjectModule, str, int], ProjectModule | None],
        walk: Callable[["Program", Unit], None],
    ) -> None:
        self.library = library
        self.find_module = find_module
        self._walk = walk
        self._depth = 0
        self.pending: dict[Unit, None] = {}
        self.functions: dict[ast.AST, ProjectFunction] = {}
        self.classes: dict[ast.AST, ProjectClass] = {}
        # By the origin of a dictionary: set once it has changed in a way that cannot be tracked.
        self.invalidated: dict[ast.AST, Fact] = defaultdict(Fact)
        self.subclass_types: dict[str, ProjectClass] = {}  # what `type[Base]` stands for
        self.called_partials: set[ast.AST] = set()

    def ensure_walked(self, unit: Unit) -> None:
        """Walk a unit now if it has never been walked, so that its reader is walked only once."""
        if not unit.walks:
            self.pending[unit] = None
            if self._depth < _MAX_DEPTH:
                self._run(unit)

    def walk_pending(self) -> None:
        """Walk the pending units until none is left."""
        while self.pending:
            for unit in list(self.pending):
                if unit in self.pending:
                    self._run(unit)

    def _run(self, unit: Unit) -> None:
        del self.pending[unit]
        if unit.walks >= _MAX_WALKS:
            return
        unit.walks += 1
        unit.sites, unit.calls, unit.assigned, unit.reached = {}, {}, {}, set()
        self._depth += 1
        try:
            self._walk(self, unit)
        except RecursionError:
            unit.walks = _MAX_WALKS
            unit.document.skip("part of the code is nested too deeply")
        finally:
            self._depth -= 1
