"""Finds the numbers that a parameter accepts, as an interval such as `[0, 1)`."""

import ast
import math
import re
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    called_name,
    keyword_arguments,
    only_raises,
    parse_cached,
    short_name,
    string_value,
    walk,
)
from sigmart_pipelines.readers.source.infer.choices.declared import find_constraint_table
from sigmart_pipelines.readers.source.model import Arg, Binding, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.annotations import split_union
from sigmart_pipelines.readers.syntax.values import read_number

_OPERATORS = {ast.Gt: "gt", ast.GtE: "ge", ast.Lt: "lt", ast.LtE: "le"}
_NEGATED = {"gt": "le", "ge": "lt", "lt": "ge", "le": "gt"}
_MIRRORED = {"gt": "lt", "ge": "le", "lt": "gt", "le": "ge"}
_SIGNS = {"Positive": "gt", "NonNegative": "ge", "Negative": "lt", "NonPositive": "le"}
_SIGNED_TYPE = re.compile(rf"({'|'.join(_SIGNS)})(?:Int|Float)")
_DECLARES_BOUND = re.compile(rf"\b[GgLl][te] *[=(]|{_SIGNED_TYPE.pattern}")
_TESTS_BOUND = re.compile(r"\b(\w++) *[<>]=? *-?\.?\d|\d\.? *[<>]=? *(\w+)")


class _Interval(NamedTuple):
    """Each end has a flag, chosen so that `max` of lower and `min` of upper ends is the tighter."""

    lower: tuple[float, bool] = (-math.inf, True)  # the number, and whether it is excluded
    upper: tuple[float, bool] = (math.inf, False)  # the number, and whether it is included

    def __and__(self, other: "_Interval") -> "_Interval":
        return _Interval(max(self.lower, other.lower), min(self.upper, other.upper))

    def __str__(self) -> str:
        ends = (str(end).removesuffix(".0") for end, _ in self)
        return "[("[self.lower[1]] + ", ".join(ends) + ")]"[self.upper[1]]


def _bound(operator: str, number: float) -> _Interval:
    if operator in ("gt", "ge"):
        return _Interval(lower=(number, operator == "gt"))
    return _Interval(upper=(number, operator == "le"))


def _intersect(intervals: list[_Interval]) -> str | None:
    common = reduce(_Interval.__and__, intervals, _Interval())
    return str(common) if common != _Interval() and common.lower < common.upper else None


def find_checked_ranges(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> dict[str, str]:
    """Find the ranges in a table of constraints, or else in the checks that open the body."""
    found = _find_tested(definition) if isinstance(definition, FunctionBinding) else {}
    for name, (_, constraints) in find_constraint_table(linker, definition).items():
        texts = [_read_constraint(item) for item in constraints.elts if _is_numeric(item)]
        found[name] = " or ".join(dict.fromkeys(filter(None, texts))) if all(texts) else None
    return {name: text for name, text in found.items() if text}


def _is_numeric(constraint: ast.expr) -> bool:
    """Return whether an entry of scikit-learn's table accepts numbers."""
    words = {short_name(node) for node in walk(constraint) if isinstance(node, ast.Name)}
    return not words.isdisjoint(("Interval", "Integral", "Real", "int", "float")) or (
        isinstance(constraint, ast.Attribute) and constraint.attr in ("Integral", "Real")
    )


def _read_constraint(node: ast.expr) -> str | None:
    """Read `Interval(Real, 0, None, closed="left")`."""
    if not isinstance(node, ast.Call) or called_name(node) != "Interval":
        return None
    stated = bind_arguments(node, ["type", "left", "right"])
    closed, bounds = string_value(stated.get("closed")), []
    for side, operator in (("left", "g"), ("right", "l")):
        end = stated.get(side)
        if end and (number := read_number(end)) is not None:
            bounds.append(_bound(operator + ("e" if closed in (side, "both") else "t"), number))
        elif not isinstance(end, ast.Constant):
            return None
    return _intersect(bounds)


def find_declared_range(arg: Arg, site: Binding) -> str | None:
    """Read `Field(gt=0)`, `Annotated[int, Ge(1)]`, `PositiveInt` and attrs' `validators.le(9)`."""
    texts = (arg.annotation, getattr(site, "value", arg.default))
    nodes = [parse_cached(text) for text in texts if text and _DECLARES_BOUND.search(text)]
    return (
        _intersect([bound for node in nodes if node for bound in _read_declared(node)])
        if nodes
        else None
    )


def _read_declared(node: ast.expr) -> Iterator[_Interval]:
    """Yield the bounds of the value itself, and not those of the items of a container."""
    members = [member for member in split_union(node) if not isinstance(member, ast.Constant)]
    match members:
        case [ast.Subscript(form, ast.Tuple(items))] if short_name(form) == "Annotated":
            yield from (bound for item in items for bound in _read_declared(item))
        case [ast.List(items)]:
            yield from (bound for item in items for bound in _read_declared(item))
        case [ast.Call() as call]:
            stated = keyword_arguments(call)
            if "validator" in stated:
                yield from _read_declared(stated["validator"])
            for operator, value in (bind_arguments(call, [called_name(call).lower()])).items():
                if operator in _NEGATED and (number := read_number(value)) is not None:
                    yield _bound(operator, number)
        case [member] if signed := _SIGNED_TYPE.fullmatch(short_name(member)):
            yield _bound(_SIGNS[signed[1]], 0)


def _find_tested(function: FunctionBinding) -> dict[str, str | None]:
    """Read checks such as `if not 0 <= p < 1: raise` that every call goes through."""
    text = function.body.text
    if ("<" not in text and ">" not in text) or ("raise " not in text and "assert " not in text):
        return {}
    tests = "\n".join(line for line in text.split("\n") if "<" in line or ">" in line)
    names = {left or right for left, right in _TESTS_BOUND.findall(tests)} & function.params.keys()
    bounds: dict[str, list[_Interval]] = {name: [] for name in names}
    for statement in function.statements() if names else ():
        checks: Iterator[tuple[str, _Interval]] = iter(())
        if isinstance(statement, ast.Assert):
            checks = _read_test(statement.test, True)
        elif isinstance(statement, ast.If) and only_raises(statement.body):
            checks = _read_test(statement.test, False)
        for name, bound in checks:
            if name in names:
                bounds[name].append(bound)
        for node in walk(statement):
            if isinstance(node, ast.Return):
                names.clear()
            elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                names.discard(node.id)
        if not names:
            break
    return {name: _intersect(found) for name, found in bounds.items()}


def _read_test(test: ast.expr, truth: bool) -> Iterator[tuple[str, _Interval]]:
    """Yield what must hold of a variable that is a number, for the test to have this result."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            yield from _read_test(operand, not truth)
        case ast.BoolOp(op, operands) if isinstance(op, ast.And) == truth:
            yield from (found for operand in operands for found in _read_test(operand, truth))
        case ast.BoolOp(
            _,
            [
                ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]),
                rest,
            ],
        ) if isinstance(op, ast.Is) == truth:
            yield from (found for found in _read_test(rest, truth) if found[0] == name)
        case ast.Compare(first, ops, others) if truth or len(ops) == 1:
            for left, comparison, right in zip([first, *others], ops, others, strict=False):
                if operator := _OPERATORS.get(type(comparison)):
                    operator = operator if truth else _NEGATED[operator]
                    sides = ((left, operator, right), (right, _MIRRORED[operator], left))
                    for variable, relation, limit in sides:
                        if (
                            type(variable) is ast.Name
                            and (number := read_number(limit)) is not None
                        ):
                            yield variable.id, _bound(relation, number)
