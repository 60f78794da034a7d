"""Finds the checks with which a body rejects all but a few values of a parameter."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import called_name, keyword_arguments, word_of
from sigmart_pipelines.readers.source.infer.choices.values import (
    Choices,
    build_choices,
    fold_value,
    list_items,
)
from sigmart_pipelines.readers.source.infer.flow import Guard, Step, enclosing, flow_of, only_raises
from sigmart_pipelines.readers.source.model import GAP, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows

# Every check has one of these operators after the parameter's name, or calls a helper.
_MAY_CHECK = re.compile(rf"\b(\w++){GAP}(?:not{GAP}in\b|in\b|[=!]=)")


def find_validated(linker: Linker, function: FunctionBinding) -> dict[str, Choices | None]:
    """Find the parameters for which every call with another value raises an error."""
    if not _may_validate(function):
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


def _may_validate(function: FunctionBinding) -> bool:
    code = function.code
    if "in_list" in code:
        return True
    if "raise" not in code and "assert" not in code:
        return False
    return not function.params.keys().isdisjoint(_MAY_CHECK.findall(code))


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
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _read_test(linker, function, operand, not truth)
        case ast.BoolOp(op, operands) if isinstance(op, ast.Or) == truth:
            parts = [_read_test(linker, function, operand, truth) for operand in operands]
            if parts[0] and len({part and part[0] for part in parts}) == 1:
                return parts[0][0], [value for part in parts if part for value in part[1]]
        case ast.Compare(ast.Name(name), [op], [other]) if name in function.params:
            if isinstance(op, ast.In if truth else ast.NotIn):
                return name, list_items(linker, function, other)
            if isinstance(op, (ast.Eq, ast.Is) if truth else (ast.NotEq, ast.IsNot)):
                is_local = isinstance(other, ast.Name) and flow_of(function).writes_of(other.id)
                return name, [None if is_local else fold_value(linker, function, other)]
    return None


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
