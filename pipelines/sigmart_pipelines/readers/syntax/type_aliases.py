"""Recognizes the assignments that define a type alias."""

import ast

from sigmart_pipelines.readers.syntax.annotations import modernize_annotation, split_union
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression

_BUILT_IN_TYPES = {
    *("bool", "bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list"),
    *("memoryview", "object", "range", "set", "slice", "str", "tuple", "type"),
}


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
