"""Infers the class that a library's function creates, if it declares no return type."""

import ast
from collections.abc import Iterator

from sigmart_impact.model.values import UNKNOWN, Instance, Value, is_none
from sigmart_pipelines.readers.syntax.values import dotted_name
from sigmart_pipelines.transform.scopes import Scopes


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
