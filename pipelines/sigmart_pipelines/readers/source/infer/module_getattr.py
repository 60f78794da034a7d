"""Finds the names that a module's `__getattr__` warns about or refuses."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sigmart_pipelines.readers.records import DeadName, Deprecation
from sigmart_pipelines.readers.source.expressions import callee_text, parse_cached, string_value
from sigmart_pipelines.readers.source.infer.deprecations.warnings import read_warning
from sigmart_pipelines.readers.source.infer.flow import Guard, Step, enclosing, flow_of
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.source.model import (
    Assignment,
    FunctionBinding,
    Outline,
    Scope,
)
from sigmart_pipelines.readers.source.parse.parameters import parse_args
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import is_dunder
from sigmart_pipelines.readers.syntax.values import dotted_name


class GetattrFacts(NamedTuple):
    """The deprecated and the dead names of one module."""

    deprecations: list[Deprecation]
    dead_names: list[DeadName]


def analyze_getattr(linker: Linker, module: Outline) -> GetattrFacts:
    """Read the branches of the module's `__getattr__` that handle particular names."""
    facts = GetattrFacts([], [])
    hook = _find_hook(linker, module)
    if hook is None or not hook.args:
        return facts
    flow = flow_of(hook)
    matcher = _NameMatcher(linker, module, hook)
    for call, step in flow.warnings:
        for name, known in matcher.match(step):
            if notice := read_warning(linker, hook, call, step, known):
                full_name = f"{module.full_name}.{name}"
                facts.deprecations.append(
                    notice._replace(evidence="module_getattr", full_name=full_name)
                )
    for step in flow.steps:
        if isinstance(step.node, ast.Raise) and step.guards:
            for name, known in matcher.match(step, is_exact=True):
                message = MessageReader(linker, hook, step, known).read(step.node.exc)
                facts.dead_names.append(DeadName(f"{module.full_name}.{name}", "refused", message))
    return facts


def _find_hook(linker: Linker, module: Outline) -> FunctionBinding | None:
    """Find the function, which a factory may have made, as in `__getattr__ = make(__name__)`."""
    chosen = (
        linker.resolve_binding(module, "__getattr__") if "__getattr__" in module.bindings else None
    )
    hook = chosen[1] if chosen else None
    if not isinstance(hook, Assignment):
        return hook if isinstance(hook, FunctionBinding) else None
    factory = linker.resolve_at(hook, callee_text(hook.value or ""))
    if not isinstance(factory, FunctionBinding):
        return None
    results = {name for name, is_called in factory.body.results if not is_called}
    for node in factory.statements():
        if isinstance(node, ast.FunctionDef) and node.name in results:
            inner = replace(factory.body, tree=node.body)
            return replace(factory, args=parse_args(node.args), body=inner)
    return None


class _NameMatcher:
    """Lists the names for which a statement of the hook runs."""

    def __init__(self, linker: Linker, module: Outline, hook: FunctionBinding) -> None:
        self.linker = linker
        self.module = module
        self.hook = hook
        self.flow = flow_of(hook)
        self.param = hook.args[0].name

    def match(self, step: Step, is_exact: bool = False) -> Iterator[tuple[str, dict[str, str]]]:
        """Yield each name, with the strings that variables then hold.

        With `is_exact`, the statement must not depend on any other condition.
        """
        guards = [*step.guards, *step.exits, *self._guard_clauses(step)]
        matches = [(guard, self._read_guard(guard)) for guard in guards]
        entries = next((found for _, found in reversed(matches) if found), {})
        for guard, found in matches:
            if opposite := self._read_guard(Guard(guard.test, not guard.truth)):
                entries = {name: value for name, value in entries.items() if name not in opposite}
            elif is_exact and not found and guard in step.guards and guard.truth:
                return
        for name, value in entries.items():
            if name.isidentifier() and not is_dunder(name):
                yield name, {self.param: name, **self._bind_entry(value)}

    def _guard_clauses(self, step: Step) -> Iterator[Guard]:
        """Yield the conditions of earlier statements such as `if name not in NAMES: raise`."""
        for outer in enclosing(step):
            for node in outer.block[: outer.position]:
                if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Raise):
                    yield Guard(node.test, False)

    def _bind_entry(self, value: ast.expr | None) -> dict[str, str]:
        """Give the entry's text to each variable that is looked up by the name."""
        known: dict[str, str] = {}
        for node in self.hook.search() if value else ():
            if isinstance(node, ast.Assign) and self._find_table(node.value):
                target = node.targets[0]
                pairs = (
                    zip(target.elts, value.elts, strict=False)
                    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
                    else [(target, value)]
                )
                known |= {
                    ast.unparse(name): text for name, item in pairs if (text := string_value(item))
                }
            elif (
                isinstance(node, ast.Subscript)
                and self._find_table(node)
                and (text := string_value(value))
            ):
                known[ast.unparse(node)] = text
        return known

    def _find_table(self, node: ast.expr | None) -> tuple[ast.expr, ast.expr] | None:
        """Return the table and the key of `TABLE[name]` or `TABLE.get(name)`."""
        match node:
            case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
                return (table, key) if self._prefix_of(key) is not None else None
            case ast.NamedExpr(_, value):
                return self._find_table(value)
        return None

    def _prefix_of(self, key: ast.expr) -> str | None:
        """Return what precedes the name in a key: nothing, or `module:` in `f"{module}:{name}"`."""
        if dotted_name(key) == self.param:
            return ""
        match self.flow.value_of(key.id) if isinstance(key, ast.Name) else key:
            case ast.JoinedStr(
                [
                    ast.FormattedValue(),
                    ast.Constant(":" | "." as mark),
                    ast.FormattedValue(ast.Name(name)),
                ]
            ) if name == self.param:
                return f"{self.module.full_name}{mark!s}"
        return None

    def _read_guard(self, guard: Guard) -> dict[str, ast.expr | None]:
        """Map the names for which the guard holds to their entries in a table, if any."""
        test, truth = guard
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._read_guard(Guard(operand, not truth))
            case ast.BoolOp(ast.Or(), operands) if truth:
                return {k: v for part in operands for k, v in self._read_guard(Guard(part)).items()}
            case ast.Compare(entry, [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
                return self._read_guard(Guard(entry, isinstance(op, ast.IsNot) == truth))
            case ast.Compare(key, [op], [other]):
                if isinstance(op, ast.Eq if truth else ast.NotEq):
                    return self._read_table(ast.List([other]), key)
                if isinstance(op, ast.In if truth else ast.NotIn):
                    return self._read_table(other, key)
            case ast.expr() if truth:
                stored = self.flow.value_of(test.id) if isinstance(test, ast.Name) else test
                if found := self._find_table(stored):
                    return self._read_table(*found)
        return {}

    def _read_table(self, table: ast.expr, key: ast.expr) -> dict[str, ast.expr | None]:
        if (prefix := self._prefix_of(key)) is None:
            return {}
        scope: Scope = self.hook.outline
        node = self.flow.value_of(dotted_name(table) or "") or table
        found = self.linker.resolve(scope, path) if (path := dotted_name(node)) else None
        if isinstance(found, Assignment) and (value := parse_cached(found.value or "")):
            scope, node = found.scope, value
        values = (
            dict(zip(map(string_value, node.keys), node.values, strict=True))
            if isinstance(node, ast.Dict)
            else {}
        )
        return {
            text.removeprefix(prefix): values.get(text)
            for text in sorted(self.linker.exports.evaluate_strings(scope, node).known)
            if text.startswith(prefix)
        }
