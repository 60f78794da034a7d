"""Checks that a sentinel default, such as None, stood for one value in a particular call."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from sigmart_impact.fixes.edits import NotFixable
from sigmart_impact.model.binding import BoundArgument
from sigmart_impact.model.library import Library
from sigmart_impact.model.source_code import Function
from sigmart_pipelines.readers.syntax.values import parse_expression

_UNKNOWN = object()
_TYPES = {kind.__name__: kind for kind in (str, bytes, int, float, bool, list, tuple, dict)}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}


def require_one_meaning(
    library: Library, name: str, param: str, value: str, passed: Sequence[BoundArgument]
) -> None:
    """Raise NotFixable if, for these arguments, the old release may have chosen another value."""
    row = library.params(name, param)[-1]
    function = library.code.definition(row["full_name"])
    if row["value"] == value or not isinstance(function, Function):
        return
    parents = library.code.parents(function)
    known = {
        other["param"]: parse_expression(other["value"] or "") for other in library.params(name)
    }
    known |= {
        arg.param: arg.value if isinstance(arg.value, ast.Constant) else None for arg in passed
    }
    stores = [
        node for node in parents if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
    ]
    known |= {node.id: None for node in stores if node.id != param}
    for store in stores:
        match parents[store]:
            case ast.Assign(_, ast.Constant(other)) if store.id == param and repr(other) != value:
                if _may_run(parents[store], parents, known):
                    raise NotFixable(f"the old release chose {param} from the other arguments")


def _may_run(node: ast.AST, parents: dict[ast.AST, ast.AST], known: dict[Any, Any]) -> bool:
    while parent := parents.get(node):
        if isinstance(parent, ast.If):
            outcome = _fold(parent.test, known)
            if outcome is not _UNKNOWN and bool(outcome) != (node in parent.body):
                return False
        node = parent
    return True


def _fold(node: ast.expr | None, known: dict[Any, Any]) -> Any:
    """Compute a simple condition from the constant arguments. Nothing is run."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name) if isinstance(known.get(name), ast.Constant):
            return known[name].value
        case ast.UnaryOp(ast.Not(), operand):
            return _UNKNOWN if (value := _fold(operand, known)) is _UNKNOWN else not value
        case ast.BoolOp(kind, operands):
            values, decisive = [_fold(item, known) for item in operands], isinstance(kind, ast.Or)
            if any(value is not _UNKNOWN and bool(value) == decisive for value in values):
                return decisive
            return _UNKNOWN if _UNKNOWN in values else not decisive
        case ast.Compare(left, [kind], [right]) if type(kind) in _COMPARISONS:
            values = [_fold(left, known), _fold(right, known)]
            return _UNKNOWN if _UNKNOWN in values else _COMPARISONS[type(kind)](*values)
        case ast.Call(ast.Name("len"), [item]) if isinstance(text := _fold(item, known), str):
            return len(text)
        case ast.Call(ast.Name("isinstance"), [item, ast.Name(name)]) if name in _TYPES:
            value = _fold(item, known)
            return _UNKNOWN if value is _UNKNOWN else isinstance(value, _TYPES[name])
    return _UNKNOWN
