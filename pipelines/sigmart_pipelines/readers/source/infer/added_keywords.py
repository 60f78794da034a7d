"""Finds the parameters of a decorated function, from its wrappers and their `__signature__`."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    callee_text,
    parse_cached,
    parse_call,
    short_name,
    string_value,
    walk,
    word_of,
)
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    ClassBinding,
    FunctionBinding,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.source.resolve.wrappers import find_wrapper


def extend_args(linker: Linker, function: FunctionBinding) -> list[Arg]:
    """Return the function's parameters as its decorators leave them."""
    args = function.args
    for text in reversed(function.decorators):
        if wrapper := find_wrapper(linker, function, text):
            args = wrapper.apply(args)
        for added in _find_added_args(linker, function, text):
            taken = (
                arg.name == added.name or arg.kind == added.kind == "var_keyword" for arg in args
            )
            if not any(taken):
                args = sorted([*args, added], key=lambda arg: arg.kind == "var_keyword")
    return args


def _find_added_args(linker: Linker, function: FunctionBinding, text: str) -> Iterator[Arg]:
    decorator = linker.resolve_at(function, callee_text(text))
    if not isinstance(decorator, FunctionBinding | ClassBinding):
        return
    for site, call in _find_parameter_calls(decorator):
        stated = bind_arguments(call, ["name", "kind"])
        options = bind_arguments(parse_call(text), [arg.name for arg in getattr(site, "args", ())])
        name = _resolve_string(
            linker, site, stated.get("name"), options if site is decorator else {}
        )
        kind, default = short_name(stated.get("kind", call)), stated.get("default")
        if name and kind == "VAR_KEYWORD":
            yield Arg(name, "var_keyword")
        elif name and kind == "KEYWORD_ONLY" and default:
            value = ast.unparse(default) if isinstance(default, ast.Constant) else "..."
            yield Arg(name, "keyword_only", None, value)


@memoized
def _find_parameter_calls(
    decorator: FunctionBinding | ClassBinding,
) -> list[tuple[Binding, ast.Call]]:
    """List each `Parameter(...)` call in the decorator or in a definition that it uses."""
    members = decorator.bindings.values() if isinstance(decorator, ClassBinding) else [[decorator]]
    own = decorator.outline.bindings
    sites: list[Binding] = []
    for *_, builder in members:
        if isinstance(builder, FunctionBinding) and (
            builder.name == "__signature__" or builder.mentions("__signature__")
        ):
            words = filter(None, map(word_of, builder.search()))
            sites += [builder, *(own[word][-1] for word in words if word in own)]
    return [
        (site, node)
        for site in dict.fromkeys(sites)
        for node in _collect_nodes(site)
        if isinstance(node, ast.Call) and short_name(node.func) == "Parameter"
    ]


def _resolve_string(
    linker: Linker, site: Binding, node: ast.expr | None, options: dict[str, ast.expr]
) -> str | None:
    """Resolve a string literal, an option of the decorator, or a constant of its module."""
    if not isinstance(node, ast.Name):
        return string_value(node)
    if node.id in options:
        return string_value(options[node.id])
    constant = linker.resolve_at(site, node.id)
    value = constant.value if isinstance(constant, Assignment) else None
    return string_value(parse_cached(value)) if value else None


def _collect_nodes(site: Binding) -> list[ast.AST]:
    if isinstance(site, FunctionBinding):
        return site.search("Parameter")
    call = parse_call(site.value) if isinstance(site, Assignment) else None
    return walk(call) if call else []
