"""Follows names through imports, stars, aliases and base classes to their definitions."""

import ast
import builtins
import sys
from collections.abc import Iterator

from sigmart_pipelines.readers.source.exports import Exports
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Class,
    Function,
    Import,
    Outline,
    Outside,
    Scope,
    Standing,
    Target,
    classes_in,
    expression,
    short_name,
)
from sigmart_pipelines.readers.syntax.mro import merged
from sigmart_pipelines.readers.syntax.naming import is_private, library_of
from sigmart_pipelines.readers.syntax.values import dotted_name

Base = Class | Outside
OBJECT = Outside("builtins.object")
UNKNOWN_BASE = Outside("typing.Any")
_BUILTINS = frozenset(dir(builtins))
_MAX_DEPTH = 60


class Linker:
    def __init__(self, modules: dict[str, Outline]) -> None:
        self.modules = modules
        self.libraries = {library_of(name) for name in modules}
        self.exports = Exports(self)
        self._chosen: dict[tuple[Scope, str], tuple[Binding, Target] | None] = {}
        self._following: set[Binding] = set()
        self._circles = 0
        self._mro: dict[Class, list[Base]] = {}
        self._subclasses: dict[Base, list[Class]] = {}

    def forget(self) -> None:
        """To be called after bindings were added."""
        self.exports = Exports(self)
        self._chosen.clear()
        self._mro.clear()
        self._subclasses.clear()

    def is_inside(self, full_name: str) -> bool:
        return library_of(full_name) in self.libraries

    def resolve(self, scope: Scope, name: str, line: int | None = None) -> Target | None:
        """What a dotted name means in a scope: at `line`, or once the module has run."""
        first, *rest = name.split(".")
        found = self._look_up(scope, first, line)
        for part in rest:
            found = found and self.member(found, part)
        return found

    def resolve_at(self, place: Binding, name: str) -> Target | None:
        """What a name means in the statement that made `place`."""
        return self.resolve(place.scope, name, None if place.outline.is_stub else place.line)

    def absolute(self, name: str) -> Target | None:
        """What a full name means, if it is in this library."""
        first, *rest = name.split(".")
        found: Target | None = self.modules.get(name) or self.modules.get(first)
        for part in () if name in self.modules else rest:
            found = found and self.member(found, part)
        return found

    def member(self, holder: Target, name: str) -> Target | None:
        if isinstance(holder, Outside):
            return Outside(f"{holder.full_name}.{name}")
        if isinstance(holder, Outline):
            chosen, full_name = self.chosen(holder, name), f"{holder.full_name}.{name}"
            if chosen and not isinstance(chosen[1], Outside):
                return chosen[1]
            return self.modules.get(full_name) or (chosen[1] if chosen else Outside(full_name))
        if isinstance(holder, Class):
            for base in self.mro(holder):
                if isinstance(base, Class) and (chosen := self.chosen(base, name)):
                    return chosen[1]
        return None

    def chosen(self, scope: Scope, name: str) -> tuple[Binding, Target] | None:
        """The statement that gives the name its meaning in the end, and that meaning."""
        key = (scope, name)
        if key in self._chosen:
            return self._chosen[key]
        circles = self._circles
        found = self._choose(self.candidates(scope, name))
        # An answer that was cut short by a circle of imports holds only inside that circle.
        if circles == self._circles or not self._following or (found and _is_defined(found[1])):
            self._chosen[key] = found
        return found

    def candidates(self, scope: Scope, name: str) -> list[Binding]:
        own = scope.bindings.get(name, [])
        if isinstance(scope, Outline) and scope.stars:
            return own + self.exports.starred(scope).get(name, [])
        return own

    def is_settled(self, assignment: Assignment) -> bool:
        """Whether no other branch gives the name another value, and nothing alters this one."""
        return not assignment.is_changed and all(
            other is assignment
            or other.standing >= Standing.TYPING
            or (isinstance(other, Assignment) and other.value == assignment.value)
            or other.standing is assignment.standing is Standing.FIRM
            or (assignment.standing is Standing.FIRM and other.line < assignment.line)
            for other in assignment.scope.bindings.get(assignment.name, ())
        )

    def is_current(self, definition: Function | Class | Assignment) -> bool:
        """Whether its full name still leads to it."""
        scope = definition.scope
        if isinstance(scope, Outline):
            scope = self.modules[scope.full_name]
        elif scope.outline is not self.modules[scope.outline.full_name]:
            return True  # in a stub that was merged into its source
        chosen = self.chosen(scope, definition.name)
        return bool(chosen and chosen[1] is definition and definition.name not in scope.deleted)

    def public_name(self, target: Target) -> str:
        """Its name in the outermost package that offers it, which outlasts a move of its module."""
        if isinstance(target, Outline | Outside):
            return target.full_name.removeprefix("builtins.")
        if isinstance(target.scope, Class):
            return f"{self.public_name(target.scope)}.{target.name}"
        parts = target.scope.full_name.split(".")
        for package in (".".join(parts[:end]) for end in range(1, len(parts))):
            chosen = self.chosen(self.modules[package], target.name)
            if chosen and chosen[1] is target and not is_private(package):
                return f"{package}.{target.name}"
        return target.full_name

    def _look_up(self, scope: Scope, name: str, line: int | None) -> Target | None:
        if isinstance(scope, Class) and name in scope.bindings:
            bound = [binding for binding in scope.bindings[name] if _binds_before(binding, line)]
            if found := self._choose(bound):
                return found[1]
        module = self.modules[scope.outline.full_name]
        candidates = self.candidates(module, name)
        earlier = [
            binding
            for binding in candidates
            if not line or binding.line < line or binding.standing is Standing.STUB
        ]
        if len(earlier) < len(candidates) and (earlier or name in _BUILTINS):
            found = self._choose(earlier)
        else:
            found = self.chosen(module, name)
        if found:
            return found[1]
        if name in _BUILTINS:
            return Outside(f"builtins.{name}")
        return self.modules.get(f"{module.full_name}.{name}")

    def _choose(self, candidates: list[Binding]) -> tuple[Binding, Target] | None:
        """The likeliest binding that leads to a definition, else just the likeliest."""
        first = None
        for binding in _likeliest_first(candidates):
            if target := self._follow(binding):
                if _is_defined(target) or (first is None and _is_stdlib(target)):
                    return binding, target
                first = first or (binding, target)
        return first

    def _follow(self, binding: Binding) -> Target | None:
        if isinstance(binding, Function | Class):
            return binding
        if binding in self._following or len(self._following) > _MAX_DEPTH:
            self._circles += 1
            return None
        self._following.add(binding)
        try:
            if isinstance(binding, Import):
                return self._imported(binding)
            assert isinstance(binding, Assignment)
            return self._aliased(binding)
        finally:
            self._following.discard(binding)

    def _imported(self, statement: Import) -> Target | None:
        module = self.modules.get(statement.module) or self.absolute(statement.module)
        if not isinstance(module, Outline):
            module = Outside(statement.module)
        if statement.attribute is None:
            return module
        submodule = self.modules.get(f"{statement.module}.{statement.attribute}")
        if submodule and statement.module == statement.scope.full_name:
            return submodule
        return self.member(module, statement.attribute)

    def _aliased(self, assignment: Assignment) -> Target:
        value = assignment.value
        if not value or not all(part.isidentifier() for part in value.split(".")):
            return assignment
        target = None if value in ("None", "True", "False") else self.resolve_at(assignment, value)
        if target and (_is_defined(target) or self.is_settled(assignment)):
            return target
        return assignment

    def bases(self, class_: Class) -> list[Base]:
        nodes = [expression(text) for text in class_.bases]
        return [base for node in nodes for base in self._bases_in(class_, node)] or [OBJECT]

    def _bases_in(self, class_: Class, node: ast.expr | None) -> Iterator[Base]:
        while isinstance(node, ast.Subscript):
            node = node.value
        if isinstance(node, ast.Call) and short_name(node.func) == "with_metaclass":
            for argument in node.args[1:]:
                yield from self._bases_in(class_, argument)
        elif isinstance(node, ast.Call):
            is_tuple = short_name(node.func).lstrip("_").lower() == "namedtuple"
            yield Outside("builtins.tuple") if is_tuple else UNKNOWN_BASE
        else:
            name = node and dotted_name(node)
            found = self.resolve_at(class_, name) if name else None
            if isinstance(found, Assignment) and found.value and found.value.endswith("]"):
                found = self.resolve_at(found, found.value.partition("[")[0])  # Base = Box[int]
            yield found if isinstance(found, Base) and found is not class_ else UNKNOWN_BASE

    def mro(self, class_: Class) -> list[Base]:
        """C3 order. A base from outside stands for itself and for its unknown ancestors."""
        if class_ not in self._mro:
            self._mro[class_] = [class_, UNKNOWN_BASE, OBJECT]  # ends a circle
            bases = [base for base in self.bases(class_) if base != OBJECT]
            lines: list[list[Base]] = [
                self.mro(base)[:-1] if isinstance(base, Class) else [base] for base in bases
            ]
            order = lines[0] if len(lines) == 1 else merged([*lines, bases])
            self._mro[class_] = [class_, *(base for base in order if base is not class_), OBJECT]
        return self._mro[class_]

    def subclasses(self, class_: Class) -> list[Class]:
        """Those in the library, at any depth."""
        if not self._subclasses:
            for subclass in (
                member for module in self.modules.values() for member in classes_in(module)
            ):
                for base in self.mro(subclass)[1:]:
                    self._subclasses.setdefault(base, []).append(subclass)
        return self._subclasses.get(class_, [])


def _likeliest_first(candidates: list[Binding]) -> list[Binding]:
    if len(candidates) < 2:
        return candidates
    firm = [
        binding
        for binding in candidates
        if binding.standing is Standing.FIRM and _has_value(binding)
    ]
    last = max((binding.line for binding in firm if not isinstance(binding, Import)), default=0)
    live = [
        binding
        for binding in candidates
        if binding.line >= last or binding.standing >= Standing.TYPING
    ]
    # A definition that is made again under some condition is mostly left as it was.
    is_defined = any(
        isinstance(binding, Function | Class) and binding.line == last for binding in firm
    )
    tie = Standing.FIRM if is_defined else Standing.CONDITIONAL
    return sorted(
        live,
        key=lambda binding: (max(binding.standing, tie), not _has_value(binding), -binding.line),
    )


def _has_value(binding: Binding) -> bool:
    """False for a bare annotation."""
    return not isinstance(binding, Assignment) or bool(binding.value) or not binding.annotation


def _binds_before(binding: Binding, line: int | None) -> bool:
    if isinstance(binding, Assignment) and (binding.is_instance or not _has_value(binding)):
        return False
    return binding.line < line if line else not isinstance(binding, Function)


def _is_defined(target: Target) -> bool:
    return isinstance(target, Function | Class | Outline)


def _is_stdlib(target: Target) -> bool:
    return isinstance(target, Outside) and library_of(target.full_name) in sys.stdlib_module_names
