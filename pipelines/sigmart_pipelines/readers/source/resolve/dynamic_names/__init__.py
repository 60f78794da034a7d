"""Finds dynamic names: those that a class or module may get only when its code runs.

Such names are not recorded as members, since that would be a guess. Each is recorded as a
diagnostic whose name is a glob pattern, so that the diff does not report its absence as a removal.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial

from sigmart_pipelines.readers.records import Diagnostic
from sigmart_pipelines.readers.source.expressions import called_name
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Certainty,
    ClassBinding,
    FunctionBinding,
    Import,
    Outline,
    Scope,
    iter_classes,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.dynamic_names.class_hooks import (
    find_generated_members,
    has_metaclass_getattr,
)
from sigmart_pipelines.readers.source.resolve.dynamic_names.patterns import ANY_PATTERN
from sigmart_pipelines.readers.source.resolve.dynamic_names.tracing import (
    KnownArguments,
    Write,
    trace_writes,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import is_dunder

_PATTERN = re.compile(r"[\w*]+")
_NOT_METHODS = re.compile(
    r"__(doc|module|name|qualname|all|slots|signature|annotations|dict|class|init|new|version)__"
)
_SERVES_NAMES = {"__getattr__", "__class__"}
_SKIPPED = "this name is omitted, because it is deleted or defined in a branch that never runs"
_ASSIGNED = "the code sets this attribute on some object, so its absence is not proof of removal"
_DOUBTED = "only a stub or some branches bind this name, so it may not exist at run time"
_MESSAGE = "a matching name may be created at run time, so its absence is not proof of removal"


class DynamicNames:
    """The patterns of the dynamic names in each module and class of a library."""

    def __init__(self, linker: Linker, origin: str) -> None:
        self.origin = origin
        self.linker = linker
        self._patterns: dict[Scope, set[str]] = defaultdict(set)
        for module in linker.recorded:
            with suppress(RecursionError):  # reported when the module is emitted
                for scope, patterns in self._find_module_writes(module):
                    self._patterns[scope] |= patterns

    def _find_module_writes(self, module: Outline) -> Iterator[Write]:
        for callee, statement in module.executed_statements:
            if callee in (None, "setattr") or self._may_write(callee or "", statement):
                yield from trace_writes(self.linker, statement, KnownArguments({}, {}))
        for user in module.namespace_users:
            for scope, patterns in trace_writes(self.linker, user, KnownArguments({}, {}, module)):
                if scope is module:
                    yield scope, ANY_PATTERN if patterns & _SERVES_NAMES else patterns
        for class_ in iter_classes(module):
            yield from find_generated_members(self.linker, class_)

    def _may_write(self, callee: str, call: FunctionBinding) -> bool:
        if isinstance(self.linker.resolve(call.scope, callee), FunctionBinding):
            return True
        return any(map(call.mentions, ("globals", "locals", "vars")))

    def build_diagnostics(self, scope: Scope, full_name: str) -> list[Diagnostic]:
        """Build a diagnostic for each name or pattern that the scope's record may be missing."""
        patterns = self._collect_patterns(scope, set())
        note = partial(Diagnostic, self.origin, "info", message=_MESSAGE)
        notes = [
            note("run_time_name", name=f"{full_name}.{pattern}")
            for pattern in (["*"] if "*" in patterns else sorted(patterns))
            if self._is_worth_reporting(scope, pattern)
        ]
        if isinstance(scope, ClassBinding) and (
            _sets_attributes_by_name(scope) or has_metaclass_getattr(self.linker, scope)
        ):
            notes.append(note("run_time_attribute", name=f"{full_name}.*"))
        # Other tools' dumps may list these names, so record why this snapshot lacks them.
        notes += [
            note("skipped_name", message=_SKIPPED, name=f"{full_name}.{name}")
            for name in sorted(scope.skipped_names | scope.deleted)
            if name[0] not in "_*" and (name in scope.deleted or name not in scope.bindings)
        ]
        return notes

    def build_attribute_diagnostics(self, module: Outline) -> list[Diagnostic]:
        """Build a diagnostic for each attribute that the module sets on objects of any class."""
        return [
            Diagnostic(self.origin, "info", "run_time_attribute", _ASSIGNED, f"*.{name}")
            for name in sorted(module.assigned_attributes)
            if name.isidentifier() and not name.startswith("_")
        ]

    def build_doubt_diagnostics(self, module: Outline) -> list[Diagnostic]:
        """Build a diagnostic for each public name that is recorded, but may never be bound."""
        listed = self.linker.exports.resolve_all(module).known
        return [
            Diagnostic(self.origin, "info", "run_time_doubt", _DOUBTED, bindings[0].full_name)
            for name, bindings in module.bindings.items()
            if name[0] != "_" and name not in listed and self._is_doubtful(module, bindings)
        ]

    def _is_doubtful(self, module: Outline, bindings: list[Binding]) -> bool:
        certainties = {binding.certainty for binding in bindings}
        if Certainty.UNCONDITIONAL in certainties or type(bindings[0]) is Import:
            return False
        if min(certainties) is Certainty.STUB:
            is_open = self.linker.exports.has_unknown_star(module) or not module.is_read
            is_starred = len(self.linker.list_bindings(module, bindings[0].name)) > len(bindings)
            return not (is_open or is_starred or self.may_bind(module, bindings[0].name))
        # A function in a branch is an optional feature, but a variable is seldom meant for users.
        return not {Certainty.CONDITIONAL, Certainty.FALLBACK} <= certainties and all(
            type(binding) is Assignment and not binding.runs_on_linux for binding in bindings
        )

    def may_bind(self, module: Outline, name: str) -> bool:
        """Return whether the module may get the name although no plain statement binds it."""
        # A stub may be incomplete, and a package's tests exist although they were not read.
        if module.is_stub or (module.is_package and name in ("test", "tests")):
            return True
        if module.is_dynamic or module.shares_namespace or "__getattr__" in module.bindings:
            return True
        # Compiled code can add names to a module that imports it, and nothing shows which.
        imported = filter(None, map(self.linker.modules.get, module.imported_modules))
        if any(other.is_compiled for other in imported):
            return True
        patches = (patch.name for other in self.linker.recorded for patch in other.patches)
        if any(patched.endswith(f".{name}") for patched in patches):
            return True
        patterns = self._collect_patterns(module, set()) | module.skipped_names
        return any(fnmatchcase(name, pattern) for pattern in patterns)

    def _collect_patterns(self, scope: Scope, seen: set[Scope]) -> set[str]:
        """Collect the scope's patterns, including those that its star imports bring in."""
        seen.add(scope)
        found = (self._patterns.get(scope, set()) | scope.indirect_names) - scope.deleted
        for star in scope.stars if isinstance(scope, Outline) else ():
            source = self.linker.modules.get(star.module)
            if (
                source
                and source not in seen
                and (
                    not self.linker.exports.resolve_all(source).is_complete
                    or "__all__" in self._patterns.get(source, ())
                )
            ):
                found |= self._collect_patterns(source, seen)
        return found

    def _is_worth_reporting(self, scope: Scope, pattern: str) -> bool:
        if not _PATTERN.fullmatch(pattern) or self.linker.list_bindings(scope, pattern):
            return False
        if pattern.startswith("_") and "*" not in pattern:
            is_special = isinstance(scope, ClassBinding) and is_dunder(pattern)
            return is_special and not _NOT_METHODS.fullmatch(pattern)
        return True


@memoized
def _sets_attributes_by_name(class_: ClassBinding) -> bool:
    constructor = class_.bindings.get("__init__", [None])[-1]
    if not isinstance(constructor, FunctionBinding):
        return False
    return any(map(_sets_computed_attribute, constructor.search("setattr", "__dict__", "vars")))


def _sets_computed_attribute(node: ast.AST) -> bool:
    match node:
        case ast.Call(_, [ast.Name("self"), name, *_]) if "setattr" in called_name(node):
            return not isinstance(name, ast.Constant)
        case ast.Attribute(holder) | ast.Subscript(holder):
            match holder:
                case ast.Attribute(ast.Name("self"), "__dict__"):
                    return True
                case ast.Call(ast.Name("vars"), [ast.Name("self")]):
                    return True
    return False
