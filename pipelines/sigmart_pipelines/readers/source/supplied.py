"""Parameters for which a decorator of the library passes an argument, so that callers need not."""

import ast
import re
from typing import NamedTuple

from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Class, Function, call_in, head, string_in
from sigmart_pipelines.readers.syntax.values import dotted_name

_Def = ast.FunctionDef | ast.AsyncFunctionDef


class _Supply(NamedTuple):
    positions: set[int]
    keywords: set[str]
    has_computed_keyword: bool = False


class Supplied:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._supplies: dict[Function, _Supply] = {}

    def names_in(self, function: Function) -> set[str]:
        found: set[str] = set()
        for text in reversed(function.decorators):  # the innermost fills its places first
            decorator = self.linker.resolve_at(function, head(text))
            if isinstance(decorator, Class):
                decorator = self.linker.member(decorator, "__call__")
            if not isinstance(decorator, Function):
                continue
            if decorator not in self._supplies:
                self._supplies[decorator] = _supply_of(decorator)
            positions, keywords, has_computed_keyword = self._supplies[decorator]
            if positions:
                free = [arg.name for arg in function.args if arg.kind.startswith("positional")]
                free = [name for name in free if name not in found]
                found.update(
                    free[position] for position in positions if -len(free) <= position < len(free)
                )
            found |= keywords
            # One that renames a keyword only moves what the caller gave.
            if has_computed_keyword and not re.search("deprecat|renam|alias", head(text)):
                call = call_in(text)
                found.update(filter(None, map(string_in, ast.walk(call))) if call else ())
        return found


def _supply_of(decorator: Function) -> _Supply:
    positions: set[int] = set()
    keywords: list[ast.expr] = []
    statements = decorator.statements() if "def " in decorator.code else []
    inner = [
        node for statement in statements for node in ast.walk(statement) if isinstance(node, _Def)
    ]
    takers = {arg.name for arg in decorator.args[:2]}
    takers |= {function.args.args[0].arg for function in inner if function.args.args}
    for wrapper in inner:
        nodes = list(ast.walk(wrapper))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            if dotted_name(call.func) in takers - own:
                positions |= _extra_positions(wrapper, call, nodes)
                keywords += [
                    ast.Constant(keyword.arg) for keyword in call.keywords if keyword.arg not in own
                ]
                for spread in (
                    dotted_name(keyword.value) for keyword in call.keywords if keyword.arg is None
                ):
                    keywords += [key for node in nodes for key in _keys_set(node, spread)]
    is_computed = any(not isinstance(key, ast.Constant) for key in keywords)
    return _Supply(positions, set(filter(None, map(string_in, keywords))), is_computed)


def _extra_positions(wrapper: _Def, call: ast.Call, nodes: list[ast.AST]) -> set[int]:
    """The places of arguments that the wrapper was not given; after `*args`, from the end."""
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


def _keys_set(node: ast.AST, table: str | None) -> list[ast.expr]:
    match node:
        case ast.Subscript(ast.Name(name), key, ast.Store()) if name == table:
            return [key]
        case ast.Call(ast.Attribute(ast.Name(name), "setdefault"), [key, *_]) if name == table:
            return [key]
        case ast.Call(ast.Attribute(ast.Name(name), "update"), _, keywords) if name == table:
            return [ast.Constant(key.arg) for key in keywords]
    return []
