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
                free = [e.name for e in function.args if e.kind.startswith("positional")]
                free = [name for name in free if name not in found]
                found.update(free[each] for each in positions if -len(free) <= each < len(free))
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
    inner = [e for each in statements for e in ast.walk(each) if isinstance(e, _Def)]
    takers = {each.name for each in decorator.args[:2]}
    takers |= {each.args.args[0].arg for each in inner if each.args.args}
    for wrapper in inner:
        nodes = list(ast.walk(wrapper))
        own = {each.arg for each in nodes if isinstance(each, ast.arg)}
        for call in (each for each in nodes if isinstance(each, ast.Call)):
            if dotted_name(call.func) in takers - own:
                positions |= _extra_positions(wrapper, call, nodes)
                keywords += [ast.Constant(e.arg) for e in call.keywords if e.arg not in own]
                for spread in (dotted_name(e.value) for e in call.keywords if e.arg is None):
                    keywords += [key for each in nodes for key in _keys_set(each, spread)]
    is_computed = any(not isinstance(each, ast.Constant) for each in keywords)
    return _Supply(positions, set(filter(None, map(string_in, keywords))), is_computed)


def _extra_positions(wrapper: _Def, call: ast.Call, nodes: list[ast.AST]) -> set[int]:
    """The places of arguments that the wrapper was not given; after `*args`, from the end."""
    own = [each.arg for each in wrapper.args.posonlyargs + wrapper.args.args]
    stars = [i for i, each in enumerate(call.args) if isinstance(each, ast.Starred)]
    rest = wrapper.args.vararg.arg if wrapper.args.vararg else None
    passed = [ast.unparse(call.args[each]) for each in stars]
    is_rebound = any(
        isinstance(e, ast.Name) and e.id == rest and isinstance(e.ctx, ast.Store) for e in nodes
    )
    if passed != [f"*{rest}"] * bool(rest) or is_rebound or len(call.args) - len(stars) <= len(own):
        return set()
    return {
        index - len(call.args) if stars and index > stars[0] else index
        for index, each in enumerate(call.args)
        if index not in stars and dotted_name(each) not in own
    }


def _keys_set(node: ast.AST, table: str | None) -> list[ast.expr]:
    match node:
        case ast.Subscript(ast.Name(name), key, ast.Store()) if name == table:
            return [key]
        case ast.Call(ast.Attribute(ast.Name(name), "setdefault"), [key, *_]) if name == table:
            return [key]
        case ast.Call(ast.Attribute(ast.Name(name), "update"), _, keywords) if name == table:
            return [ast.Constant(each.arg) for each in keywords]
    return []
