"""Follows a class or module through the library's code, to see what is set on it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.late.effects import effects_of, names_in
from sigmart_pipelines.readers.source.late.patterns import ANYTHING, Patterns, Spelling
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Class,
    Function,
    Outline,
    Outside,
    Scope,
    expression,
    keywords_of,
    short_name,
)
from sigmart_pipelines.readers.syntax.values import dotted_name

Write = tuple[Scope, Patterns]
Holders = dict[str, list[Scope]]  # by variable; a namespace's dict stands for its owner

# Signs that a function which is handed no class may still find one to change.
_MAY_WRITE = re.compile(r"setattr\(|^[ \t]*(?:_?[A-Z]\w*\.\w+ *=[^=]|\w+\(\)$)", re.MULTILINE)
_LISTS_MEMBERS = {"vars", "dir", "getmembers"}
_MAX_CALLS = 3


class Given(NamedTuple):
    """What is known of a call's arguments, by parameter."""

    holders: Holders
    patterns: dict[str, Patterns]


def writes_of(linker: Linker, function: Function, given: Given, depth: int = 0) -> Iterator[Write]:
    if depth <= _MAX_CALLS and (given.holders or not function.name or _may_write(function)):
        yield from Trace(linker, function, given).writes(depth)


@cached_for_library
def _may_write(function: Function) -> bool:
    return _MAY_WRITE.search(function.code) is not None


class Trace:
    def __init__(self, linker: Linker, function: Function, given: Given) -> None:
        self.linker = linker
        self.function = function
        self.holders = given.holders
        self.effects = effects_of(function)
        self.spelling = Spelling(linker, function, given.patterns)

    def writes(self, depth: int) -> Iterator[Write]:
        items = [item for item in self.effects.items if self._is_namespace(item[0])]
        for holder, name in self.effects.attributes + items:
            for scope in self._scopes(holder):
                if not self._is_member_already(name, scope):
                    yield scope, self.spelling.of(name)
        for base in self.effects.subclassed:  # a subclass may be returned in the class's place
            yield from (
                (scope, ANYTHING) for scope in self.holders.get(dotted_name(base) or "", ())
            )
        for call in self.effects.calls:
            yield from self._through(call, depth)

    def _through(self, call: ast.Call, depth: int) -> Iterator[Write]:
        path = dotted_name(call.func) or ""
        owners = self._scopes(call.func.value) if isinstance(call.func, ast.Attribute) else []
        callee = self.linker.resolve(self.function.scope, path) if path else None
        if owners and isinstance(owners[0], Class):
            callee = self.linker.member(owners[0], short_name(call.func))
        if isinstance(callee, Function):
            is_bound = "classmethod" in callee.decorators
            passed = _passed(callee, call, skipped=is_bound)
            holders = {
                name: found
                for name, argument in passed.items()
                if (found := self._scopes(argument))
            }
            if is_bound and owners and callee.args:
                holders[callee.args[0].name] = owners
            if holders or _may_write(callee):
                given = Given(holders, self.patterns_given(callee, call, skipped=is_bound))
                yield from writes_of(self.linker, callee, given, depth + 1)
        elif isinstance(callee, Outside) and not self.function.name:
            for argument in filter(_is_own_namespace, call.args):
                yield from ((scope, ANYTHING) for scope in self._scopes(argument))

    def patterns_given(
        self, callee: Function, call: ast.Call, skipped: int = 0
    ) -> dict[str, Patterns]:
        passed = _passed(callee, call, skipped)
        patterns = {name: self.spelling.of(node) for name, node in passed.items()}
        if not any(isinstance(argument, ast.Starred) for argument in call.args) and all(
            keyword.arg for keyword in call.keywords
        ):
            for arg in callee.args:
                if arg.name not in passed and arg.default and arg.default[0] in "'\"":
                    patterns[arg.name] = self.spelling.of(expression(arg.default))
        return patterns

    def _scopes(self, node: ast.expr, depth: int = 0) -> list[Scope]:
        """The classes and modules that the expression may be."""
        match node:
            case ast.Call(ast.Name("globals"), []):
                return [self.function.outline]
            case ast.Call(ast.Name("locals" | "vars"), []):
                return [] if self.function.name else [self.function.scope]
            case ast.Call(ast.Name("vars"), [holder]) | ast.Attribute(holder, "__dict__"):
                return self._scopes(holder, depth)
            case ast.Call(ast.Attribute(_, "__new__")) if self.function.name == "__new__":
                return [scope for found in self.holders.values() for scope in found][:1]
        name = dotted_name(node)
        return self._named(name, depth) if name and depth < _MAX_CALLS else []

    def _named(self, name: str, depth: int) -> list[Scope]:
        if name in self.holders:
            return self.holders[name]
        values, loops = self.effects.values.get(name, ()), self.effects.loops.get(name, ())
        if values or loops:
            listed = [scope for source in loops for scope in self._listed(source, depth + 1)]
            return listed + [scope for value in values for scope in self._scopes(value, depth + 1)]
        if any(arg.name == name.partition(".")[0] for arg in self.function.args):
            return []
        found = self.linker.resolve(self.function.scope, name)
        return [found] if isinstance(found, Class | Outline) else []

    def _listed(self, source: ast.expr, depth: int) -> list[Scope]:
        """The classes that a loop may run over."""
        found: list[Scope] = []
        for name in names_in(source) if depth < _MAX_CALLS else ():
            found += self._named(name, depth)
            table = self.linker.resolve(self.function.scope, name)
            if isinstance(table, Assignment) and (node := expression(table.value or "")):
                targets = (self.linker.resolve_at(table, item_name) for item_name in names_in(node))
                found += [target for target in targets if isinstance(target, Class)]
        return [scope for scope in found if isinstance(scope, Class)]

    def _is_namespace(self, node: ast.expr) -> bool:
        """An item that is set on a class itself, as on a registry, is no attribute."""
        name = dotted_name(node) or ""
        return not name or name.endswith(".__dict__") or name in self.holders

    def _is_member_already(self, name: ast.expr, scope: Scope) -> bool:
        """`for name in vars(cls): setattr(cls, name, ...)` only wraps what is there."""
        variable = dotted_name(name) or ""
        sources = self.effects.loops.get(variable, [])
        if not sources or variable in self.effects.values:
            return False
        return all(any(self._lists(node, scope) for node in ast.walk(source)) for source in sources)

    def _lists(self, node: ast.AST, scope: Scope) -> bool:
        match node:
            case ast.Call(function, [holder, *_]) if short_name(function) in _LISTS_MEMBERS:
                return scope in self._scopes(holder)
            case ast.Attribute(holder, "__dict__" | "items" | "keys"):
                return scope in self._scopes(holder)
        return False


def _passed(callee: Function, call: ast.Call, skipped: int) -> dict[str, ast.expr]:
    names = [arg.name for arg in callee.args[skipped:] if arg.kind.startswith("positional")]
    return dict(zip(names, call.args, strict=False)) | keywords_of(call)


def _is_own_namespace(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node) in ("globals()", "locals()", "vars()")
