"""Rewrites annotations in modern form, and recognizes the assignments that are type aliases."""

import ast
from functools import lru_cache

from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression

_TYPING_MODULES = {"typing", "typing_extensions", "t", "tp", "_t", "builtins", "collections.abc"}
_BUILT_IN = {name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")}
_BUILT_IN_TYPES = {
    *("bool", "bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list"),
    *("memoryview", "object", "range", "set", "slice", "str", "tuple", "type"),
}


@lru_cache(maxsize=16384)
def modernize_annotation(text: str) -> str:
    """Turn `Optional[List[int]]` into `list[int] | None`. Other text is returned unchanged."""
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
        case ast.Subscript(form, ast.Tuple([first, *notes])) if any(map(_is_doc, notes)):
            # A description is no part of the type, so rewording it must not change the annotation.
            kept = ast.Tuple([first, *(note for note in notes if not _is_doc(note))])
            return [ast.Subscript(form, kept)] if kept.elts[1:] else split_union(first)
    return [node]


def _is_doc(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and _special_form(node.func) == "Doc"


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


def find_aliased_type(value: str | None, annotation: str | None) -> str | None:
    """Return the type that `name: annotation = value` stands for, if it is a type alias."""
    if not value:
        return None
    if annotation:
        is_alias = last_part(annotation.strip("'\"")).lstrip("_") == "TypeAlias"
    else:
        is_table = value.startswith(("[", "{"))  # these can be very long
        may_be_type = not is_table and ("[" in value or "|" in value or value in _BUILT_IN_TYPES)
        node = parse_expression(f"({value}\n)") if may_be_type else None
        is_alias = node is not None and not isinstance(node, ast.Constant) and _is_type(node)
    return modernize_annotation(value) if is_alias else None


def _is_type(node: ast.expr) -> bool:
    """Tell `Path | str` and `list[int]` from `READ | WRITE` and `options["size"]`."""
    members = split_union(node)
    heads = [member.value if isinstance(member, ast.Subscript) else member for member in members]
    names = [dotted_name(head) for head in heads if not isinstance(head, ast.Constant)]
    if len(members) > 1 and isinstance(node, ast.Subscript):
        return True  # Union or Optional
    words = [last_part(name).lstrip("_") for name in names if name]
    return len(words) == len(names) and any(
        word in _BUILT_IN_TYPES or (word[:1].isupper() and not word.isupper()) for word in words
    )
