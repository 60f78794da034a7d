"""Turns the linked outlines of a library into records."""

from collections.abc import Iterator
from dataclasses import replace

from sigmart_pipelines.readers.records import Class as ClassRecord
from sigmart_pipelines.readers.records import CrossRef, Diagnostic, Module, Variable
from sigmart_pipelines.readers.source.assigned import callable_of
from sigmart_pipelines.readers.source.caches import forget_library
from sigmart_pipelines.readers.source.defaults import constant_of
from sigmart_pipelines.readers.source.deprecations import deprecation_of
from sigmart_pipelines.readers.source.fields import generated_constructor
from sigmart_pipelines.readers.source.late import LateNames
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
from sigmart_pipelines.readers.source.patches import add_delegated, apply_patches
from sigmart_pipelines.readers.source.reach import hidden_modules
from sigmart_pipelines.readers.source.signatures import Signatures
from sigmart_pipelines.readers.syntax.annotations import modern_annotation_text
from sigmart_pipelines.readers.syntax.naming import is_dunder

_CLASS_SETTINGS = {"__slots__", "__doc__", "__module__", "__match_args__"}


def describe(
    outlines: dict[str, Outline],
    borrowed: dict[str, Outline],
    origin: str,
    names: list[str],
    is_large: bool,
) -> Iterator[Module]:
    """The modules called `names`.

    `borrowed` is a library beside this one, of which only what this one passes on is kept.
    """
    linker = Linker(borrowed | outlines)
    still_open = {name for name, outline in outlines.items() if add_lazy_names(linker, outline)}
    apply_patches(linker)
    for outline in outlines.values():
        for *_, binding in outline.bindings.values():
            if isinstance(binding, Class) and binding.decorators:
                add_delegated(linker, binding)
    linker.forget()
    signatures = Signatures(linker, hidden_modules(linker) if is_large else set())
    late = LateNames(linker, origin, signatures.hidden)
    for name in names:
        outline = outlines[name]
        module = Module(name, outline.is_read, outline.is_package, outline.file)
        module.diagnostics = [*outline.diagnostics]
        try:
            module.is_open = name in still_open or linker.exports.has_unknown_star(outline)
            _Description(signatures, late, module, set(borrowed)).add_module(outline)
        except (RecursionError, ValueError) as error:  # deep nesting, or an enormous integer
            message = f"{name} was skipped, as its definitions cannot be followed ({error})."
            problem = Diagnostic(origin, "warning", "unreadable_module", message)
            module = Module(name, False, outline.is_package, outline.file, diagnostics=[problem])
        yield module
    forget_library()


class _Description:
    def __init__(
        self, signatures: Signatures, late: LateNames, module: Module, borrowed: set[str]
    ) -> None:
        self.late = late
        self.linker = signatures.linker
        self.borrowed = borrowed
        self.signatures = signatures
        self.module = module

    def add_module(self, outline: Outline) -> None:
        exports = self.linker.exports
        if not self.module.is_open:
            self.module.diagnostics += self.late.notes(outline, outline.full_name)
        for name in [*outline.bindings | exports.starred(outline)]:
            self._add_name(outline, name)
        for name in sorted(exports.listed(outline).known):
            full_name = f"{outline.full_name}.{name}"
            is_known = self.linker.candidates(outline, name) or full_name in self.linker.modules
            if is_known or not name.isidentifier():
                continue
            if self._may_have(outline, name):
                self.module.variables.append(Variable(full_name, name, None))
            else:
                self._note_undefined(full_name, "in __all__, but not defined")

    def _may_have(self, module: Outline, name: str) -> bool:
        """Whether it may get a name that none of its statements binds."""
        return (
            not module.is_read
            or (module.is_declared and bool(module.stars))  # its stub need not list them all
            or self.linker.exports.has_unknown_star(module)
            or self.late.may_bind(module, name)
        )

    def _is_missing(self, target: Target) -> bool:
        """Whether an import leads to a module of this library that lacks the name."""
        if not isinstance(target, Outside):
            return False
        holder, _, name = target.full_name.rpartition(".")
        source = self.linker.modules.get(holder)
        # In a package, the name may be that of a module which the build makes.
        if source is None or source.is_package or is_dunder(name):
            return False
        return not (self.linker.candidates(source, name) or self._may_have(source, name))

    def _note_undefined(self, full_name: str, message: str) -> None:
        self.module.diagnostics.append(
            Diagnostic(self.late.origin, "info", "undefined_export", message, name=full_name)
        )

    def _add_name(self, scope: Scope, name: str) -> None:
        chosen = self.linker.chosen(scope, name)
        if chosen is None or name in scope.deleted or name == "__all__":
            return
        binding, target = chosen
        if isinstance(scope, Class) and self._restates_inherited(scope, binding):
            return
        if isinstance(target, Function | Class) and self._belongs_here(target, scope, name):
            binding = target
        if isinstance(binding, Function):
            self.module.signatures += self.signatures.of_function(binding, scope, name)
        elif isinstance(binding, Class):
            self._add_class(binding, scope, name)
        elif isinstance(binding, Import) and isinstance(scope, Outline):
            reason = self.linker.exports.reason(scope, name, target)
            if (
                reason
                and self._is_missing(target)
                and binding.standing < Standing.TYPING
                and len(self.linker.candidates(scope, name)) == 1
                and not self._may_have(scope, name)
            ):
                message = f"imports {target.full_name}, which is not defined"
                self._note_undefined(f"{scope.full_name}.{name}", message)
                reason = None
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

    def _belongs_here(self, definition: Function | Class, scope: Scope, name: str) -> bool:
        """Whether it is described under this name, as it has no other in the snapshot."""
        if definition.full_name == f"{scope.full_name}.{name}":
            return True
        if definition.outline.full_name in self.borrowed and isinstance(scope, Outline):
            return self.linker.exports.reason(scope, name, definition) is not None
        may_move = isinstance(scope, Outline) or isinstance(definition, Function)
        return may_move and not self.linker.is_current(definition)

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

    def _add_class(self, class_: Class, scope: Scope, name: str) -> None:
        full_name = f"{scope.full_name}.{name}"
        named = class_ if class_.full_name == full_name else replace(class_, name=name, scope=scope)
        bases = [base.full_name for base in self.linker.bases(class_)]
        ancestors = [base.full_name for base in self.linker.mro(class_)[1:]]
        mro = list(dict.fromkeys([full_name, *ancestors]))
        notice = deprecation_of(class_)
        line = class_.line if class_.outline.file == self.module.file else None
        self.module.classes.append(
            ClassRecord(full_name, name, _owner(scope), bases, mro, line, notice)
        )
        self.module.diagnostics += self.late.notes(class_, full_name)
        for member in class_.bindings:
            self._add_name(named, member)
        if constructor := generated_constructor(self.linker, class_):
            self.module.signatures.append(self.signatures.of_constructor(named, constructor))

    def _is_module_function(self, function: Function, holder: Assignment) -> bool:
        """Whether `holder` is just `staticmethod(function)`, and so another name for it."""
        inner = (holder.value or "").removeprefix("staticmethod(").removesuffix(")")
        return (
            _owner(function.scope) is None
            and function.outline.full_name not in self.borrowed
            and self.linker.resolve_at(holder, inner) is function
            and self.linker.is_current(function)
        )

    def _add_assigned(self, scope: Scope, variable: Assignment, target: Target) -> None:
        name, returns = variable.name, self.signatures.returns
        holder = target if isinstance(target, Assignment) else variable
        if made := callable_of(self.linker, holder):
            function, kind = made
            if kind == "staticmethod" and self._is_module_function(function, holder):
                alias = Variable(f"{scope.full_name}.{name}", name, _owner(scope))
                self.module.variables.append(alias._replace(alias_of=function.full_name))
                return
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
