"""The tuples that a library's annotations promise, as in `for key, row in table.rows()`."""

import ast

from sigmart_pipelines.impact.model.values import UNKNOWN, Instance, Items, Value
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression
from sigmart_pipelines.transform.scopes import Scopes

_ITERABLES = ("Iterable", "Iterator", "Generator", "Sequence", "list")


def promised(scopes: Scopes, module: str, annotation: str) -> Value:
    node = parse_expression(annotation)
    return _value(scopes, module, node) if node else UNKNOWN


def _value(scopes: Scopes, module: str, node: ast.expr) -> Value:
    if not isinstance(node, ast.Subscript):
        name = dotted_name(node)
        found = scopes.resolve(f"{module}.{name}").full_name if name else ""
        return Instance((found,)) if found in scopes.mro else UNKNOWN
    head = last_part(dotted_name(node.value) or "")
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    values = tuple(_value(scopes, module, each) for each in parts)
    is_endless = any(isinstance(e, ast.Constant) and e.value is Ellipsis for e in parts)
    if head in _ITERABLES or (head == "tuple" and is_endless):
        return Items(values[:1], False)
    return Items(values, True) if head == "tuple" else UNKNOWN
