"""Evaluates constant expressions and conditions, without running any of the code that is read.

A subclass of `Evaluator` says what names mean, by overriding `look_up`.
"""

import ast
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, Final

from sigmart_pipelines.readers.syntax.values import default_from_node, parse_expression

MAX_LENGTH = 400  # of a computed string, sequence or integer; it also prevents computing `9**9**9`


class _Unknown(Enum):
    UNKNOWN = "the value cannot be known without running the code"


UNKNOWN: Final = _Unknown.UNKNOWN


@dataclass(frozen=True)
class Named:
    """An object of which only the name is known, such as a class, an enum member or a sentinel.

    It equals only itself, and its truth is unknown.
    """

    name: str


def _is_same(left: Any, right: Any) -> bool:
    return type(left) is type(right) and bool(left == right)


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: _is_same,
    ast.IsNot: lambda left, right: not _is_same(left, right),
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_CONTAINERS = {ast.Tuple: tuple, ast.List: list, ast.Set: set}
_TYPES = {
    kind.__name__: kind
    for kind in (bool, int, float, str, bytes, tuple, list, dict, set, frozenset)
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: kind for name, kind in _TYPES.items() if kind is not bytes},  # bytes(n) allocates
    "len": len,
    "callable": callable,
}
_STRING_METHODS = {
    *("startswith", "endswith", "lower", "upper", "casefold", "strip", "find"),
    *("split", "rsplit", "partition"),
}
_FAILURES = (ArithmeticError, LookupError, TypeError, ValueError)


class Evaluator:
    """Computes the value of an expression as a Python object, or else returns `UNKNOWN`."""

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        """Return the value of a name, an attribute or a call. It precedes the built-in rules."""
        return UNKNOWN

    def decide(self, test: ast.expr) -> bool | None:
        """Return whether a condition is true. None if that is unknown."""
        if isinstance(test, ast.BoolOp):  # one operand may decide it, although others are unknown
            decisive = isinstance(test.op, ast.Or)
            truths = set(map(self.decide, test.values))
            return decisive if decisive in truths else None if None in truths else not decisive
        value = self.evaluate(test)
        return None if value is UNKNOWN or isinstance(value, Named) else bool(value)

    def evaluate(self, node: ast.expr) -> Any:
        """Return the value of an expression. One that would raise an error is `UNKNOWN`."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name | ast.Attribute | ast.Call):
            value = self.look_up(node)
            if value is not UNKNOWN:
                return value
        try:
            return self._compute(node)
        except _FAILURES:
            return UNKNOWN

    def _require(self, node: ast.expr | None) -> Any:
        value = UNKNOWN if node is None else self.evaluate(node)
        if value is UNKNOWN:
            raise ValueError(node)
        return value

    def _compute(self, node: ast.expr) -> Any:
        match node:
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return _CONTAINERS[type(node)](map(self._require, items))
            case ast.Dict(keys, values):
                return dict(zip(map(self._require, keys), map(self._require, values), strict=True))
            case ast.UnaryOp(ast.Not(), operand):
                truth = self.decide(operand)
                return UNKNOWN if truth is None else not truth
            case ast.UnaryOp(ast.USub(), operand):
                return -self._require(operand)
            case ast.UnaryOp(ast.UAdd(), operand):
                return +self._require(operand)
            case ast.BinOp(left, op, right):
                return _calculate(op, self._require(left), self._require(right))
            case ast.BoolOp(op, [*leading, last]):
                for operand in leading:
                    if (truth := self.decide(operand)) is None:
                        return UNKNOWN
                    if truth == isinstance(op, ast.Or):
                        return self.evaluate(operand)
                return self.evaluate(last)
            case ast.IfExp(test, first, second) if (truth := self.decide(test)) is not None:
                return self.evaluate(first if truth else second)
            case ast.Compare(left, ops, others):
                return self._compare(self._require(left), zip(ops, others, strict=True))
            case ast.Subscript(whole, ast.Slice(lower, upper, step)):
                bounds = (part and self._require(part) for part in (lower, upper, step))
                return self._require(whole)[slice(*bounds)]
            case ast.Subscript(whole, index):
                return self._require(whole)[self._require(index)]
            case ast.Attribute(whole, name):
                value = self._require(whole)
                if name in getattr(value, "_fields", ()):  # such as `version_info.major`
                    return getattr(value, name)
            case ast.Call(callee, arguments, []):
                return self._call(callee, arguments)
        return UNKNOWN

    def _compare(self, left: Any, steps: Iterable[tuple[ast.cmpop, ast.expr]]) -> bool:
        for op, node in steps:
            right = self.evaluate(node)
            if right is UNKNOWN and isinstance(op, ast.In | ast.NotIn):
                # One known item that matches is enough.
                known = map(self.evaluate, getattr(node, "elts", ()))
                right = [left] if left in known else UNKNOWN
            if right is UNKNOWN:
                raise ValueError(node)
            if not _COMPARISONS[type(op)](left, right):
                return False
            left = right
        return True

    def _call(self, callee: ast.expr, arguments: list[ast.expr]) -> Any:
        match callee, arguments:
            case ast.Lambda(_, result), []:
                return self.evaluate(result)
            case ast.Name("isinstance"), [item, kinds]:
                value = self._require(item)
                names = [getattr(kind, "id", "") for kind in getattr(kinds, "elts", [kinds])]
                if not isinstance(value, Named):
                    return isinstance(value, tuple(_TYPES[name] for name in names))
            case ast.Name(name), _ if name in _FUNCTIONS:
                items = [*map(self._require, arguments)]
                if not any(isinstance(item, Named | set | frozenset) for item in items):  # no order
                    return _FUNCTIONS[name](*items)
            case ast.Attribute(whole, method), _ if method in _STRING_METHODS:
                if isinstance(text := self._require(whole), str):
                    return getattr(text, method)(*map(self._require, arguments))
        return UNKNOWN


def _calculate(op: ast.operator, left: Any, right: Any) -> Any:
    if isinstance(left, str | bytes | tuple) and isinstance(op, ast.Add):
        return left + right if len(left) + len(right) <= MAX_LENGTH else UNKNOWN
    if not all(isinstance(operand, int | float | complex) for operand in (left, right)):
        return UNKNOWN
    is_growing = isinstance(op, ast.Pow | ast.LShift) and abs(right) > MAX_LENGTH
    if is_growing or len(repr(left)) > MAX_LENGTH:
        return UNKNOWN
    return _ARITHMETIC[type(op)](left, right)


@lru_cache(maxsize=256)
def parse_value(text: str) -> Any:
    """Return the value of a literal's text. `UNKNOWN` for other text. Do not modify it."""
    node = parse_expression(text)
    return Evaluator().evaluate(node) if node else UNKNOWN


def format_value(value: Any) -> str | None:
    """Return a value as canonical Python. None if it is unknown, or too long to be of use."""
    text = None if value is UNKNOWN else default_from_node(_to_node(value)).value
    return text if text and len(text) <= MAX_LENGTH else None


def _to_node(value: Any) -> ast.expr:
    match value:
        case Named(name):
            return ast.Name(name)
        case tuple():
            return ast.Tuple([*map(_to_node, value)])
        case list():
            return ast.List([*map(_to_node, value)])
        case set() if value:
            return ast.Set(sorted(map(_to_node, value), key=ast.unparse))
        case set() | frozenset():
            return ast.Call(
                ast.Name(type(value).__name__), [_to_node({*value})] if value else [], []
            )
        case dict():
            keys = sorted(value, key=lambda key: ast.unparse(_to_node(key)))
            return ast.Dict([*map(_to_node, keys)], [_to_node(value[key]) for key in keys])
    return ast.Constant(value)
