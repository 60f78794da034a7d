"""Checks that a sentinel default, such as None, stood for one value in a particular call."""

import ast
from collections.abc import Sequence
from typing import Any

from sigmart_impact.fixes.edits import NotFixable
from sigmart_impact.model.binding import BoundArgument
from sigmart_impact.model.library import Library
from sigmart_impact.model.source_code import Function, Parents
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator
from sigmart_pipelines.readers.syntax.values import parse_expression


class _CallEvaluator(Evaluator):
    """Evaluates a function's conditions from the constant arguments of one call."""

    def __init__(self, known: dict[Any, Any]) -> None:
        self._known = known

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        value = self._known.get(node.id) if isinstance(node, ast.Name) else None
        return value.value if isinstance(value, ast.Constant) else UNKNOWN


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
                if _may_run(parents[store], parents, _CallEvaluator(known)):
                    raise NotFixable(f"the old release chose {param} from the other arguments")


def _may_run(node: ast.AST, parents: Parents, evaluator: Evaluator) -> bool:
    while parent := parents.get(node):
        if isinstance(parent, ast.If) and evaluator.decide(parent.test) is (
            node not in parent.body
        ):
            return False
        node = parent
    return True
