"""Builds the module, class, variable and cross-reference records of a library."""

from collections.abc import Iterator
from dataclasses import replace

from sigmart_pipelines.readers.records import (
    Class,
    CrossRef,
    DeadName,
    Deprecation,
    Diagnostic,
    Module,
    Variable,
)
from sigmart_pipelines.readers.source.emit.signatures import SignatureBuilder
from sigmart_pipelines.readers.source.infer.constructors import infer_constructor
from sigmart_pipelines.readers.source.infer.dead_names import find_dead_class, find_dead_proxy
from sigmart_pipelines.readers.source.infer.defaults import evaluate_variable
from sigmart_pipelines.readers.source.infer.deprecations import (
    find_deprecations,
    find_module_deprecation,
    message_for,
)
from sigmart_pipelines.readers.source.infer.descriptions import find_summary
from sigmart_pipelines.readers.source.infer.module_getattr import analyze_getattr
from sigmart_pipelines.readers.source.infer.own_use import is_own_use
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
)
from sigmart_pipelines.readers.source.resolve.assigned_callables import resolve_callable
from sigmart_pipelines.readers.source.resolve.dynamic_names import DynamicNames
from sigmart_pipelines.readers.source.resolve.lazy_names import add_lazy_names
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.source.resolve.patches import add_delegated_members, apply_patches
from sigmart_pipelines.readers.source.resolve.wrappers import is_replaced
from sigmart_pipelines.readers.syntax.annotations import find_aliased_type, modernize_annotation
from sigmart_pipelines.readers.syntax.naming import is_dunder, is_private, last_part, library_of

_INTERPRETER_NAMES = {
    *("__slots__", "__doc__", "__module__", "__match_args__"),
    *("__file__", "__path__", "__package__", "__loader__", "__spec__"),
}


def emit_modules(linker: Linker, origin: str, outlines: list[Outline]) -> Iterator[Module]:
    """Add the names that depend on other modules, and yield the records of some modules.

    Of a sibling library, only the definitions that this one re-exports are recorded.
    """
    still_open = {outline for outline in linker.own if add_lazy_names(linker, outline)}
    apply_patches(linker)
    for outline in linker.own:
        for *_, binding in outline.bindings.values():
            if isinstance(binding, ClassBinding) and binding.decorators:
                add_delegated_members(linker, binding)
    linker.clear_caches()
    signatures, dynamic_names = SignatureBuilder(linker), DynamicNames(linker, origin)
    for outline in outlines:
        name = outline.full_name
        module = Module(name, outline.is_read, outline.is_package, outline.file)
        module.diagnostics = [*outline.diagnostics]
        try:
            module.is_open = outline in still_open or linker.exports.has_unknown_star(outline)
            _ModuleBuilder(signatures, dynamic_names, module).add_module(outline)
        except (RecursionError, ValueError) as error:  # deep nesting, or an enormous integer
            message = (
                f"module {name} was skipped because its names could not be resolved ({error})."
            )
            problem = Diagnostic(origin, "warning", "unreadable_module", message)
            module = Module(name, False, outline.is_package, outline.file, diagnostics=[problem])
        yield module
    linker.clear_caches()  # frees them now, although the linker is in a reference cycle


class _ModuleBuilder:
    """Fills in the record of one module."""

    def __init__(
        self, signatures: SignatureBuilder, dynamic_names: DynamicNames, module: Module
    ) -> None:
        self.dynamic_names = dynamic_names
        self.linker = signatures.linker
        self.signatures = signatures
        self.module = module

    def add_module(self, outline: Outline) -> None:
        """Add every name that the module binds or exports."""
        exports = self.linker.exports
        self.module.diagnostics += self.dynamic_names.build_attribute_diagnostics(outline)
        self.module.diagnostics += self.dynamic_names.build_doubt_diagnostics(outline)
        if not self.module.is_open:
            self.module.diagnostics += self.dynamic_names.build_diagnostics(
                outline, outline.full_name
            )
        for name in [*outline.bindings | exports.expand_stars(outline)]:
            self._add_name(outline, name)
        if outline.all_edits or "__all__" in outline.global_names:
            self.module.variables.append(Variable(f"{outline.full_name}.__all__", "__all__", None))
        handled = self._add_getattr_facts(outline)
        if notice := find_module_deprecation(self.linker, outline):
            self.module.deprecations.append(notice._replace(full_name=outline.full_name))
        for name in sorted(exports.resolve_all(outline).known - handled):
            full_name = f"{outline.full_name}.{name}"
            is_known = self.linker.list_bindings(outline, name) or full_name in self.linker.modules
            if is_known or not name.isidentifier():
                continue
            if self._may_have(outline, name):
                self.module.variables.append(Variable(full_name, name, None))
            else:
                self._report_undefined(full_name, "listed in __all__, but not defined")

    def _add_getattr_facts(self, outline: Outline) -> set[str]:
        """Add what `__getattr__` deprecates or cannot provide, and return those names."""
        deprecations, refused = analyze_getattr(self.linker, outline)
        missing = [
            DeadName(f"{outline.full_name}.{name}", "missing_target")
            for name in sorted(outline.missing_targets)
        ]
        found: dict[str, DeadName | Deprecation] = {}
        facts: list[DeadName | Deprecation] = [*refused, *deprecations, *missing]
        for fact in facts:
            name = last_part(fact.full_name)
            bindings = self.linker.list_bindings(outline, name)
            # Python calls the hook only for a name that the module lacks.
            if all(binding.certainty >= Certainty.TYPE_CHECKING for binding in bindings):
                found.setdefault(name, fact)
        for name, fact in found.items():
            is_module = fact.full_name in self.linker.modules
            if isinstance(fact, Deprecation):
                self.module.deprecations.append(fact)
                if not is_module and not self.linker.list_bindings(outline, name):
                    self.module.variables.append(Variable(fact.full_name, name, None))
            elif not is_module:
                self.module.dead_names.append(fact)
        return set(found)

    def _may_have(self, module: Outline, name: str) -> bool:
        """Return whether the module may have the name although no statement binds it."""
        return (
            not module.is_read
            or (module.is_listed_in_stub and bool(module.stars))  # the stub may omit some
            or self.linker.exports.has_unknown_star(module)
            or self.dynamic_names.may_bind(module, name)
        )

    def _is_missing(self, target: Target) -> bool:
        """Return whether an import names something that a module of this library lacks."""
        if not isinstance(target, External):
            return False
        holder, _, name = target.full_name.rpartition(".")
        source = self.linker.modules.get(holder)
        # In a package, the name may belong to a module that is generated at build time.
        if source is None or source.is_package or is_dunder(name):
            return False
        return not (self.linker.list_bindings(source, name) or self._may_have(source, name))

    def _report_undefined(self, full_name: str, message: str) -> None:
        self.module.diagnostics.append(
            Diagnostic(
                self.dynamic_names.origin, "info", "undefined_export", message, name=full_name
            )
        )

    def _add_name(self, scope: Scope, name: str) -> None:
        chosen = self.linker.resolve_binding(scope, name)
        if chosen is None or name in scope.deleted or name == "__all__":
            return
        binding, target = chosen
        if isinstance(scope, ClassBinding) and self._restates_inherited(scope, binding):
            return
        if isinstance(target, FunctionBinding | ClassBinding) and self._belongs_here(
            target, scope, name
        ):
            binding = target
        if isinstance(binding, FunctionBinding) and is_replaced(self.linker, binding):
            variable = Variable(f"{scope.full_name}.{name}", name, _owner(scope), line=binding.line)
            self.module.variables.append(variable)
        elif isinstance(binding, FunctionBinding):
            self.signatures.add_function(self.module, binding, scope, name)
        elif isinstance(binding, ClassBinding):
            self._add_class(binding, scope, name)
        elif isinstance(binding, Import) and isinstance(scope, Outline):
            reason = self.linker.exports.find_export_reason(scope, name, target)
            if (
                reason
                and self._is_missing(target)
                and binding.certainty < Certainty.TYPE_CHECKING
                and len(self.linker.list_bindings(scope, name)) == 1
                and not self._may_have(scope, name)
            ):
                message = f"imports {target.full_name}, which is not defined"
                self._report_undefined(f"{scope.full_name}.{name}", message)
                reason = None
            own_use = not is_private(scope.full_name) and is_own_use(
                self.linker, scope, binding, reason
            )
            self.module.cross_refs.append(
                CrossRef(name, self._import_target_name(binding, target), reason, own_use or None)
            )
        elif isinstance(target, FunctionBinding) and _owner(scope) and not _owner(target.scope):
            self.signatures.add_function(self.module, target, scope, name)
        elif isinstance(binding, Assignment) and not isinstance(
            target, FunctionBinding | ClassBinding | Outline
        ):
            self._add_assigned(scope, binding, target)
        else:
            alias_of = None if binding is target else target.full_name
            full_name = f"{scope.full_name}.{name}"
            self.module.variables.append(
                Variable(full_name, name, _owner(scope), alias_of=alias_of)
            )

    def _belongs_here(
        self, definition: FunctionBinding | ClassBinding, scope: Scope, name: str
    ) -> bool:
        """Return whether this name is the only one under which the definition is recorded."""
        if definition.full_name == f"{scope.full_name}.{name}":
            return True
        if self._is_in_sibling(definition) and isinstance(scope, Outline):
            return self.linker.exports.find_export_reason(scope, name, definition) is not None
        may_move = isinstance(scope, Outline) or isinstance(definition, FunctionBinding)
        return may_move and not self.linker.is_current(definition)

    def _is_in_sibling(self, definition: Binding) -> bool:
        return library_of(definition.outline.full_name) in self.linker.siblings

    @staticmethod
    def _import_target_name(statement: Import, target: Target) -> str:
        """Name an import's target. A variable that copies another keeps the imported name."""
        is_copy = isinstance(target, Assignment) and target.name != statement.attribute
        if statement.attribute and (is_copy or isinstance(target, External)):
            return f"{statement.module}.{statement.attribute}"
        return target.full_name

    def _restates_inherited(self, class_: ClassBinding, binding: Binding) -> bool:
        """Return whether the binding only redeclares a member that a base class provides."""
        is_instance = isinstance(binding, Assignment) and binding.is_instance
        is_bare = isinstance(binding, Assignment) and binding.annotation and not binding.value
        if binding.certainty < Certainty.TYPE_CHECKING and not is_instance and not is_bare:
            return False
        for base in self.linker.mro(class_)[1:]:
            found = (
                base.bindings.get(binding.name, [None])[0] if type(base) is ClassBinding else None
            )
            if found and (
                is_instance or (type(found) is FunctionBinding and not found.outline.is_stub)
            ):
                return True
        return False

    def _add_class(self, class_: ClassBinding, scope: Scope, name: str) -> None:
        full_name = f"{scope.full_name}.{name}"
        named = class_ if class_.full_name == full_name else replace(class_, name=name, scope=scope)
        bases = [base.full_name for base in self.linker.resolve_bases(class_)]
        ancestors = [base.full_name for base in self.linker.mro(class_)[1:]]
        mro = list(dict.fromkeys([full_name, *ancestors]))
        notices = find_deprecations(self.linker, class_)
        line = class_.line if class_.outline.file == self.module.file else None
        position, first_notice = len(self.module.classes), len(self.module.deprecations)
        self.module.diagnostics += self.dynamic_names.build_diagnostics(class_, full_name)
        constructor = infer_constructor(self.linker, class_)
        for member in class_.bindings:
            if constructor is None or member != constructor.name:
                self._add_name(named, member)
        if constructor:
            self.module.signatures.append(
                self.signatures.build_constructor(named, constructor, notices)
            )
        # A class is deprecated if its own constructor is.
        constructors = (f"{full_name}.__init__", f"{full_name}.__new__")
        inherited = [
            notice
            for notice in self.module.deprecations[first_notice:]
            if notice.full_name in constructors
        ]
        fields = {field.arg.name for field in constructor.fields} if constructor else set()
        self.module.deprecations += [
            notice._replace(full_name=full_name)
            for notice in notices
            if notice.param is None or notice.param in fields or notice.evidence == "decorator"
        ]
        found = self.signatures.warnings.of_class(class_, notices)
        self.module.warnings += [warning._replace(full_name=full_name) for warning in found]
        message, summary = message_for(notices + inherited), find_summary(self.linker, class_)
        record = Class(full_name, name, _owner(scope), bases, mro, line, message, summary)
        self.module.classes.insert(position, record)
        if dead := find_dead_class(self.linker, class_, full_name):
            self.module.dead_names.append(dead)

    def _is_module_function(self, function: FunctionBinding, holder: Assignment) -> bool:
        """Return whether the assignment is just `staticmethod(function)`, and so an alias."""
        inner = (holder.value or "").removeprefix("staticmethod(").removesuffix(")")
        return (
            _owner(function.scope) is None
            and not self._is_in_sibling(function)
            and self.linker.resolve_at(holder, inner) is function
            and self.linker.is_current(function)
        )

    def _add_assigned(self, scope: Scope, variable: Assignment, target: Target) -> None:
        name, returns = variable.name, self.signatures.returns
        holder = target if isinstance(target, Assignment) else variable
        if created := resolve_callable(self.linker, holder):
            function, kind = created
            if kind == "staticmethod" and self._is_module_function(function, holder):
                alias = Variable(f"{scope.full_name}.{name}", name, _owner(scope))
                self.module.variables.append(alias._replace(alias_of=function.full_name))
                return
            self.signatures.add_function(self.module, function, scope, name, kind)
            return
        if name in _INTERPRETER_NAMES:
            return
        if dead := find_dead_proxy(self.linker, holder, f"{scope.full_name}.{name}"):
            self.module.dead_names.append(dead)
        accessor = returns.find_accessor_class(holder)
        self.module.variables.append(
            Variable(
                f"{scope.full_name}.{name}",
                name,
                _owner(scope),
                modernize_annotation(variable.annotation) if variable.annotation else None,
                evaluate_variable(self.linker, variable),
                target.full_name if isinstance(target, External) else None,
                accessor.full_name if accessor else returns.infer_variable_type(holder),
                accessor is not None,
                find_aliased_type(variable.value, variable.annotation),
                variable.line if variable.outline is scope.outline else None,
            )
        )


def _owner(scope: Scope) -> str | None:
    return scope.full_name if isinstance(scope, ClassBinding) else None
