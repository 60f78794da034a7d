"""Infers what a library's function returns, where the warehouse names no class."""

import ast
from collections.abc import Iterator

from sigmart_impact.model.values import UNKNOWN, Instance, SequenceValue, Value, is_none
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


def find_created_class(scopes: Scopes, module: str, function: ast.AST) -> Value:
    """Find the only class that the function is seen to create and return."""
    nodes = list(_walk_own_scope(function))
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
        return UNKNOWN
    assigned = {
        target: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
    }
    # Each local's assigned expressions. None stands for an argument or another kind of binding.
    sources: dict[str, list[ast.expr | None]] = {}
    for node in nodes:
        if isinstance(node, ast.arg):
            sources.setdefault(node.arg, []).append(None)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            sources.setdefault(node.id, []).append(assigned.get(node))
    results: list[ast.expr | None] = []
    for node in nodes:
        if isinstance(node, ast.Return) and node.value and not is_none(node.value):
            is_local = isinstance(node.value, ast.Name)
            results += (
                sources.get(dotted_name(node.value) or "", [None]) if is_local else [node.value]
            )
    called = {dotted_name(node.func) if isinstance(node, ast.Call) else None for node in results}
    targets = {
        scopes.resolve(f"{module}.{name}").full_name if name and name not in sources else ""
        for name in called
    }
    classes = tuple(target for target in targets if target in scopes.mro)
    return Instance(classes, is_certain=len(targets) == 1) if len(classes) == 1 else UNKNOWN


def _walk_own_scope(scope: ast.AST) -> Iterator[ast.AST]:
    pending = list(ast.iter_child_nodes(scope))
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef):
            pending += ast.iter_child_nodes(node)
