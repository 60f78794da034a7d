"""Follows a class or module through the library's code, to find the attributes set on it."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    called_name,
    keyword_arguments,
    parse_cached,
    short_name,
    string_value,
)
from sigmart_pipelines.readers.source.model import (
    Assignment,
    ClassBinding,
    FunctionBinding,
    Outline,
    Scope,
    memoized,
)
from sigmart_pipelines.readers.source.parse.namespace import find_module_key
from sigmart_pipelines.readers.source.parse.side_effects import find_bound_names
from sigmart_pipelines.readers.source.resolve.dynamic_names.effects import (
    collect_effects,
    find_dotted_names,
    list_escaped,
)
from sigmart_pipelines.readers.source.resolve.dynamic_names.patterns import (
    ANY_PATTERN,
    PatternEvaluator,
    Patterns,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

Write = tuple[Scope, Patterns]
ScopesByName = dict[str, list[Scope]]  # by variable; a `__dict__` counts as its owner

_LISTS_MEMBERS = {"vars", "dir", "getmembers"}
# Functions that bind no name in a module or namespace that they are given.
_ONLY_READ = {
    *_LISTS_MEMBERS,
    *("getattr", "hasattr", "delattr", "isinstance", "len", "list", "set", "tuple", "sorted"),
    *("dict", "copy", "iter", "print", "eval", "__import__", "format_map", "get_type_hints"),
    *("testmod", "DocTestSuite", "timeit", "Timer"),
}
_MAX_CALLS = 3


class KnownArguments(NamedTuple):
    """What is known about a call's arguments, by parameter name."""

    scopes: ScopesByName
    patterns: dict[str, Patterns]
    shared: Outline | None = None  # the module whose code started by sharing its own namespace


def trace_writes(
    linker: Linker, function: FunctionBinding, known_arguments: KnownArguments, depth: int = 0
) -> Iterator[Write]:
    """Yield each scope on which a call may set attributes, with the patterns of their names."""
    if depth <= _MAX_CALLS and (
        known_arguments.scopes
        or known_arguments.shared
        or not function.name
        or _may_write(function)
    ):
        yield from WriteTracer(linker, function, known_arguments).find_writes(depth)


@memoized
def _may_write(function: FunctionBinding) -> bool:
    """Return whether the function may change a class even if it is not passed one."""
    for node in function.search():
        match node:
            case ast.Call(ast.Name("setattr")) | ast.Expr(ast.Call(ast.Name(), [], [])):
                return True
            case ast.Attribute(ast.Name(name), _, ast.Store()) if name.lstrip("_")[:1].isupper():
                return True
    return False


class WriteTracer:
    """Traces the attribute writes of one call of one function."""

    def __init__(
        self, linker: Linker, function: FunctionBinding, known_arguments: KnownArguments
    ) -> None:
        self.linker = linker
        self.function = function
        self.scopes = known_arguments.scopes
        self.shared = known_arguments.shared
        self.effects = collect_effects(function)
        self.evaluator = PatternEvaluator(linker, function, known_arguments.patterns)

    def find_writes(self, depth: int) -> Iterator[Write]:
        """Yield the writes of the body, and of the library's functions that it calls."""
        items = [item for item in self.effects.items if self._is_namespace(item[0])]
        for holder, name in self.effects.attributes + items:
            for scope in self._resolve_scopes(holder):
                if not self._is_member_already(name, scope):
                    yield scope, self.evaluator.evaluate_patterns(name)
        for base, subclass in self.effects.subclassed:  # it may be returned in the class's place
            for scope in self.scopes.get(dotted_name(base) or "", ()):
                yield scope, self._list_added_members(subclass, base) if subclass else ANY_PATTERN
        for call in self.effects.calls:
            yield from self._trace_call(call, depth)
        if self.shared:  # assigning to `sys.modules[name]` replaces the module
            entries = [ast.Subscript(table, key) for table, key in self.effects.items]
            yield from self._lose_track([*list_escaped(self.function), *entries])

    def _list_added_members(self, subclass: ast.ClassDef, base: ast.expr) -> Patterns:
        """List what a subclass has beyond one of its bases: its own members, and its mixins'."""
        passed = (dotted_name(argument) for call in self.effects.calls for argument in call.args)
        if subclass.keywords or subclass.decorator_list or subclass.name in passed:
            return ANY_PATTERN
        names = {name for statement in subclass.body for name in find_bound_names(statement)}
        names.update(
            string_value(name) or "*"
            for holder, name in self.effects.attributes
            if dotted_name(holder) == subclass.name
        )
        for other in (node for node in subclass.bases if node is not base):
            mixin = self.linker.resolve(self.function.scope, dotted_name(other) or "")
            for ancestor in self.linker.mro(mixin)[:-1] if type(mixin) is ClassBinding else [None]:
                names.update(ancestor.bindings if isinstance(ancestor, ClassBinding) else "*")
        return ANY_PATTERN if names & {"*", "__getattr__"} else frozenset(names)

    def _lose_track(self, values: Iterable[ast.expr]) -> Iterator[Write]:
        """Let the shared module gain any name if it goes to code that is not followed."""
        if self.shared and any(self.shared in self._resolve_scopes(value) for value in values):
            yield self.shared, ANY_PATTERN

    def _trace_call(self, call: ast.Call, depth: int) -> Iterator[Write]:
        path = dotted_name(call.func) or ""
        owners = (
            self._resolve_scopes(call.func.value) if isinstance(call.func, ast.Attribute) else []
        )
        callee = self.linker.resolve(self.function.scope, path) if path else None
        if owners and isinstance(owners[0], ClassBinding):
            callee = self.linker.resolve_member(owners[0], short_name(call.func))
        is_created = self.shared is not None and isinstance(callee, ClassBinding)
        if callee and is_created:
            callee = self.linker.resolve_member(callee, "__init__")
        arguments = [*call.args, *keyword_arguments(call).values()]
        if not isinstance(callee, FunctionBinding):
            yield from self._lose_track([] if called_name(call) in _ONLY_READ else arguments)
            return
        is_bound = is_created or "classmethod" in callee.decorators
        passed = _bind_arguments(callee, call, skipped=is_bound)
        is_followed = depth < _MAX_CALLS and not callee.outline.is_stub and not callee.is_assigned
        followed = [passed.get(name) for name in callee.params if is_followed]
        yield from self._lose_track(argument for argument in arguments if argument not in followed)
        scopes = {
            name: found
            for name, argument in passed.items()
            if (found := self._resolve_scopes(argument))
        }
        if is_bound and not is_created and owners and callee.args:
            scopes[callee.args[0].name] = owners
        if not (scopes or self.shared or _may_write(callee)):
            return
        patterns = self.evaluate_arguments(callee, call, skipped=is_bound)
        is_shared = self.shared and (
            any(self.shared in found for found in scopes.values())
            or any(self.shared.full_name in found for found in patterns.values())
        )
        if is_shared or not self.shared:
            known_arguments = KnownArguments(scopes, patterns, self.shared)
            yield from trace_writes(self.linker, callee, known_arguments, depth + 1)

    def evaluate_arguments(
        self, callee: FunctionBinding, call: ast.Call, skipped: int = 0
    ) -> dict[str, Patterns]:
        """Evaluate a call's arguments and the callee's string defaults to patterns."""
        passed = _bind_arguments(callee, call, skipped)
        patterns = {name: self.evaluator.evaluate_patterns(node) for name, node in passed.items()}
        if not any(isinstance(argument, ast.Starred) for argument in call.args) and all(
            keyword.arg for keyword in call.keywords
        ):
            for arg in callee.args:
                if arg.name not in passed and arg.default and arg.default[0] in "'\"":
                    patterns[arg.name] = self.evaluator.evaluate_patterns(parse_cached(arg.default))
        return patterns

    def _resolve_scopes(self, node: ast.expr, depth: int = 0) -> list[Scope]:
        """List the classes and modules to which the expression may refer."""
        match node:
            case ast.Call(ast.Name("globals"), []):
                return [self.function.outline]
            case ast.Call(ast.Name("locals" | "vars"), []):
                return [] if self.function.name else [self.function.scope]
            case ast.Call(ast.Name("vars"), [holder]) | ast.Attribute(holder, "__dict__"):
                return self._resolve_scopes(holder, depth)
            case ast.Call(ast.Attribute(_, "__new__")) if self.function.name == "__new__":
                return [scope for found in self.scopes.values() for scope in found][:1]
            case ast.BoolOp(_, [first, second]) | ast.IfExp(_, first, second) if self.shared:
                return self._resolve_scopes(first, depth) + self._resolve_scopes(second, depth)
        if self.shared and (key := find_module_key(node)):
            is_shared = self.shared.full_name in self.evaluator.evaluate_patterns(key)
            return [self.shared] if is_shared else []
        name = dotted_name(node)
        return self._resolve_named_scopes(name, depth) if name and depth < _MAX_CALLS else []

    def _resolve_named_scopes(self, name: str, depth: int) -> list[Scope]:
        if name in self.scopes:
            return self.scopes[name]
        values, loops = self.effects.values.get(name, ()), self.effects.loops.get(name, ())
        if values or loops:
            listed = [
                scope
                for source in loops
                for scope in self._resolve_iterated_classes(source, depth + 1)
            ]
            return listed + [
                scope for value in values for scope in self._resolve_scopes(value, depth + 1)
            ]
        if any(arg.name == name.partition(".")[0] for arg in self.function.args):
            return []
        if name in self.function.outline.namespace_aliases:
            return [self.function.outline]
        found = self.linker.resolve(self.function.scope, name)
        return [found] if isinstance(found, ClassBinding | Outline) else []

    def _resolve_iterated_classes(self, source: ast.expr, depth: int) -> list[Scope]:
        """List the classes over which a loop may iterate."""
        found: list[Scope] = []
        for name in find_dotted_names(source) if depth < _MAX_CALLS else ():
            found += self._resolve_named_scopes(name, depth)
            table = self.linker.resolve(self.function.scope, name)
            if isinstance(table, Assignment) and (node := parse_cached(table.value or "")):
                targets = (
                    self.linker.resolve_at(table, item_name)
                    for item_name in find_dotted_names(node)
                )
                found += [target for target in targets if isinstance(target, ClassBinding)]
        return [scope for scope in found if isinstance(scope, ClassBinding)]

    def _is_namespace(self, node: ast.expr) -> bool:
        """Return whether setting an item on it sets an attribute, unlike `Registry[key] = x`."""
        name = dotted_name(node) or ""
        is_shared = self.shared is not None and self.shared in self._resolve_scopes(node)
        return not name or name.endswith(".__dict__") or name in self.scopes or is_shared

    def _is_member_already(self, name: ast.expr, scope: Scope) -> bool:
        """Detect `for name in vars(cls): setattr(cls, name, ...)`, which adds no new name."""
        variable = dotted_name(name) or ""
        sources = self.effects.loops.get(variable, [])
        if not sources or variable in self.effects.values:
            return False
        return all(
            any(self._lists_members_of(node, scope) for node in ast.walk(source))
            for source in sources
        )

    def _lists_members_of(self, node: ast.AST, scope: Scope) -> bool:
        match node:
            case ast.Call(function, [holder, *_]) if short_name(function) in _LISTS_MEMBERS:
                return scope in self._resolve_scopes(holder)
            case ast.Attribute(holder, "__dict__" | "items" | "keys"):
                return scope in self._resolve_scopes(holder)
        return False


def _bind_arguments(callee: FunctionBinding, call: ast.Call, skipped: int) -> dict[str, ast.expr]:
    names = [arg.name for arg in callee.args[skipped:] if arg.kind.startswith("positional")]
    return bind_arguments(call, names)
