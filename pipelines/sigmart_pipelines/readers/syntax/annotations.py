"""Annotations as modern Python: `Optional[List[int]]` is `list[int] | None`."""

import ast
from functools import lru_cache

from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression

_TYPING_MODULES = {"typing", "typing_extensions", "t", "tp", "_t", "builtins", "collections.abc"}
_BUILT_IN = {name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")}


@lru_cache(maxsize=16384)
def modern_annotation_text(text: str) -> str:
    """Text that is not an expression comes back as it is."""
    if text.isidentifier():
        return _BUILT_IN.get(text, text)
    node = parse_expression(f"({text}\n)")
    try:
        return modern_annotation(node) if node else text
    except (RecursionError, ValueError):
        return text


def modern_annotation(node: ast.expr) -> str:
    return " | ".join(dict.fromkeys(map(_single, alternatives(node))))


def alternatives(node: ast.expr) -> list[ast.expr]:
    """The members of a union, however it is spelt or quoted; any other type by itself."""
    match node:
        case ast.Constant(str(text)) if inner := parse_expression(f"({text}\n)"):
            return alternatives(inner)
        case ast.BinOp(left, ast.BitOr(), right):
            return alternatives(left) + alternatives(right)
        case ast.Subscript(form, inner) if _form(form) in ("Union", "Optional"):
            members = [member for item in _items(inner) for member in alternatives(item)]
            return [*members, ast.Constant(None)] if _form(form) == "Optional" else members
    return [node]


def _single(node: ast.expr) -> str:
    match node:
        case ast.Subscript(form, inner):
            name, items = _single(form), _items(inner)
            types = {"Literal": 0, "Annotated": 1}.get(_form(form), len(items))
            texts = [*map(modern_annotation, items[:types]), *map(ast.unparse, items[types:])]
            return f"{name}[{', '.join(texts) or '()'}]"
        case ast.List(items):
            return f"[{', '.join(map(modern_annotation, items))}]"
    if path := dotted_name(node):
        module, _, last = path.rpartition(".")
        return _BUILT_IN.get(last, last) if not module or module in _TYPING_MODULES else path
    return ast.unparse(node)


def _form(node: ast.expr) -> str:
    return (dotted_name(node) or "").rpartition(".")[2].lstrip("_")


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]
