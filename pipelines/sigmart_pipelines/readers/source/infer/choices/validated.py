"""Finds the checks with which a body rejects all but a few values of a parameter."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    called_name,
    keyword_arguments,
    only_raises,
    read_restriction,
    word_of,
)
from sigmart_pipelines.readers.source.infer.choices.values import (
    Choices,
    build_choices,
    fold_value,
    list_items,
)
from sigmart_pipelines.readers.source.infer.flow import Guard, Step, enclosing, flow_of
from sigmart_pipelines.readers.source.model import FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows


def find_validated(linker: Linker, function: FunctionBinding) -> dict[str, Choices | None]:
    """Find the parameters for which every call with another value raises an error."""
    if not function.body.validates:
        return {}
    flow = flow_of(function)
    found: dict[str, Choices | None] = {}
    for step in flow.steps:
        for name, accepted in _find_checks(linker, function, step):
            if name in flow.params and name not in found:
                extra = _find_unchecked(linker, function, name, step)
                if extra is not None and (
                    choices := build_choices([*accepted, *extra], "validation")
                ):
                    found[name] = choices
    return found


def _find_checks(
    linker: Linker, function: FunctionBinding, step: Step
) -> Iterator[tuple[str, list[str | None]]]:
    """Yield the variables that a statement checks, each with the values that pass."""
    match step.node:
        case ast.Assert(test):
            if found := _read_test(linker, function, test, True):
                yield found
        case ast.If(test, body) if only_raises(body):
            if found := _read_test(linker, function, test, False):
                yield found
        case ast.If() as chain if not _is_elif(step):
            if found := _read_chain(linker, function, chain):
                yield found
        case ast.Expr(ast.Call(_, [table]) as call) if follows(
            "checks_membership", called_name(call)
        ):
            for value in keyword_arguments(call).values():
                if isinstance(value, ast.Name):
                    yield value.id, list_items(linker, function, table)


def _is_elif(step: Step) -> bool:
    outer = step.outer.node if step.outer else None
    return isinstance(outer, ast.If) and outer.orelse == [step.node]


def _read_chain(
    linker: Linker, function: FunctionBinding, node: ast.If
) -> tuple[str, list[str | None]] | None:
    """Read `if x == "a": ... elif x == "b": ... else: raise`."""
    branches = [node]
    while len(rest := branches[-1].orelse) == 1 and isinstance(rest[0], ast.If):
        branches.append(rest[0])
    if not only_raises(rest):
        return None
    tests = [_read_test(linker, function, branch.test, True) for branch in branches]
    if len({test and test[0] for test in tests}) != 1 or tests[0] is None:
        return None
    accepted = [
        test for test, branch in zip(tests, branches, strict=True) if not only_raises(branch.body)
    ]
    return tests[0][0], [value for test in accepted if test for value in test[1]]


def _read_test(
    linker: Linker, function: FunctionBinding, test: ast.expr, truth: bool
) -> tuple[str, list[str | None]] | None:
    """Return a variable, and the only values of it for which the test has this result."""
    if (found := read_restriction(test, truth, function.params)) is None:
        return None
    values: list[str | None] = []
    for comparison in found[1]:
        other = comparison.comparators[0]
        if isinstance(comparison.ops[0], ast.In | ast.NotIn):
            values += list_items(linker, function, other)
        else:
            is_local = isinstance(other, ast.Name) and flow_of(function).writes_of(other.id)
            values.append(None if is_local else fold_value(linker, function, other))
    return found[0], values


def _find_unchecked(
    linker: Linker, function: FunctionBinding, name: str, step: Step
) -> list[str | None] | None:
    """List the values that bypass the check. None if any value may."""
    found: list[str | None] = []
    for guard in (*step.guards, *step.exits):
        bypass = guard.test and _read_test(linker, function, guard.test, not guard.truth)
        if bypass and bypass[0] == name:
            found += bypass[1]
        elif (
            guard in step.guards or guard.test is None or name in map(word_of, ast.walk(guard.test))
        ):
            return None
    if any(isinstance(outer.node, ast.Try) for outer in enclosing(step)):
        return None
    for use in flow_of(function).writes_of(name):
        if use.node.lineno < step.node.lineno:
            # `if x is None: x = "a"` also accepts None. Any other change may accept anything.
            guard = use.step.guards[-1] if use.step.guards else Guard(None)
            replaced = guard.test and _read_test(linker, function, guard.test, guard.truth)
            if not replaced or replaced[0] != name:
                return None
            found += replaced[1]
    return found
