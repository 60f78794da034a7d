"""Which names a module offers: its `__all__`, what its star imports bring, and its re-exports."""

import ast
from typing import TYPE_CHECKING, NamedTuple

from sigmart_pipelines.readers.records import ExportedBy
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Import,
    Outline,
    Scope,
    Standing,
    Target,
    expression,
)
from sigmart_pipelines.readers.syntax.naming import is_private
from sigmart_pipelines.readers.syntax.values import dotted_name

if TYPE_CHECKING:
    from sigmart_pipelines.readers.source.linker import Linker

_COPIES = {"list", "tuple", "set", "frozenset", "sorted"}
_MAX_DEPTH = 12


class Names(NamedTuple):
    known: frozenset[str] = frozenset()
    is_whole: bool = True

    def plus(self, other: "Names") -> "Names":
        return Names(self.known | other.known, self.is_whole and other.is_whole)

    def minus(self, other: "Names") -> "Names":
        return Names(self.known - other.known, self.is_whole)


_UNKNOWN = Names(is_whole=False)


class StarImport(Import):
    """One of the names that a star brings."""


class Exports:
    def __init__(self, linker: "Linker") -> None:
        self.linker = linker
        self._listed: dict[Outline, Names] = {}
        self._starred: dict[Outline, dict[str, list[Binding]]] = {}

    def listed(self, module: Outline) -> Names:
        """Its `__all__`. Without one, nothing is known to be listed."""
        if module not in self._listed:
            self._listed[module] = _UNKNOWN  # ends a circle
            borrowed = module.bindings.get("__all__", [None])[-1]
            names = self.strings(module, ast.Name("__all__")) if borrowed else _UNKNOWN
            for index, (sign, text) in enumerate(module.all_edits):
                self._listed[module] = names
                edit = self.strings(module, expression(text))
                if sign == "=" or (index == 0 and not borrowed):
                    names = edit
                else:
                    names = names.plus(edit) if sign == "+" else names.minus(edit)
            self._listed[module] = _UNKNOWN if self._is_filled_later(module, names) else names
        return self._listed[module]

    @staticmethod
    def _is_filled_later(module: Outline, names: Names) -> bool:
        """Whether an empty `__all__` is for a decorator to fill."""
        return not names.known and any(
            "export" in decorator or "public" in decorator
            for bindings in module.bindings.values()
            for decorator in getattr(bindings[-1], "decorators", ())
        )

    def strings(self, scope: Scope, node: ast.expr | None, depth: int = 0) -> Names:
        """The strings in a collection, as far as they can be told without running it."""

        def inner(child: ast.expr | None) -> Names:
            return self.strings(scope, child, depth + 1) if depth < _MAX_DEPTH else _UNKNOWN

        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(items):
                plain = [item.value for item in items if isinstance(item, ast.Constant)]
                names = Names(frozenset(match for match in plain if isinstance(match, str)))
                for item in items:
                    if not isinstance(item, ast.Constant):
                        names = names.plus(inner(item.value if type(item) is ast.Starred else item))
                return names
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return self.strings(scope, left, depth).plus(inner(right))
            case ast.BinOp(left, ast.Sub(), right):
                return inner(left).minus(inner(right))
            case ast.Call(ast.Name(function), [whole]) if function in _COPIES:
                return inner(whole)
            case ast.Call(ast.Attribute(whole, "copy" | "keys"), []):
                return inner(whole)
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
                return Names(frozenset(text.split()))
            case ast.Attribute(ast.Name(name), "__name__"):
                return Names(frozenset([name]))
            case ast.Name() | ast.Attribute():
                return self._named_strings(scope, dotted_name(node) or "", depth)
        return _UNKNOWN

    def _named_strings(self, scope: Scope, name: str, depth: int) -> Names:
        holder, _, last = name.rpartition(".")
        statement = scope.bindings.get(name, [None])[-1]
        found: Target | None
        if isinstance(statement, Import) and statement.attribute == "__all__":
            found = self.linker.modules.get(statement.module)
        elif last == "__all__":
            found = self._module_called(scope.outline, holder) if holder else scope
        else:
            found = self.linker.resolve(scope, name) if name else None
            if isinstance(found, Assignment) and found.value and depth < _MAX_DEPTH:
                return self.strings(found.scope, expression(found.value), depth + 1)
            return _UNKNOWN
        return self.listed(found) if isinstance(found, Outline) else _UNKNOWN

    def _module_called(self, module: Outline, name: str) -> Target | None:
        """Without a look through the package's stars, which may be waiting for this `__all__`."""
        first, *rest = name.split(".")
        statement = module.bindings.get(first, [None])[-1]
        path = [module.full_name, first]
        if isinstance(statement, Import):
            path = list(filter(None, [statement.module, statement.attribute]))
        return self.linker.modules.get(".".join(path + rest)) or self.linker.resolve(module, name)

    def starred(self, module: Outline) -> dict[str, list[Binding]]:
        """An import for each name that the module's stars bring."""
        if module not in self._starred:
            found = self._starred[module] = {}
            for star in module.stars:
                source = self.linker.modules.get(star.module)
                for name in sorted(self._offered_to_star(source)) if source else ():
                    each = StarImport(name, star.line, module, star.standing, star.module, name)
                    found.setdefault(name, []).append(each)
        return self._starred[module]

    def _offered_to_star(self, module: Outline) -> frozenset[str]:
        listed = self.listed(module)
        if listed.is_whole:
            return listed.known
        bound = {
            name
            for name, bindings in (self.starred(module) | module.bindings).items()
            if not name.startswith("_") and any(self._runs(module, binding) for binding in bindings)
        }
        return listed.known | (bound - module.deleted)

    @staticmethod
    def _runs(module: Outline, binding: Binding) -> bool:
        """False for an import that only a type checker sees, and that nothing else stands for."""
        if not isinstance(binding, Import):
            return True
        if binding.outline.is_stub or binding.standing is Standing.STUB:
            return binding.is_explicit or isinstance(binding, StarImport)
        is_lazy = module.is_dynamic or "__getattr__" in module.bindings
        return binding.standing is not Standing.TYPING or is_lazy

    def reason(self, module: Outline, name: str, target: Target) -> ExportedBy | None:
        """Why an imported name is public, if it is."""
        if name in self.listed(module).known:
            return "all"
        reasons = {
            self._reason(module, binding, target)
            for binding in self.linker.candidates(module, name)
            if self._runs(module, binding)
        }
        best: tuple[ExportedBy, ...] = ("package", "alias", "star", "private_module")
        return next((reason for reason in best if reason in reasons), None)

    def _reason(self, module: Outline, binding: Binding, target: Target) -> ExportedBy | None:
        if not isinstance(binding, Import):
            return "alias"  # the module binds it by a statement of its own as well
        if not self.linker.is_inside(binding.module):
            return None
        if not self.linker.is_inside(target.full_name):
            # Passed on from another library; that is on purpose only if some `__all__` says so.
            source = self.linker.modules.get(binding.module)
            if not source or binding.attribute not in self.listed(source).known:
                return "alias" if binding.is_explicit else None
        if isinstance(binding, StarImport):
            return "star"
        if module.is_package:
            return "package"
        if binding.is_explicit:
            return "alias"
        return "private_module" if is_private(binding.module) else None

    def has_unknown_star(self, module: Outline, seen: tuple[Outline, ...] = ()) -> bool:
        """Whether a star may bring names that are not known."""
        for star in () if module.is_declared else module.stars:
            source = self.linker.modules.get(star.module)
            if source is None or not source.is_read:
                return True
            if source in seen or self.listed(source).is_whole:
                continue
            if source.is_dynamic or self.has_unknown_star(source, (*seen, module)):
                return True
        return False
