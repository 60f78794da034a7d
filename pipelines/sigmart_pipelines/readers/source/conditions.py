"""Decides the conditions around definitions that need no running: Python version and platform."""

import ast
import operator
import sys
from collections.abc import Callable
from typing import Any

from sigmart_pipelines.readers.source.model import short_name
from sigmart_pipelines.readers.syntax.values import dotted_name

_FACTS: dict[str, object] = {
    "sys.version_info": tuple(sys.version_info[:3]),
    "sys.version_info.major": sys.version_info.major,
    "sys.version_info.minor": sys.version_info.minor,
    "__name__": "",  # anything but __main__
}
# The other platforms' names still count, so these only say which definition to prefer.
_LIKELY = _FACTS | {"sys.platform": "linux", "os.name": "posix"}
_FLAGS = {"PY2": False, "PY3": True}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def is_type_checking(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(is_type_checking, test.values))
    return short_name(test).lstrip("_") in ("TYPE_CHECKING", "MYPY")


def certain(test: ast.expr) -> bool | None:
    """What the test gives on this interpreter; None if that cannot be told."""
    return _truth(test, _FACTS)


def likely(test: ast.expr) -> bool | None:
    """What it gives on Linux."""
    return _truth(test, _LIKELY)


def _truth(test: ast.expr, facts: dict[str, object]) -> bool | None:
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.UnaryOp(ast.Not(), operand):
            truth = _truth(operand, facts)
            return None if truth is None else not truth
        case ast.BoolOp(op, operands):
            decisive = isinstance(op, ast.Or)
            truths = {_truth(operand, facts) for operand in operands}
            return decisive if decisive in truths else None if None in truths else not decisive
        case ast.Compare(left, [op], [right]) if type(op) in _COMPARISONS:
            try:
                return _COMPARISONS[type(op)](_value(left, facts), _value(right, facts))
            except (LookupError, TypeError, ValueError):
                return None
    return _FLAGS.get(short_name(test))


def _value(node: ast.expr, facts: dict[str, object]) -> Any:
    match node:
        case ast.Subscript(whole, ast.Slice(None | ast.Constant(0), ast.Constant(end), None)):
            return _value(whole, facts)[:end]
        case ast.Subscript(whole, ast.Constant(index)):
            return _value(whole, facts)[index]
    name = dotted_name(node)
    return facts[name.lstrip("_") if "." in name else name] if name else ast.literal_eval(node)
