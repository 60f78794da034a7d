"""Walks statements in order, following each path and joining the names where paths meet.

Each handler returns True if the path ends there.
"""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from sigmart_pipelines.impact.model.sites import RELEASE_CHECK
from sigmart_pipelines.impact.model.units import Function
from sigmart_pipelines.impact.model.values import (
    OTHER,
    RELEASE,
    UNKNOWN,
    Argument,
    Arguments,
    Foreign,
    Instance,
    Items,
    Mapping,
    Object,
    Symbol,
    Value,
    generalised,
    is_informative,
    is_none,
)
from sigmart_pipelines.impact.scanner import dictionaries, imports, members
from sigmart_pipelines.impact.scanner.annotations import annotated
from sigmart_pipelines.impact.scanner.conditions import narrow
from sigmart_pipelines.impact.scanner.expressions import assign, evaluate, operate
from sigmart_pipelines.impact.scanner.frame import Frame, Names
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

# The errors that an upgrade causes, by the handlers that are written to absorb them. A handler
# for everything is taken as a fallback only around imports.
_ABSORBED = {
    "AttributeError": "AttributeError",
    "TypeError": "TypeError",
    **dict.fromkeys(("ImportError", "ModuleNotFoundError"), "ImportError"),
    **dict.fromkeys(("Exception", "BaseException"), "ImportError"),
}


def walk_block(frame: Frame, body: list[ast.stmt]) -> bool:
    guards, has_ended = frame.guards, False
    for statement in body:
        if HANDLERS.get(type(statement), _parts)(frame, statement):
            has_ended = True
    frame.guards = guards
    return has_ended


def _parts(frame: Frame, node: ast.stmt) -> bool:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            evaluate(frame, child)
    if isinstance(node, ast.Assert):
        narrow(frame, node.test, True, evaluate)
    return isinstance(node, ast.Raise)


def _expression(frame: Frame, node: ast.Expr) -> None:
    frame.discarded = node.value
    evaluate(frame, node.value)
    match node.value:
        case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "pop")):
            if isinstance(items := frame.names.get(name), Items) and items.is_exact:
                frame.store(name, Items(items.values, False), node)


def _assignment(frame: Frame, node: ast.Assign) -> None:
    value = evaluate(frame, node.value)
    for target in node.targets:
        assign(frame, target, value, node.value)


def _annotated_assignment(frame: Frame, node: ast.AnnAssign) -> None:
    declared = annotated(frame, node.annotation)
    value = evaluate(frame, node.value) if node.value else UNKNOWN
    if isinstance(declared, Instance | Object):
        value = declared
        if isinstance(node.target, ast.Name):
            frame.declared[node.target.id] = declared
    elif not is_informative(value) and (is_informative(declared) or value is UNKNOWN):
        value = declared
    assign(frame, node.target, value, node.value)


def _augmented(frame: Frame, node: ast.AugAssign) -> None:
    left, right = evaluate(frame, node.target), evaluate(frame, node.value)
    if isinstance(left, Mapping):
        content = dictionaries.content_of(frame, Arguments([Argument(right)]))
        dictionaries.update(frame, left, content, node.target)
    else:
        assign(frame, node.target, operate(frame, left, node, right))


def _delete(frame: Frame, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            frame.names[target.id] = UNKNOWN
        elif isinstance(target, ast.Subscript):
            owner, key = evaluate(frame, target.value), evaluate(frame, target.slice)
            if isinstance(owner, Mapping):
                dictionaries.remove_item(frame, owner, key, target.value)


def _return(frame: Frame, node: ast.Return) -> bool:
    if node.value and isinstance(frame.unit, Function):
        value = generalised(evaluate(frame, node.value))
        frame.unit.returned.write(frame.program, node, value)
    return True


def _leave_loop(frame: Frame, node: ast.Break | ast.Continue) -> bool:
    frame.exits.append(dict(frame.names))
    return True


def _if(frame: Frame, node: ast.If) -> bool:
    guards, before, paths = frame.guards, frame.names, []
    test = evaluate(frame, node.test)
    never_runs = isinstance(test, Foreign) and test.name.endswith(".TYPE_CHECKING")
    for outcome, body in ((True, node.body), (False, node.orelse)):
        is_guarded = test is RELEASE or (never_runs and outcome)
        frame.guards = guards | {RELEASE_CHECK} if is_guarded else guards
        frame.names = dict(before) if outcome else before
        narrow(frame, node.test, outcome, evaluate)
        if not walk_block(frame, body):
            paths.append(frame.names)
    # After `if old: return`, the rest of the block is the other branch.
    if not isinstance(node.body[-1], ast.Return):
        frame.guards = guards
    return _go_on(frame, paths)


def _go_on(frame: Frame, paths: list[Names]) -> bool:
    if paths:
        frame.merge(paths)
    return not paths


def _loop(frame: Frame, node: ast.For | ast.AsyncFor | ast.While) -> None:
    """The body is walked as for the first round: what is found there does happen."""
    source = evaluate(frame, node.test if isinstance(node, ast.While) else node.iter)
    rounds = [members.element(frame, source)]
    was_repeating, outer_exits = frame.is_repeating, frame.exits
    if isinstance(source, Items) and not was_repeating and _lists_library(source):
        rounds, frame.is_repeating = list(source.values), True
    unset = [name for name, value in frame.names.items() if is_none(value)]
    _walk_rounds(frame, node, rounds)
    # A name that starts as None shows its methods only in the second round.
    if not frame.is_repeating and any(isinstance(frame.names.get(e), Instance) for e in unset):
        frame.is_repeating = True
        _walk_rounds(frame, node, rounds)
    frame.is_repeating, frame.exits = was_repeating, outer_exits
    walk_block(frame, node.orelse)


def _walk_rounds(
    frame: Frame, node: ast.For | ast.AsyncFor | ast.While, rounds: list[Value]
) -> None:
    before, frame.exits = frame.names, []
    for value in rounds:
        frame.names = dict(before)
        if not isinstance(node, ast.While):
            assign(frame, node.target, value)
        if not walk_block(frame, node.body):
            frame.exits.append(frame.names)
    frame.merge([before, *frame.exits])


def _lists_library(items: Items) -> bool:
    """As in `for model in (First, Second)`, where each round calls something else."""
    return items.is_exact and any(
        isinstance(each, Symbol | Instance) or (isinstance(each, Items) and _lists_library(each))
        for each in items.values
    )


def _with(frame: Frame, node: ast.With | ast.AsyncWith) -> bool:
    guards = frame.guards
    for item in node.items:
        value = evaluate(frame, item.context_expr)
        match item.context_expr:
            case ast.Call(ast.Name("suppress") | ast.Attribute(attr="suppress" | "raises"), errors):
                frame.guards |= _absorbed(errors)
        if item.optional_vars:
            assign(frame, item.optional_vars, _entered(frame, value, node))
    has_ended = walk_block(frame, node.body) and frame.guards == guards
    frame.guards = guards
    return has_ended


def _entered(frame: Frame, value: Value, node: ast.With | ast.AsyncWith) -> Value:
    if isinstance(value, Instance):
        name = "__enter__" if isinstance(node, ast.With) else "__aenter__"
        return members.operated(frame, value, name)
    if isinstance(value, Items):  # a generator made into a context manager
        return members.element(frame, value)
    return value if isinstance(value, Object) or value is OTHER else UNKNOWN


def _try(frame: Frame, node: ast.Try | ast.TryStar) -> bool:
    guards, before = frame.guards, dict(frame.names)
    absorbed: frozenset[str] = frozenset()
    for handler in node.handlers:
        if not isinstance(handler.body[-1], ast.Raise):
            absorbed |= _absorbed([handler.type or ast.Name("BaseException")])
    frame.guards = guards | absorbed
    has_ended = walk_block(frame, node.body)
    frame.guards = guards
    paths = [] if has_ended or walk_block(frame, node.orelse) else [frame.names]
    for handler in node.handlers:
        frame.names, frame.guards = dict(before), guards | absorbed
        if handler.name:
            frame.names[handler.name] = OTHER
        if not walk_block(frame, handler.body):
            paths.append(frame.names)
    frame.guards = guards
    has_ended = _go_on(frame, paths)
    return walk_block(frame, node.finalbody) or has_ended


def _absorbed(errors: Iterable[ast.expr]) -> frozenset[str]:
    nodes = [e for each in errors for e in (each.elts if isinstance(each, ast.Tuple) else [each])]
    names = (last_part(dotted_name(each) or "") for each in nodes)
    return frozenset(_ABSORBED[name] for name in names if name in _ABSORBED)


def _match(frame: Frame, node: ast.Match) -> None:
    evaluate(frame, node.subject)
    before = frame.names
    paths = [before]
    for case in node.cases:
        frame.names = dict(before)
        if subject := dotted_name(node.subject):
            frame.names[subject] = UNKNOWN  # the pattern may have picked one of its types
        for part in ast.walk(case.pattern):
            if name := getattr(part, "name", None) or getattr(part, "rest", None):
                frame.store(name, UNKNOWN, part)
        if case.guard:
            evaluate(frame, case.guard)
        if not walk_block(frame, case.body):
            paths.append(frame.names)
    frame.merge(paths)


def _declare(frame: Frame, node: ast.Global | ast.Nonlocal) -> None:
    unit = frame.unit
    scope = unit.module if isinstance(node, ast.Global) else unit.parent or unit
    frame.elsewhere.update((name, scope.variables[name]) for name in node.names)


# `definitions` adds the handlers of `def` and `class`.
HANDLERS: dict[type, Callable[[Frame, Any], bool | None]] = {
    ast.Expr: _expression,
    ast.Assign: _assignment,
    ast.AnnAssign: _annotated_assignment,
    ast.AugAssign: _augmented,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.If: _if,
    ast.Match: _match,
    ast.Import: imports.plain_import,
    ast.ImportFrom: imports.from_import,
    **dict.fromkeys((ast.Break, ast.Continue), _leave_loop),
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), _loop),
    **dict.fromkeys((ast.With, ast.AsyncWith), _with),
    **dict.fromkeys((ast.Try, ast.TryStar), _try),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _declare),
}
