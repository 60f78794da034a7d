"""Resolves names to their definitions, through imports, aliases and base classes."""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping

from sigmart_pipelines.readers.source.expressions import is_namedtuple, parse_cached, short_name
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Certainty,
    ClassBinding,
    External,
    FunctionBinding,
    Import,
    Outline,
    Scope,
    Target,
    iter_classes,
)
from sigmart_pipelines.readers.source.resolve.exports import Exports
from sigmart_pipelines.readers.syntax.mro import merge_c3
from sigmart_pipelines.readers.syntax.naming import STDLIB_MODULES, is_private, library_of
from sigmart_pipelines.readers.syntax.values import dotted_name

Base = ClassBinding | External
OBJECT = External("builtins.object")
UNKNOWN_BASE = External("typing.Any")
_BUILTINS = frozenset(dir(builtins)) - {"_"} | {"PythonFinalizationError"}  # as in any Python
# As `ABCMeta("Base", (object,), {})`, which code that also ran on Python 2 uses for `abc.ABC`.
_EMPTY_CLASS = re.compile(
    r"(?:((?:\w+\.)?ABCMeta)|type)\(\s*[^,]+,\s*\((?:object, ?)?\),"
    r"\s*\{(?:.__slots__.: \(\))?\}\s*\)"
)
_MAX_DEPTH = 60


class Linker:
    """Resolves names across the outlines of a library, and caches the results."""

    def __init__(
        self, modules: Mapping[str, Outline], own: list[Outline], siblings: set[str]
    ) -> None:
        """`modules` has the library's `own` outlines, and those of the `siblings` in its wheel."""
        self.modules = modules
        self.own = own
        self.siblings = siblings
        self.libraries = {library_of(outline.full_name) for outline in own} | siblings
        self.exports = Exports(self)
        self._resolved: dict[tuple[Scope, str], tuple[Binding, Target] | None] = {}
        self._following: set[Binding] = set()
        self._cycle_count = 0
        self._mro: dict[ClassBinding, list[Base]] = {}
        self._subclasses: dict[Base, list[ClassBinding]] = {}
        self.recorded = [*self._find_reexported_modules(), *own]  # whose definitions get records

    def _find_reexported_modules(self) -> list[Outline]:
        """List the modules of siblings that define something which the library imports."""
        targets = (
            self.resolve_member(module, name)
            for module in (self.own if self.siblings else ())
            for name in module.bindings | self.exports.expand_stars(module)
        )
        defining = (target.outline.full_name for target in targets if isinstance(target, Binding))
        return [
            self.modules[name] for name in sorted({*defining}) if library_of(name) in self.siblings
        ]

    def clear_caches(self) -> None:
        """Discard the cached results. Call this after adding bindings."""
        self.exports = Exports(self)
        self._resolved.clear()
        self._mro.clear()
        self._subclasses.clear()

    def is_inside(self, full_name: str) -> bool:
        """Return whether the name belongs to one of the linked libraries."""
        return library_of(full_name) in self.libraries

    def resolve(self, scope: Scope, name: str, line: int | None = None) -> Target | None:
        """Resolve a dotted name in a scope, as bound at `line` or else after the module has run."""
        first, *rest = name.split(".")
        found = self._look_up(scope, first, line)
        for part in rest:
            found = found and self.resolve_member(found, part)
        return found

    def resolve_at(self, site: Binding, name: str) -> Target | None:
        """Resolve a dotted name as it is bound when the statement `site` runs."""
        return self.resolve(site.scope, name, None if site.outline.is_stub else site.line)

    def resolve_full_name(self, name: str) -> Target | None:
        """Resolve a full name. None if it is not in the linked libraries."""
        first, *rest = name.split(".")
        found: Target | None = self.modules.get(name) or self.modules.get(first)
        for part in () if name in self.modules else rest:
            found = found and self.resolve_member(found, part)
        return found

    def resolve_member(self, holder: Target, name: str) -> Target | None:
        """Resolve an attribute of a module or class, including an inherited one."""
        if isinstance(holder, External):
            return External(f"{holder.full_name}.{name}")
        if isinstance(holder, Outline):
            chosen, full_name = self.resolve_binding(holder, name), f"{holder.full_name}.{name}"
            if chosen and not isinstance(chosen[1], External):
                return chosen[1]
            return self.modules.get(full_name) or (chosen[1] if chosen else External(full_name))
        if isinstance(holder, ClassBinding):
            for base in self.mro(holder):
                if isinstance(base, ClassBinding) and (chosen := self.resolve_binding(base, name)):
                    return chosen[1]
        return None

    def resolve_binding(self, scope: Scope, name: str) -> tuple[Binding, Target] | None:
        """Return the binding that a name finally has in a scope, and the target of that binding."""
        key = (scope, name)
        if key in self._resolved:
            return self._resolved[key]
        cycle_count = self._cycle_count
        found = self._choose(self.list_bindings(scope, name))
        # A result that was cut short by an import cycle is valid only inside that cycle.
        if (
            cycle_count == self._cycle_count
            or not self._following
            or (found and _is_defined(found[1]))
        ):
            self._resolved[key] = found
        return found

    def list_bindings(self, scope: Scope, name: str) -> list[Binding]:
        """List every binding of a name in a scope, including those from star imports."""
        own = scope.bindings.get(name, [])
        if isinstance(scope, Outline) and scope.stars:
            return own + self.exports.expand_stars(scope).get(name, [])
        return own

    def has_fixed_value(self, assignment: Assignment) -> bool:
        """Return whether the value is never mutated, and no other branch assigns another one."""
        return not assignment.is_mutated and all(
            other is assignment
            or other.certainty >= Certainty.TYPE_CHECKING
            or (isinstance(other, Assignment) and other.value == assignment.value)
            or other.certainty is assignment.certainty is Certainty.UNCONDITIONAL
            or (assignment.certainty is Certainty.UNCONDITIONAL and other.line < assignment.line)
            for other in assignment.scope.bindings.get(assignment.name, ())
        )

    def is_current(self, definition: FunctionBinding | ClassBinding | Assignment) -> bool:
        """Return whether the definition's full name still refers to it after the module runs."""
        scope = definition.scope
        if isinstance(scope, Outline):
            scope = self.modules[scope.full_name]
        elif scope.outline is not self.modules[scope.outline.full_name]:
            return True  # in a stub that was merged into its source
        chosen = self.resolve_binding(scope, definition.name)
        return bool(chosen and chosen[1] is definition and definition.name not in scope.deleted)

    def public_name(self, target: Target) -> str:
        """Return its name in the outermost package that exports it.

        Unlike the defining module's path, this name stays the same when the definition moves.
        """
        if isinstance(target, Outline | External):
            return target.full_name.removeprefix("builtins.")
        if isinstance(target.scope, ClassBinding):
            return f"{self.public_name(target.scope)}.{target.name}"
        parts = target.scope.full_name.split(".")
        for package in (".".join(parts[:end]) for end in range(1, len(parts))):
            chosen = self.resolve_binding(self.modules[package], target.name)
            if chosen and chosen[1] is target and not is_private(package):
                return f"{package}.{target.name}"
        return target.full_name

    def _look_up(self, scope: Scope, name: str, line: int | None) -> Target | None:
        if isinstance(scope, ClassBinding) and name in scope.bindings:
            bound = [binding for binding in scope.bindings[name] if _binds_before(binding, line)]
            if found := self._choose(bound):
                return found[1]
        module = self.modules[scope.outline.full_name]
        candidates = self.list_bindings(module, name) if line else []
        earlier = [
            binding
            for binding in candidates
            if binding.line < (line or 0) or binding.certainty is Certainty.STUB
        ]
        if len(earlier) < len(candidates) and (earlier or name in _BUILTINS):
            found = self._choose(earlier)
        else:
            found = self.resolve_binding(module, name)
        if found:
            return found[1]
        if name in _BUILTINS:
            stub = self.modules.get("builtins")  # only when the standard library itself is read
            is_read = stub and stub.is_stub and stub is not module and name != "object"
            return (
                self.resolve_full_name(f"builtins.{name}")
                if is_read
                else External(f"builtins.{name}")
            )
        return self.modules.get(f"{module.full_name}.{name}")

    def _choose(self, candidates: list[Binding]) -> tuple[Binding, Target] | None:
        """Choose the likeliest binding that leads to a definition, or else the likeliest of all."""
        first: tuple[Binding, Target] | None = None
        for binding in _sort_by_likelihood(candidates):
            is_imported = first and isinstance(first[1], External) and first[0].runs_on_linux
            if is_imported and binding.runs_on_linux is False:
                continue  # another platform's definition does not describe what Linux imports
            if target := self._follow(binding):
                if _is_defined(target) or (first is None and _is_stdlib(target)):
                    return binding, target
                # The source imports it from compiled code, and only the stub describes it.
                is_unknown = first and isinstance(first[1], External)
                if (
                    is_unknown
                    and isinstance(target, Assignment)
                    and self.find_declared_call(target)
                ):
                    return binding, target
                first = first or (binding, target)
        return first

    def find_declared_call(self, variable: Assignment) -> FunctionBinding | None:
        """Find `Ufunc.__call__` for a declaration such as `add: Ufunc[int]` in a stub."""
        is_declared = isinstance(variable.scope, Outline) and variable.outline.is_stub
        if not is_declared or not variable.annotation or variable in self._following:
            return None
        name = re.sub(r"^(\w+\.)?Final\[", "", variable.annotation).partition("[")[0].rstrip("]")
        self._following.add(variable)
        try:
            class_ = self.resolve_at(variable, name)
        finally:
            self._following.discard(variable)
        call = self.resolve_member(class_, "__call__") if isinstance(class_, ClassBinding) else None
        return call if isinstance(call, FunctionBinding) else None

    def _follow(self, binding: Binding) -> Target | None:
        if isinstance(binding, FunctionBinding | ClassBinding):
            return binding
        if binding in self._following or len(self._following) > _MAX_DEPTH:
            self._cycle_count += 1
            return None
        self._following.add(binding)
        try:
            if isinstance(binding, Import):
                return self._follow_import(binding)
            assert isinstance(binding, Assignment)
            return self._follow_alias(binding)
        finally:
            self._following.discard(binding)

    def _follow_import(self, statement: Import) -> Target | None:
        module = self.modules.get(statement.module) or self.resolve_full_name(statement.module)
        if not isinstance(module, Outline):
            module = External(statement.module)
        if statement.attribute is None:
            return module
        submodule = self.modules.get(f"{statement.module}.{statement.attribute}")
        if submodule and statement.module == statement.scope.full_name:
            return submodule
        return self.resolve_member(module, statement.attribute)

    def _follow_alias(self, assignment: Assignment) -> Target:
        value = assignment.value
        if not value or not all(part.isidentifier() for part in value.split(".")):
            return assignment
        target = None if value in ("None", "True", "False") else self.resolve_at(assignment, value)
        if target and (_is_defined(target) or self.has_fixed_value(assignment)):
            return target
        return assignment

    def resolve_bases(self, class_: ClassBinding) -> list[Base]:
        """Resolve the direct base classes. One that cannot be resolved is `UNKNOWN_BASE`."""
        nodes = [parse_cached(text) for text in class_.bases]
        return [base for node in nodes for base in self._resolve_base_expression(class_, node)] or [
            OBJECT
        ]

    def _resolve_base_expression(
        self, class_: ClassBinding, node: ast.expr | None
    ) -> Iterator[Base]:
        while isinstance(node, ast.Subscript):
            node = node.value
        if isinstance(node, ast.Call) and short_name(node.func) == "with_metaclass":
            for argument in node.args[1:]:
                yield from self._resolve_base_expression(class_, argument)
        elif isinstance(node, ast.Call):
            is_tuple = is_namedtuple(short_name(node.func))
            yield External("builtins.tuple") if is_tuple else UNKNOWN_BASE
        else:
            name = node and dotted_name(node)
            found = self.resolve_at(class_, name) if name else None
            if isinstance(found, Assignment) and found.value and found.value.endswith("]"):
                found = self.resolve_at(found, found.value.partition("[")[0])  # Base = Box[int]
            elif isinstance(found, Assignment) and (
                made := _EMPTY_CLASS.fullmatch(found.value or "")
            ):
                found = External("abc.ABC") if made[1] else OBJECT
            yield found if isinstance(found, Base) and found is not class_ else UNKNOWN_BASE

    def mro(self, class_: ClassBinding) -> list[Base]:
        """Return the method resolution order. The ancestors of an external base are unknown."""
        if class_ not in self._mro:
            self._mro[class_] = [class_, UNKNOWN_BASE, OBJECT]  # stops circular inheritance
            bases = [base for base in self.resolve_bases(class_) if base != OBJECT]
            lines: list[list[Base]] = [
                self.mro(base)[:-1] if isinstance(base, ClassBinding) else [base] for base in bases
            ]
            order = lines[0] if len(lines) == 1 else merge_c3([*lines, bases])
            self._mro[class_] = [class_, *(base for base in order if base is not class_), OBJECT]
        return self._mro[class_]

    def find_subclasses(self, class_: ClassBinding) -> list[ClassBinding]:
        """List the class's direct and indirect subclasses in the library."""
        if not self._subclasses:
            for subclass in (member for module in self.recorded for member in iter_classes(module)):
                for base in self.mro(subclass)[1:]:
                    self._subclasses.setdefault(base, []).append(subclass)
        return self._subclasses.get(class_, [])


def _sort_by_likelihood(candidates: list[Binding]) -> list[Binding]:
    if len(candidates) < 2:
        return candidates
    unconditional = [
        binding
        for binding in candidates
        if binding.certainty is Certainty.UNCONDITIONAL and _has_value(binding)
    ]
    last = max(
        (binding.line for binding in unconditional if not isinstance(binding, Import)), default=0
    )
    live = [
        binding
        for binding in candidates
        if binding.line >= last or binding.certainty >= Certainty.TYPE_CHECKING
    ]
    # Prefer an unconditional definition to a later conditional one, which seldom runs.
    is_defined = any(
        isinstance(binding, FunctionBinding | ClassBinding) and binding.line == last
        for binding in unconditional
    )
    tie = Certainty.UNCONDITIONAL if is_defined else Certainty.CONDITIONAL
    return sorted(
        live,
        key=lambda binding: (
            tie if _is_linux_branch(binding) else max(binding.certainty, tie),
            not _has_value(binding),
            binding.is_fallback and binding.certainty is Certainty.TYPE_CHECKING,
            -binding.line,
        ),
    )


def _is_linux_branch(binding: Binding) -> bool:
    return binding.certainty is Certainty.CONDITIONAL and bool(binding.runs_on_linux)


def _has_value(binding: Binding) -> bool:
    """Return False for an annotation without a value."""
    return not isinstance(binding, Assignment) or bool(binding.value) or not binding.annotation


def _binds_before(binding: Binding, line: int | None) -> bool:
    if isinstance(binding, Assignment) and (binding.is_instance or not _has_value(binding)):
        return False
    return binding.line < line if line else not isinstance(binding, FunctionBinding)


def _is_defined(target: Target) -> bool:
    return isinstance(target, FunctionBinding | ClassBinding | Outline)


def _is_stdlib(target: Target) -> bool:
    return isinstance(target, External) and library_of(target.full_name) in STDLIB_MODULES
