"""Evaluates `if` conditions that test only the Python version or the platform."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from sigmart_pipelines.readers.source.expressions import short_name
from sigmart_pipelines.readers.syntax.values import dotted_name

# Definitions for other platforms are kept too. These values only choose the preferred one.
_LINUX_FACTS = {"sys.platform": "linux", "os.name": "posix"}
_LAST_PATCH = 99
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
    """Return whether the condition is true only for a type checker."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(is_type_checking, test.values))
    return short_name(test).lstrip("_") in ("TYPE_CHECKING", "MYPY")


def evaluate(test: ast.expr, python: tuple[int, int]) -> bool | None:
    """Evaluate the condition for a Python version. None if the result is unknown."""
    return _evaluate_test(test, _version_facts(python))


def evaluate_on_linux(test: ast.expr, python: tuple[int, int]) -> bool | None:
    """Evaluate the condition as if the platform were Linux. None if the result is unknown."""
    return _evaluate_test(test, _version_facts(python) | _LINUX_FACTS)


def _version_facts(python: tuple[int, int]) -> dict[str, object]:
    return {
        "sys.version_info": (*python, _LAST_PATCH),
        "sys.version_info.major": python[0],
        "sys.version_info.minor": python[1],
        "__name__": "",  # anything but __main__
    }


def _evaluate_test(test: ast.expr, facts: dict[str, object]) -> bool | None:
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.UnaryOp(ast.Not(), operand):
            truth = _evaluate_test(operand, facts)
            return None if truth is None else not truth
        case ast.BoolOp(op, operands):
            decisive = isinstance(op, ast.Or)
            truths = {_evaluate_test(operand, facts) for operand in operands}
            return decisive if decisive in truths else None if None in truths else not decisive
        case ast.Compare(left, [op], [right]) if type(op) in _COMPARISONS:
            try:
                return _COMPARISONS[type(op)](
                    _evaluate_operand(left, facts), _evaluate_operand(right, facts)
                )
            except (LookupError, TypeError, ValueError):
                return None
    return _FLAGS.get(short_name(test))


def _evaluate_operand(node: ast.expr, facts: dict[str, object]) -> Any:
    match node:
        case ast.Subscript(whole, ast.Slice(None | ast.Constant(0), ast.Constant(end), None)):
            return _evaluate_operand(whole, facts)[:end]
        case ast.Subscript(whole, ast.Constant(index)):
            return _evaluate_operand(whole, facts)[index]
    name = dotted_name(node)
    return facts[name.lstrip("_") if "." in name else name] if name else ast.literal_eval(node)
