"""Resolves a call in a function body to the library's function that it runs."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from sigmart_pipelines.readers.source.infer.flow import Use, flow_of
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding, Target
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name


class Callee(NamedTuple):
    """The function that a call runs."""

    function: FunctionBinding
    bound: int  # how many leading parameters the call does not pass, such as `self`
    owner: ClassBinding | None  # the class of `self` in it


class Forwarding(NamedTuple):
    """A variable that is passed, unchanged, as a parameter of another function."""

    call: ast.Call
    callee: Callee
    param: str
    use: Use


def owner_of(function: FunctionBinding) -> ClassBinding | None:
    """Return the class that defines a method. None for a plain function."""
    return function.scope if isinstance(function.scope, ClassBinding) else None


def resolve_callee(
    linker: Linker, caller: FunctionBinding, node: ast.expr, owner: ClassBinding | None
) -> Callee | None:
    """Resolve what is called. `owner` is the class of `self`, which may be a subclass."""
    target, bound, new_owner = _resolve_target(linker, caller, node, owner)
    return Callee(target, bound, new_owner) if isinstance(target, FunctionBinding) else None


def _resolve_target(
    linker: Linker, caller: FunctionBinding, node: ast.expr, owner: ClassBinding | None
) -> tuple[Target | None, int, ClassBinding | None]:
    match node:
        case ast.Attribute(ast.Call(ast.Name("super")), name) if own := owner_of(caller):
            for base in linker.mro(own)[1:]:
                if isinstance(base, ClassBinding) and name in base.bindings:
                    return linker.resolve_member(base, name), name != "__new__", owner
        case ast.Attribute(ast.Name("self" | "cls"), name) if owner:
            method = linker.resolve_member(owner, name)
            return method, "staticmethod" not in getattr(method, "decorators", ()), owner
    path = dotted_name(node) or ""
    flow, root = flow_of(caller), path.partition(".")[0]
    is_local = not path or root in flow.params or flow.writes_of(root)
    target = None if is_local else linker.resolve(caller.outline, path)
    if isinstance(target, ClassBinding):
        return linker.resolve_member(target, "__init__"), 1, target
    is_method = isinstance(target, FunctionBinding) and isinstance(target.scope, ClassBinding)
    is_bound = "classmethod" in getattr(target, "decorators", ())
    return target, is_bound, owner if is_method else None


def find_forwardings(
    linker: Linker, caller: FunctionBinding, name: str, owner: ClassBinding | None
) -> Iterator[Forwarding]:
    """Yield each place where the variable is an argument of one of the library's functions."""
    flow = flow_of(caller)
    for use in flow.uses_of(name):
        parent = flow.parent_of(use.node)
        call = flow.parent_of(parent) if isinstance(parent, ast.keyword) else parent
        if not isinstance(call, ast.Call) or call.func is use.node:
            continue
        hides_positions = ast.Starred in map(type, call.args)
        callee = None if hides_positions else resolve_callee(linker, caller, call.func, owner)
        if callee is None:
            continue
        if isinstance(parent, ast.keyword):
            arg = callee.function.params.get(parent.arg or "")
        else:
            position = call.args.index(use.node) + callee.bound
            arg = next(iter(callee.function.args[position : position + 1]), None)
        if arg and not arg.kind.startswith("var"):
            yield Forwarding(call, callee, arg.name, use)
