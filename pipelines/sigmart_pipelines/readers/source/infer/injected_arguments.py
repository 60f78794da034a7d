"""Finds the parameters for which a decorator supplies the argument, so that callers need not."""

import ast
import re
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    callee_text,
    find_strings,
    parse_call,
    string_value,
)
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding, memoized
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.source.resolve.wrappers import Def, find_wrapper
from sigmart_pipelines.readers.syntax.values import dotted_name


class _Injection(NamedTuple):
    positions: set[int]
    keywords: set[str]
    has_computed_keyword: bool = False


def find_injected_params(linker: Linker, function: FunctionBinding) -> set[str]:
    """Find the names of the function's parameters that its decorators may supply."""
    found: set[str] = set()
    # The innermost decorator fills its positions first.
    for text in reversed(function.decorators):
        if (wrapper := find_wrapper(linker, function, text)) and not wrapper.forwards:
            found.clear()  # the wrapper's own parameters are the signature
            continue
        decorator = linker.resolve_at(function, callee_text(text))
        if isinstance(decorator, ClassBinding):
            decorator = linker.resolve_member(decorator, "__call__")
        if not isinstance(decorator, FunctionBinding):
            continue
        positions, keywords, has_computed_keyword = _analyze_decorator(decorator)
        if positions:
            free = [arg.name for arg in function.args if arg.kind.startswith("positional")]
            free = [name for name in free if name not in found]
            found.update(
                free[position] for position in positions if -len(free) <= position < len(free)
            )
        found |= keywords
        # A decorator that renames a keyword only forwards the caller's own argument.
        if has_computed_keyword and not re.search("deprecat|renam|alias", callee_text(text)):
            found.update(find_strings(parse_call(text)))
    return found


@memoized
def _analyze_decorator(decorator: FunctionBinding) -> _Injection:
    positions: set[int] = set()
    keywords: list[ast.expr] = []
    inner = [node for node in decorator.search() if isinstance(node, Def)]
    receivers = {arg.name for arg in decorator.args[:2]}
    receivers |= {function.args.args[0].arg for function in inner if function.args.args}
    for wrapper in inner:
        nodes = list(ast.walk(wrapper))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            if dotted_name(call.func) in receivers - own:
                positions |= _find_extra_positions(wrapper, call, nodes)
                keywords += [
                    ast.Constant(keyword.arg) for keyword in call.keywords if keyword.arg not in own
                ]
                for spread in (
                    dotted_name(keyword.value) for keyword in call.keywords if keyword.arg is None
                ):
                    keywords += [key for node in nodes for key in _find_assigned_keys(node, spread)]
    is_computed = any(not isinstance(key, ast.Constant) for key in keywords)
    return _Injection(positions, set(filter(None, map(string_value, keywords))), is_computed)


def _find_extra_positions(wrapper: Def, call: ast.Call, nodes: list[ast.AST]) -> set[int]:
    """Find the positions of the arguments that the wrapper adds. Negative after `*args`."""
    own = [arg.arg for arg in wrapper.args.posonlyargs + wrapper.args.args]
    stars = [i for i, argument in enumerate(call.args) if isinstance(argument, ast.Starred)]
    rest = wrapper.args.vararg.arg if wrapper.args.vararg else None
    passed = [ast.unparse(call.args[index]) for index in stars]
    is_rebound = any(
        isinstance(node, ast.Name) and node.id == rest and isinstance(node.ctx, ast.Store)
        for node in nodes
    )
    if passed != [f"*{rest}"] * bool(rest) or is_rebound or len(call.args) - len(stars) <= len(own):
        return set()
    return {
        index - len(call.args) if stars and index > stars[0] else index
        for index, argument in enumerate(call.args)
        if index not in stars and dotted_name(argument) not in own
    }


def _find_assigned_keys(node: ast.AST, table: str | None) -> list[ast.expr]:
    match node:
        case ast.Subscript(ast.Name(name), key, ast.Store()) if name == table:
            return [key]
        case ast.Call(ast.Attribute(ast.Name(name), "setdefault"), [key, *_]) if name == table:
            return [key]
        case ast.Call(ast.Attribute(ast.Name(name), "update"), _, keywords) if name == table:
            return [ast.Constant(key.arg) for key in keywords]
    return []
