"""Finds the changed defaults that probably have the same effect, for the class that is called."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.impact.model.library import Library
from sigmart_pipelines.impact.model.source_code import (
    Function,
    find_loads,
    map_parents,
    receiving_param,
)
from sigmart_pipelines.readers.syntax.naming import is_dunder, parent_of
from sigmart_pipelines.readers.syntax.values import parse_expression

_MEANS = r"\bNone\b[^.]{{0,40}}\b(?:[Dd]efaults? to|same as|equivalent to|uses?) `*{}`*(?!\w)"


def find_doubt(library: Library, name: str, param: str, old: str, new: str) -> str | None:
    """Say why a change of a default may make no difference."""
    rows, old_rows = library.later.params(name, param), library.params(name, param)
    description = rows[-1]["description"] if rows else None
    if new == "None" and re.search(_MEANS.format(re.escape(old)), description or ""):
        return f"the docstring says that None means {old}"
    if (old, new) == ("None", "False") and old_rows:
        cls = library.scopes.resolve(parent_of(name)).full_name
        if set(_classify_uses(library, cls, old_rows[-1]["full_name"], param, set())) == {"truth"}:
            return "the old release is only seen to test whether it is true"
    if (
        old == "None"
        and new in ("0", "''")
        and old_rows
        and old_rows[-1]["effective_from"] == "computed"
    ):
        return "the old release replaced None with a computed value, which may have been the same"
    if rows and all(row["choices"] == [new] for row in rows):
        return "the parameter now takes no other value, so there is nothing to choose"
    if {old, new} in ({"0", "False"}, {"1", "True"}):
        return "the two values are equal"
    if _gains_only_dunders(old, new):
        return "it only gains attributes that Python itself defines"
    return None


def _classify_uses(
    library: Library, cls: str, full_name: str, param: str, seen: set[tuple[str, str]]
) -> Iterator[str]:
    """Yield "truth" or "other" for each use, also in the methods of `cls` that receive it."""
    function = library.code.definition(full_name)
    if (full_name, param) in seen or not isinstance(function, Function):
        return
    seen.add((full_name, param))
    parents = map_parents(function)
    for use in find_loads(function, param):
        node: ast.AST = use
        while isinstance(parents[node], ast.BoolOp | ast.keyword):
            node = parents[node]
        match parents[node]:
            case ast.If(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test) if test is node:
                yield "truth"
            case ast.Compare(_, _, [ast.Name() | ast.Attribute()]) | ast.FormattedValue():
                pass  # a test for a sentinel, or a message
            case ast.Call(ast.Attribute(ast.Name("self"), method)) as call:
                member = library.member(cls, method)
                target = member and library.code.definition(member.full_name)
                received = isinstance(target, Function) and receiving_param(call, use, target)
                if member and received:
                    yield from _classify_uses(library, cls, member.full_name, received, seen)
            case _:
                yield "other"


def _gains_only_dunders(old: str, new: str) -> bool:
    sides = [parse_expression(text) for text in (old, new)]
    items = [set(map(ast.unparse, side.elts)) for side in sides if isinstance(side, ast.Tuple)]
    if len(items) < len(sides) or not items[0] < items[1]:
        return False
    return all(is_dunder(item.strip("'")) for item in items[1])
