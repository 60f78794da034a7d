"""Finds the names that a module exports: by `__all__`, by star imports and by re-exports."""

import ast
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from sigmart_pipelines.readers.records import ExportedBy
from sigmart_pipelines.readers.source.expressions import COPYING_CALLS, parse_cached
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Certainty,
    Import,
    Outline,
    Scope,
    Target,
)
from sigmart_pipelines.readers.syntax.naming import is_private
from sigmart_pipelines.readers.syntax.values import dotted_name

_MAX_DEPTH = 12


class NameSet(NamedTuple):
    """A set of names, and whether it is known to be complete."""

    known: frozenset[str] = frozenset()
    is_complete: bool = True

    def combine(self, other: "NameSet") -> "NameSet":
        """Return the union, which is complete only if both sets are."""
        return NameSet(self.known | other.known, self.is_complete and other.is_complete)

    def subtract(self, other: "NameSet") -> "NameSet":
        """Return these names without the other set's."""
        return NameSet(self.known - other.known, self.is_complete)


_UNKNOWN = NameSet(is_complete=False)


class StarImport(Import):
    """One of the names that `from module import *` binds."""


class NameResolver(Protocol):
    """The part of the linker that `Exports` needs. The linker in turn uses `Exports`."""

    modules: Mapping[str, Outline]
    siblings: set[str]

    def is_inside(self, full_name: str) -> bool:
        """Return whether the name belongs to one of the linked libraries."""

    def resolve(self, scope: Scope, name: str) -> Target | None:
        """Resolve a dotted name in a scope."""

    def list_bindings(self, scope: Scope, name: str) -> list[Binding]:
        """List every binding of a name in a scope."""


class Exports:
    """Computes and caches the exports of a library's modules."""

    def __init__(self, linker: NameResolver) -> None:
        self.linker = linker
        self._all_names: dict[Outline, NameSet] = {}
        self._star_bindings: dict[Outline, dict[str, list[Binding]]] = {}

    def resolve_all(self, module: Outline) -> NameSet:
        """Evaluate the module's `__all__`. Without one, the result is empty and incomplete."""
        if module not in self._all_names:
            self._all_names[module] = _UNKNOWN  # a placeholder that stops circular references
            all_binding = module.bindings.get("__all__", [None])[-1]
            names = self.evaluate_strings(module, ast.Name("__all__")) if all_binding else _UNKNOWN
            for index, (sign, text) in enumerate(module.all_edits):
                self._all_names[module] = names
                edit = self.evaluate_strings(module, parse_cached(text))
                if sign == "=" or (index == 0 and not all_binding):
                    names = edit
                else:
                    names = names.combine(edit) if sign == "+" else names.subtract(edit)
            self._all_names[module] = _UNKNOWN if self._is_filled_later(module, names) else names
        return self._all_names[module]

    @staticmethod
    def _is_filled_later(module: Outline, names: NameSet) -> bool:
        """Return whether `__all__` is empty because a decorator fills it at import time."""
        return not names.known and any(
            "export" in decorator or "public" in decorator
            for bindings in module.bindings.values()
            for decorator in getattr(bindings[-1], "decorators", ())
        )

    def evaluate_strings(self, scope: Scope, node: ast.expr | None, depth: int = 0) -> NameSet:
        """Evaluate a collection of strings, as far as is possible without running code."""

        def inner(child: ast.expr | None) -> NameSet:
            return (
                self.evaluate_strings(scope, child, depth + 1) if depth < _MAX_DEPTH else _UNKNOWN
            )

        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(items):
                plain = [item.value for item in items if isinstance(item, ast.Constant)]
                names = NameSet(frozenset(match for match in plain if isinstance(match, str)))
                for item in items:
                    if not isinstance(item, ast.Constant):
                        names = names.combine(
                            inner(item.value if type(item) is ast.Starred else item)
                        )
                return names
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return self.evaluate_strings(scope, left, depth).combine(inner(right))
            case ast.BinOp(left, ast.Sub(), right):
                return inner(left).subtract(inner(right))
            case ast.Call(ast.Name(function), [whole]) if function in COPYING_CALLS:
                return inner(whole)
            case ast.Call(ast.Attribute(whole, "copy" | "keys"), []):
                return inner(whole)
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
                return NameSet(frozenset(text.split()))
            case ast.Attribute(ast.Name(name), "__name__"):
                return NameSet(frozenset([name]))
            case ast.Name() | ast.Attribute():
                return self._evaluate_named_strings(scope, dotted_name(node) or "", depth)
        return _UNKNOWN

    def _evaluate_named_strings(self, scope: Scope, name: str, depth: int) -> NameSet:
        holder, _, last = name.rpartition(".")
        statement = scope.bindings.get(name, [None])[-1]
        found: Target | None
        if isinstance(statement, Import) and statement.attribute == "__all__":
            found = self.linker.modules.get(statement.module)
        elif last == "__all__":
            found = self._find_module(scope.outline, holder) if holder else scope
        else:
            found = self.linker.resolve(scope, name) if name else None
            if isinstance(found, Assignment) and found.value and depth < _MAX_DEPTH:
                return self.evaluate_strings(found.scope, parse_cached(found.value), depth + 1)
            return _UNKNOWN
        return self.resolve_all(found) if isinstance(found, Outline) else _UNKNOWN

    def _find_module(self, module: Outline, name: str) -> Target | None:
        """Find a module by name. Star imports are tried last, as they may need this `__all__`."""
        first, *rest = name.split(".")
        statement = module.bindings.get(first, [None])[-1]
        path = [module.full_name, first]
        if isinstance(statement, Import):
            path = list(filter(None, [statement.module, statement.attribute]))
        return self.linker.modules.get(".".join(path + rest)) or self.linker.resolve(module, name)

    def expand_stars(self, module: Outline) -> dict[str, list[Binding]]:
        """Return an import binding for each name that the module's star imports bind."""
        if module not in self._star_bindings:
            found = self._star_bindings[module] = {}
            for star in module.stars:
                source = self.linker.modules.get(star.module)
                for name in sorted(self._names_exported_by_star(source)) if source else ():
                    bound = StarImport(name, star.line, module, star.certainty, star.module, name)
                    bound.is_fallback, bound.runs_on_linux = star.is_fallback, star.runs_on_linux
                    found.setdefault(name, []).append(bound)
        return self._star_bindings[module]

    def _names_exported_by_star(self, module: Outline) -> frozenset[str]:
        listed = self.resolve_all(module)
        if listed.is_complete:
            return listed.known
        bound = {
            name
            for name, bindings in (self.expand_stars(module) | module.bindings).items()
            if not name.startswith("_")
            and any(self._exists_at_run_time(module, binding) for binding in bindings)
        }
        return listed.known | (bound - module.deleted)

    @staticmethod
    def _exists_at_run_time(module: Outline, binding: Binding) -> bool:
        """Return False for an import that exists only for type checkers."""
        if not isinstance(binding, Import):
            return True
        if binding.outline.is_stub or binding.certainty is Certainty.STUB:
            return binding.is_explicit or isinstance(binding, StarImport)
        is_lazy = module.is_dynamic or "__getattr__" in module.bindings
        return binding.certainty is not Certainty.TYPE_CHECKING or is_lazy

    def find_export_reason(self, module: Outline, name: str, target: Target) -> ExportedBy | None:
        """Return why an imported name is public. None if it is not."""
        if name in self.resolve_all(module).known:
            return "all"
        reasons = {
            self._find_binding_reason(module, binding, target)
            for binding in self.linker.list_bindings(module, name)
            if self._exists_at_run_time(module, binding)
        }
        best: tuple[ExportedBy, ...] = ("package", "alias", "star", "private_module")
        return next((reason for reason in best if reason in reasons), None)

    def _find_binding_reason(
        self, module: Outline, binding: Binding, target: Target
    ) -> ExportedBy | None:
        if not isinstance(binding, Import):
            return "alias"  # the module also binds it by a statement other than an import
        if not self.linker.is_inside(binding.module):
            return None
        if binding.attribute is None and binding.module in self.linker.siblings:
            return "alias" if binding.is_explicit else None
        if not self.linker.is_inside(target.full_name):
            # A name from another library is a deliberate re-export only if an `__all__` lists it.
            source = self.linker.modules.get(binding.module)
            if not source or binding.attribute not in self.resolve_all(source).known:
                return "alias" if binding.is_explicit else None
        if isinstance(binding, StarImport):
            return "star"
        if module.is_package:
            return "package"
        if binding.is_explicit:
            return "alias"
        return "private_module" if is_private(binding.module) else None

    def has_unknown_star(self, module: Outline, seen: tuple[Outline, ...] = ()) -> bool:
        """Return whether a star import may bind names that are unknown."""
        for star in () if module.is_listed_in_stub else module.stars:
            source = self.linker.modules.get(star.module)
            if source is None or not source.is_read:
                return True
            if source in seen or self.resolve_all(source).is_complete:
                continue
            if source.is_dynamic or self.has_unknown_star(source, (*seen, module)):
                return True
        return False
