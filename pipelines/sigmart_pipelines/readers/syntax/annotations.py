"""Rewrites annotations in modern form: `Optional[List[int]]` becomes `list[int] | None`."""

import ast
from functools import lru_cache

from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression

_TYPING_MODULES = {"typing", "typing_extensions", "t", "tp", "_t", "builtins", "collections.abc"}
_BUILT_IN = {name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")}


@lru_cache(maxsize=16384)
def modernize_annotation(text: str) -> str:
    """Rewrite an annotation's text. Text that is not an expression is returned unchanged."""
    if text.isidentifier():
        return _BUILT_IN.get(text, text)
    node = parse_expression(f"({text}\n)")
    try:
        return _render_union(node) if node else text
    except (RecursionError, ValueError):
        return text


def _render_union(node: ast.expr) -> str:
    return " | ".join(dict.fromkeys(map(_render_member, split_union(node))))


def split_union(node: ast.expr) -> list[ast.expr]:
    """List the members of a union, however it is written. Any other type is its own only member."""
    match node:
        case ast.Constant(str(text)) if inner := parse_expression(f"({text}\n)"):
            return split_union(inner)
        case ast.BinOp(left, ast.BitOr(), right):
            return split_union(left) + split_union(right)
        case ast.Subscript(form, inner) if _special_form(form) in ("Union", "Optional"):
            members = [member for item in _items(inner) for member in split_union(item)]
            return [*members, ast.Constant(None)] if _special_form(form) == "Optional" else members
    return [node]


def _render_member(node: ast.expr) -> str:
    match node:
        case ast.Subscript(form, inner):
            name, items = _render_member(form), _items(inner)
            types = {"Literal": 0, "Annotated": 1}.get(_special_form(form), len(items))
            texts = [*map(_render_union, items[:types]), *map(ast.unparse, items[types:])]
            return f"{name}[{', '.join(texts) or '()'}]"
        case ast.List(items):
            return f"[{', '.join(map(_render_union, items))}]"
    if path := dotted_name(node):
        module, _, last = path.rpartition(".")
        return _BUILT_IN.get(last, last) if not module or module in _TYPING_MODULES else path
    return ast.unparse(node)


def _special_form(node: ast.expr) -> str:
    return (dotted_name(node) or "").rpartition(".")[2].lstrip("_")


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]
