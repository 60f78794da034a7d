"""Reads a return annotation with tuples, for which the warehouse names no class."""

import ast

from sigmart_impact.model.values import UNKNOWN, Instance, SequenceValue, Value
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression
from sigmart_pipelines.transform.scopes import Scopes

_ITERABLES = ("Iterable", "Iterator", "Generator", "Sequence", "list")


def evaluate_tuple_type(scopes: Scopes, module: str, annotation: str) -> Value:
    """Convert a return annotation with tuples, written in `module`, to an abstract value."""
    node = parse_expression(annotation)
    return _evaluate(scopes, module, node) if node else UNKNOWN


def _evaluate(scopes: Scopes, module: str, node: ast.expr) -> Value:
    if not isinstance(node, ast.Subscript):
        name = dotted_name(node)
        found = scopes.resolve(f"{module}.{name}").full_name if name else ""
        return Instance((found,)) if found in scopes.mro else UNKNOWN
    head = last_part(dotted_name(node.value) or "")
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    values = tuple(_evaluate(scopes, module, part) for part in parts)
    is_variable_length = any(
        isinstance(part, ast.Constant) and part.value is Ellipsis for part in parts
    )
    if head in _ITERABLES or (head == "tuple" and is_variable_length):
        return SequenceValue(values[:1], is_exact=False)
    return SequenceValue(values, is_exact=True) if head == "tuple" else UNKNOWN
