"""Narrows the values of names after a type test such as `isinstance(x, list)`."""

import ast
from collections.abc import Callable

from sigmart_impact.model.units import ProjectClass, ProjectInstance
from sigmart_impact.model.values import (
    MIXED,
    OTHER,
    UNKNOWN,
    DictValue,
    External,
    Instance,
    SequenceValue,
    Symbol,
    Value,
    join_all,
)
from sigmart_impact.scanner.frame import Frame
from sigmart_pipelines.readers.syntax.values import dotted_name

Evaluate = Callable[[Frame, ast.expr], Value]


def narrow(frame: Frame, test: ast.expr, outcome: bool, evaluate: Evaluate) -> dict[str, Value]:
    """Rebind names for the code that runs if `test` has this outcome. Return the old values."""
    match test:
        case ast.Call(ast.Name("isinstance"), [subject, classes]):
            return _narrow_to(frame, subject, classes, outcome, evaluate)
        case ast.Compare(ast.Call(ast.Name("type"), [subject]), [operator], [classes]):
            is_negated = isinstance(operator, ast.IsNot | ast.NotEq | ast.NotIn)
            return _narrow_to(frame, subject, classes, outcome != is_negated, evaluate)
        case ast.UnaryOp(ast.Not(), operand):
            return narrow(frame, operand, not outcome, evaluate)
        case ast.BoolOp(operator, operands) if isinstance(operator, ast.And) == outcome:
            previous: dict[str, Value] = {}
            for operand in operands:
                previous = narrow(frame, operand, outcome, evaluate) | previous
            return previous
    return {}


def _narrow_to(
    frame: Frame, subject: ast.expr, classes: ast.expr, outcome: bool, evaluate: Evaluate
) -> dict[str, Value]:
    if (name := dotted_name(subject)) is None:
        return {}
    before, tested = evaluate(frame, subject), instance_of(evaluate(frame, classes))
    if outcome:
        after = _filter_by_test(frame, before, tested, True) or tested
    else:
        after = _filter_by_test(frame, before, tested, False) or MIXED
    frame.names[name] = after
    return {name: before}


def _filter_by_test(frame: Frame, value: Value, tested: Value, outcome: bool) -> "Value | None":
    """Keep the part of the value for which the test has this outcome. None if there is none."""
    if isinstance(value, Instance) and isinstance(tested, Instance):
        mro = frame.library.scopes.mro
        kept = [cls for cls in value.classes if outcome != set(mro[cls]).isdisjoint(tested.classes)]
        return Instance(tuple(kept), value.is_certain or outcome) if kept else None
    if isinstance(value, Instance) and tested is MIXED:
        return None
    is_plain = isinstance(value, DictValue | SequenceValue) and tested is OTHER
    return value if is_plain or not outcome else None


def instance_of(cls: Value) -> Value:
    """Build an instance of a class, or of any class in a tuple."""
    match cls:
        case Symbol(kind="class"):
            return Instance((cls.full_name,))
        case ProjectClass():
            return ProjectInstance(cls)
        case SequenceValue(values):
            return join_all(map(instance_of, values)) if values else UNKNOWN
        case External(name) if name != "builtins.object" and not name.startswith("typing"):
            return OTHER
    return UNKNOWN
