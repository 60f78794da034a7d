"""Walks statements in order, following each code path and joining the names where paths meet.

A handler returns True if the path ends at its statement, as it does at `return`.
"""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from sigmart_impact.model.sites import VERSION_CHECK
from sigmart_impact.model.units import ProjectFunction, ProjectInstance
from sigmart_impact.model.values import (
    OTHER,
    UNKNOWN,
    VERSION_DEPENDENT,
    Argument,
    Arguments,
    DictValue,
    External,
    Instance,
    SequenceValue,
    Symbol,
    Value,
    generalize,
    is_informative,
    is_none,
)
from sigmart_impact.scanner import dictionaries, imports, indirect_uses, members, versions
from sigmart_impact.scanner.annotations import evaluate_annotation
from sigmart_impact.scanner.conditions import narrow
from sigmart_impact.scanner.expressions import assign, evaluate, evaluate_operator
from sigmart_impact.scanner.frame import Frame, Names
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_UPGRADE_ERRORS = frozenset(("ImportError", "AttributeError", "TypeError", "ValueError"))


def walk_block(frame: Frame, body: list[ast.stmt]) -> bool:
    """Walk a list of statements. Return True if execution cannot reach the end of it."""
    guards, has_ended = frame.guards, False
    for statement in body:
        if HANDLERS.get(type(statement), _walk_children)(frame, statement):
            has_ended = True
    frame.guards = guards
    return has_ended


def _walk_children(frame: Frame, node: ast.stmt) -> bool:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            evaluate(frame, child)
    if isinstance(node, ast.Assert):
        narrow(frame, node.test, True, evaluate)
    return isinstance(node, ast.Raise)


def _walk_expression(frame: Frame, node: ast.Expr) -> None:
    frame.discarded = node.value
    evaluate(frame, node.value)
    match node.value:
        case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "pop")):
            if isinstance(items := frame.names.get(name), SequenceValue) and items.is_exact:
                frame.store(name, SequenceValue(items.values, is_exact=False), node)


def _walk_assignment(frame: Frame, node: ast.Assign) -> None:
    value = evaluate(frame, node.value)
    if VERSION_CHECK in frame.guards and isinstance(getattr(node.value, "value", None), bool):
        value = VERSION_DEPENDENT  # a flag that later code tests
    for target in node.targets:
        assign(frame, target, value, node.value)


def _walk_annotated_assignment(frame: Frame, node: ast.AnnAssign) -> None:
    declared = evaluate_annotation(frame, node.annotation)
    value = evaluate(frame, node.value) if node.value else UNKNOWN
    if isinstance(declared, Instance | ProjectInstance):
        value = declared
        if isinstance(node.target, ast.Name) and isinstance(declared, Instance):
            frame.declared[node.target.id] = declared
    elif not is_informative(value) and (is_informative(declared) or value is UNKNOWN):
        value = declared
    assign(frame, node.target, value, node.value)


def _walk_augmented_assignment(frame: Frame, node: ast.AugAssign) -> None:
    left, right = evaluate(frame, node.target), evaluate(frame, node.value)
    if isinstance(left, DictValue):
        content = dictionaries.collect_entries(frame, Arguments([Argument(right)]))
        dictionaries.update(frame, left, content, node.target)
    else:
        assign(frame, node.target, evaluate_operator(frame, left, node, right))


def _walk_delete(frame: Frame, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            frame.names[target.id] = UNKNOWN
        elif isinstance(target, ast.Subscript):
            owner, key = evaluate(frame, target.value), evaluate(frame, target.slice)
            if isinstance(owner, DictValue):
                dictionaries.remove_item(frame, owner, key, target.value)


def _walk_return(frame: Frame, node: ast.Return) -> bool:
    if node.value and isinstance(frame.unit, ProjectFunction):
        value = generalize(evaluate(frame, node.value))
        frame.unit.returned.write(frame.program, node, value)
    return True


def _leave_loop(frame: Frame, node: ast.Break | ast.Continue) -> bool:
    frame.exits.append(dict(frame.names))
    return True


def _walk_if(frame: Frame, node: ast.If) -> bool:
    guards, before, paths = frame.guards, frame.names, []
    test = evaluate(frame, node.test)
    never_runs = isinstance(test, External) and test.name.endswith(".TYPE_CHECKING")
    taken, reached = versions.common_outcome(test), {*frame.unit.reached} if never_runs else None
    for outcome, body in ((True, node.body), (False, node.orelse)):
        is_guarded = versions.is_guard(test, outcome) or (never_runs and outcome)
        frame.guards = guards | {VERSION_CHECK} if is_guarded else guards
        frame.names = dict(before) if outcome else before
        narrow(frame, node.test, outcome, evaluate)
        if not walk_block(frame, body) and taken in (None, outcome):
            paths.append(frame.names)
    if reached is not None:
        frame.unit.reached = reached  # what only a type checker imports may run in other ways
    # After `if old: return`, the rest of the block is the other branch.
    if not isinstance(node.body[-1], ast.Return):
        frame.guards = guards
    return _merge_paths(frame, paths)


def _merge_paths(frame: Frame, paths: list[Names]) -> bool:
    if paths:
        frame.merge(paths)
    return not paths


def _walk_loop(frame: Frame, node: ast.For | ast.AsyncFor | ast.While) -> None:
    """Walk a loop's body as its first iteration, so that what is found does really happen."""
    source = evaluate(frame, node.test if isinstance(node, ast.While) else node.iter)
    if isinstance(node, ast.For):
        indirect_uses.record_protocol(frame, source, "__iter__", node.iter)
    iterations = [members.infer_element(frame, source)]
    was_repeating, outer_exits = frame.is_repeating, frame.exits
    if isinstance(source, SequenceValue) and not was_repeating and _contains_library_values(source):
        iterations, frame.is_repeating = list(source.values), True
    unset = [name for name, value in frame.names.items() if is_none(value)]
    _walk_iterations(frame, node, iterations)
    # A name that starts as None has its real class only from the second iteration.
    if not frame.is_repeating and any(
        isinstance(frame.names.get(name), Instance) for name in unset
    ):
        frame.is_repeating = True
        _walk_iterations(frame, node, iterations)
    frame.is_repeating, frame.exits = was_repeating, outer_exits
    walk_block(frame, node.orelse)


def _walk_iterations(
    frame: Frame, node: ast.For | ast.AsyncFor | ast.While, iterations: list[Value]
) -> None:
    before, frame.exits = frame.names, []
    for value in iterations:
        frame.names = dict(before)
        if not isinstance(node, ast.While):
            assign(frame, node.target, value)
        if not walk_block(frame, node.body):
            frame.exits.append(frame.names)
    frame.merge([before, *frame.exits])


def _contains_library_values(items: SequenceValue) -> bool:
    """Check for `for model in (First, Second)`, where each iteration calls something else."""
    return items.is_exact and any(
        isinstance(value, Symbol | Instance)
        or (isinstance(value, SequenceValue) and _contains_library_values(value))
        for value in items.values
    )


def _walk_with(frame: Frame, node: ast.With | ast.AsyncWith) -> bool:
    guards = frame.guards
    for item in node.items:
        value = evaluate(frame, item.context_expr)
        match item.context_expr:
            case ast.Call(ast.Name("suppress") | ast.Attribute(attr="suppress" | "raises"), errors):
                frame.guards |= _caught_errors(errors, node.body)
        if item.optional_vars:
            assign(frame, item.optional_vars, _enter_context(frame, value, node))
    has_ended = walk_block(frame, node.body) and frame.guards == guards
    frame.guards = guards
    return has_ended


def _enter_context(frame: Frame, value: Value, node: ast.With | ast.AsyncWith) -> Value:
    if isinstance(value, Instance):
        name = "__enter__" if isinstance(node, ast.With) else "__aenter__"
        return members.apply_operator(frame, value, name)
    if isinstance(value, SequenceValue):  # a generator made into a context manager
        return members.infer_element(frame, value)
    return value if isinstance(value, ProjectInstance) or value is OTHER else UNKNOWN


def _walk_try(frame: Frame, node: ast.Try | ast.TryStar) -> bool:
    guards, before = frame.guards, dict(frame.names)
    caught: frozenset[str] = frozenset()
    for handler in node.handlers:
        if not isinstance(handler.body[-1], ast.Raise):
            caught |= _caught_errors([handler.type or ast.Name("BaseException")], node.body)
    # Which of the other blocks runs then depends on the release.
    is_probe = caught and any(imports.is_probe(frame, statement) for statement in node.body)
    chosen = guards | {VERSION_CHECK} if is_probe else guards
    frame.guards = chosen | caught
    has_ended = walk_block(frame, node.body)
    frame.guards = chosen
    paths = [] if has_ended or walk_block(frame, node.orelse) else [frame.names]
    for handler in node.handlers:
        frame.names, frame.guards = dict(before), chosen | caught
        if handler.name:
            frame.names[handler.name] = OTHER
        if not walk_block(frame, handler.body):
            paths.append(frame.names)
    frame.guards = guards
    has_ended = _merge_paths(frame, paths)
    return walk_block(frame, node.finalbody) or has_ended


def _caught_errors(errors: Iterable[ast.expr], body: list[ast.stmt]) -> frozenset[str]:
    """List the errors of an upgrade that a handler expects.

    A catch-all around several statements expects only an ImportError, and would just hide others.
    """
    nodes = [
        node
        for error in errors
        for node in (error.elts if isinstance(error, ast.Tuple) else [error])
    ]
    names = {last_part(dotted_name(node) or "") for node in nodes}
    is_catch_all = not names.isdisjoint(("Exception", "BaseException"))
    if is_catch_all and len(body) == 1 and not hasattr(body[0], "body"):
        return _UPGRADE_ERRORS
    if is_catch_all or "ModuleNotFoundError" in names:
        names.add("ImportError")
    return _UPGRADE_ERRORS & names


def _walk_match(frame: Frame, node: ast.Match) -> None:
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


def _declare_nonlocal(frame: Frame, node: ast.Global | ast.Nonlocal) -> None:
    unit = frame.unit
    scope = unit.module if isinstance(node, ast.Global) else unit.parent or unit
    frame.nonlocals.update((name, scope.variables[name]) for name in node.names)


# `definitions` adds the handlers of `def` and `class`.
HANDLERS: dict[type, Callable[[Frame, Any], bool | None]] = {
    ast.Expr: _walk_expression,
    ast.Assign: _walk_assignment,
    ast.AnnAssign: _walk_annotated_assignment,
    ast.AugAssign: _walk_augmented_assignment,
    ast.Delete: _walk_delete,
    ast.Return: _walk_return,
    ast.If: _walk_if,
    ast.Match: _walk_match,
    ast.Import: imports.bind_import,
    ast.ImportFrom: imports.bind_from_import,
    **dict.fromkeys((ast.Break, ast.Continue), _leave_loop),
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), _walk_loop),
    **dict.fromkeys((ast.With, ast.AsyncWith), _walk_with),
    **dict.fromkeys((ast.Try, ast.TryStar), _walk_try),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _declare_nonlocal),
}
