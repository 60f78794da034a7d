"""Finds the changed defaults that probably have the same effect, for the class that is called."""

import ast
import re
from collections.abc import Iterator
from typing import Literal

from sigmart_impact.model.library import Library
from sigmart_impact.model.source_code import Function, find_loads, receiving_param
from sigmart_pipelines.readers.syntax.naming import is_dunder, last_part, parent_of
from sigmart_pipelines.readers.syntax.values import parse_expression

Use = Literal["check", "truth", "other"]  # a test that only raises, any other test, or no test
_MEANS = r"\bNone\b[^.]{{0,40}}\b(?:[Dd]efaults? to|same as|equivalent to|uses?) `*{}`*(?!\w)"


def find_doubt(library: Library, name: str, param: str, old: str, new: str) -> str | None:
    """Say why a change of a default may make no difference."""
    rows, old_rows = library.later.params(name, param), library.params(name, param)
    description = rows[-1]["description"] if rows else None
    if new == "None" and re.search(_MEANS.format(re.escape(old)), description or ""):
        return f"the docstring says that None means {old}"
    if new == "False" and rows and _find_uses(library.later, name, param) == {"check"}:
        return "for this class, the parameter only turns on an error"
    if (old, new) == ("None", "False") and old_rows:
        uses = _find_uses(library, name, param)
        if uses and "other" not in uses:
            return "the old release is only seen to test whether it is true"
    is_computed = bool(old_rows) and old_rows[-1]["effective_from"] == "computed"
    if old == "None" and new in ("0", "''") and is_computed:
        return "the old release replaced None with a computed value, which may have been the same"
    if rows and all(row["choices"] == [new] for row in rows):
        return "the parameter now takes no other value, so there is nothing to choose"
    if {old, new} in ({"0", "False"}, {"1", "True"}):
        return "the two values are equal"
    if _gains_only_dunders(old, new):
        return "it only gains attributes that Python itself defines"
    return None


def _find_uses(library: Library, name: str, param: str) -> set[Use]:
    cls = library.scopes.resolve(parent_of(name)).full_name
    return set(_classify_uses(library, cls, library.params(name)[-1]["full_name"], param, set()))


def _classify_uses(
    library: Library, cls: str, full_name: str, param: str, seen: set[tuple[str, str]]
) -> Iterator[Use]:
    """Classify each use of a parameter, also in the methods of `cls` that receive it."""
    function = library.code.definition(full_name)
    if (full_name, param) in seen or not isinstance(function, Function):
        return
    seen.add((full_name, param))
    parents = library.code.parents(function)
    for use in find_loads(function, param):
        node: ast.AST = use
        while isinstance(parents[node], ast.BoolOp | ast.keyword):
            node = parents[node]
        match parents[node]:
            case ast.If(test, [*_, ast.Raise()], []) if test is node:
                yield "check"
            case ast.If(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test) if test is node:
                yield "truth"
            case ast.Compare(_, _, [ast.Name() | ast.Attribute()]) | ast.FormattedValue():
                pass  # a test for a sentinel, or a message
            case ast.Call() as call if isinstance(parents[call], ast.Lambda):
                pass  # a fallback that forwards it
            case ast.Call() as call if target := _find_receiver(library, cls, call, use):
                yield from _classify_uses(library, cls, *target, seen)
            case _:
                yield "other"


def _find_receiver(
    library: Library, cls: str, call: ast.Call, use: ast.Name
) -> tuple[str, str] | None:
    """Find the method and parameter that get a value in `self.f(x)` or `Base.f(self, x)`."""
    match call:
        case ast.Call(ast.Attribute(ast.Name("self"), method)):
            member = library.member(cls, method)
        case ast.Call(ast.Attribute(ast.Name(base), method), [ast.Name("self"), *rest]):
            bases = (name for name in library.scopes.mro.get(cls, ()) if last_part(name) == base)
            member, call = (
                library.member(next(bases, ""), method),
                ast.Call(call.func, rest, call.keywords),
            )
        case _:
            return None
    target = member and library.code.definition(member.full_name)
    received = isinstance(target, Function) and receiving_param(call, use, target)
    return (member.full_name, received) if member and received else None


def _gains_only_dunders(old: str, new: str) -> bool:
    sides = [parse_expression(text) for text in (old, new)]
    items = [set(map(ast.unparse, side.elts)) for side in sides if isinstance(side, ast.Tuple)]
    if len(items) < len(sides) or not items[0] < items[1]:
        return False
    return all(is_dunder(item.strip("'")) for item in items[1])
