"""Turns the linked outlines of a library into records."""

from collections.abc import Iterator

from sigmart_pipelines.annotations import modern_annotation_text
from sigmart_pipelines.naming import is_dunder, parent_of
from sigmart_pipelines.readers.source.assigned import callable_of
from sigmart_pipelines.readers.source.defaults import constant_of
from sigmart_pipelines.readers.source.deprecations import deprecation_of
from sigmart_pipelines.readers.source.fields import generated_constructor
from sigmart_pipelines.readers.source.lazy import add_lazy_names
from sigmart_pipelines.readers.source.linker import Linker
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
)
from sigmart_pipelines.readers.source.patches import apply_patches
from sigmart_pipelines.readers.source.signatures import Signatures
from sigmart_pipelines.records import Class as ClassRecord
from sigmart_pipelines.records import CrossRef, Diagnostic, Module, Variable

_CLASS_SETTINGS = {"__slots__", "__doc__", "__module__", "__match_args__"}


def describe(outlines: dict[str, Outline], origin: str) -> Iterator[Module]:
    linker = Linker(outlines)
    still_open = {name for name, each in outlines.items() if add_lazy_names(linker, each)}
    apply_patches(linker)
    linker.forget()
    signatures = Signatures(linker)
    for name, outline in outlines.items():
        module = Module(name, outline.is_read, outline.is_package, outline.file)
        module.diagnostics = outline.diagnostics
        try:
            module.is_open = name in still_open or linker.exports.has_unknown_star(outline)
            _Description(linker, signatures, module).add_module(outline)
        except RecursionError:
            message = f"{name} was skipped, as its definitions are nested too deeply to follow."
            problem = Diagnostic(origin, "warning", "unreadable_module", message)
            module = Module(name, False, outline.is_package, outline.file, diagnostics=[problem])
        yield module


class _Description:
    def __init__(self, linker: Linker, signatures: Signatures, module: Module) -> None:
        self.linker = linker
        self.signatures = signatures
        self.module = module

    def add_module(self, outline: Outline) -> None:
        exports = self.linker.exports
        for name in [*outline.bindings | exports.starred(outline)]:
            self._add_name(outline, name)
        for name in sorted(exports.listed(outline).known):
            full_name = f"{outline.full_name}.{name}"
            is_known = self.linker.candidates(outline, name) or full_name in self.linker.modules
            if name.isidentifier() and not is_known:  # bound in a way that cannot be followed
                self.module.variables.append(Variable(full_name, name, None))

    def _add_name(self, scope: Scope, name: str) -> None:
        chosen = self.linker.chosen(scope, name)
        if chosen is None or name in scope.deleted or name == "__all__":
            return
        binding, target = chosen
        if isinstance(scope, Class) and self._restates_inherited(scope, binding):
            return
        if isinstance(target, Function | Class) and not self.linker.is_current(target):
            binding = target  # it has lost its own name, so it is described under this one
        if isinstance(binding, Function):
            self.module.signatures += self.signatures.of_function(binding, scope, name)
        elif isinstance(binding, Class) and binding.full_name == f"{scope.full_name}.{name}":
            self._add_class(binding)
        elif isinstance(binding, Import) and isinstance(scope, Outline):
            reason = self.linker.exports.reason(scope, name, target)
            self.module.cross_refs.append(CrossRef(name, self._named(binding, target), reason))
        elif isinstance(target, Function) and _owner(scope) and not _owner(target.scope):
            self.module.signatures += self.signatures.of_function(target, scope, name)
        elif isinstance(binding, Assignment) and not isinstance(target, Function | Class | Outline):
            self._add_assigned(scope, binding, target)
        else:
            alias_of = None if binding is target else target.full_name
            full_name = f"{scope.full_name}.{name}"
            self.module.variables.append(
                Variable(full_name, name, _owner(scope), alias_of=alias_of)
            )

    @staticmethod
    def _named(statement: Import, target: Target) -> str:
        """A variable is named where it was imported from, not by the one that it copies."""
        is_copy = isinstance(target, Assignment) and target.name != statement.attribute
        if statement.attribute and (is_copy or isinstance(target, Outside)):
            return f"{statement.module}.{statement.attribute}"
        return target.full_name

    def _restates_inherited(self, class_: Class, binding: Binding) -> bool:
        """Whether it only tells a type checker of something that a base class really has."""
        is_instance = isinstance(binding, Assignment) and binding.is_instance
        is_bare = isinstance(binding, Assignment) and binding.annotation and not binding.value
        if binding.standing < Standing.TYPING and not is_instance and not is_bare:
            return False
        for base in self.linker.mro(class_)[1:]:
            found = base.bindings.get(binding.name, [None])[0] if type(base) is Class else None
            if found and (is_instance or (type(found) is Function and not found.outline.is_stub)):
                return True
        return False

    def _add_class(self, class_: Class) -> None:
        full_name = class_.full_name
        bases = [each.full_name for each in self.linker.bases(class_)]
        mro = list(dict.fromkeys(each.full_name for each in self.linker.mro(class_)))
        owner = parent_of(full_name) if isinstance(class_.scope, Class) else None
        self.module.classes.append(
            ClassRecord(
                full_name, class_.name, owner, bases, mro, class_.line, deprecation_of(class_)
            )
        )
        for name in class_.bindings:
            self._add_name(class_, name)
        if constructor := generated_constructor(self.linker, class_):
            self.module.signatures.append(self.signatures.of_constructor(class_, constructor))

    def _add_assigned(self, scope: Scope, variable: Assignment, target: Target) -> None:
        name, returns = variable.name, self.signatures.returns
        holder = target if isinstance(target, Assignment) else variable
        if made := callable_of(self.linker, holder):
            function, kind = made
            self.module.signatures += self.signatures.of_function(function, scope, name, kind)
            return
        if is_dunder(name) and (_owner(scope) is None or name in _CLASS_SETTINGS):
            return
        accessor = returns.accessor_class(holder)
        self.module.variables.append(
            Variable(
                f"{scope.full_name}.{name}",
                name,
                _owner(scope),
                modern_annotation_text(variable.annotation) if variable.annotation else None,
                constant_of(self.linker, variable),
                target.full_name if isinstance(target, Outside) else None,
                accessor.full_name if accessor else returns.of_value(holder),
                accessor is not None,
            )
        )


def _owner(scope: Scope) -> str | None:
    return scope.full_name if isinstance(scope, Class) else None
