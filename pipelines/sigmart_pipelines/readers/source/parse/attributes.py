"""Finds instance attributes, which a class has although its body does not bind them."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    called_name,
    callee_text,
    is_namedtuple,
    parse_cached,
    parse_call,
    string_value,
)
from sigmart_pipelines.readers.source.model import (
    GAP,
    Assignment,
    Certainty,
    ClassBinding,
    FunctionBinding,
    bind,
)

# Finds every attribute that may be assigned, and some that are not.
_NEXT_TARGET = rf",(?:{GAP}[*(\[])*+{GAP}(?:\w++(?:{GAP}\.{GAP}\w++)*+)?"
_MAY_BE_SET = re.compile(
    rf"self{GAP}\.{GAP}([^\W\d_]\w*+)"
    rf"(?={GAP}:|(?:{GAP}(?:[)\]]|{_NEXT_TARGET}(?:{GAP}\[[^=]*+(?==))?)){{0,40}}+{GAP}=[^=])"
)


def add_instance_attributes(class_: ClassBinding) -> None:
    """Bind the public attributes that the class sets in methods or declares as slots or fields."""
    for name, line in [*_find_set_in_methods(class_), *_find_declared(class_)]:
        if name not in class_.bindings and name.isidentifier() and not name.startswith("_"):
            bind(Assignment(name, line, class_, Certainty.UNCONDITIONAL, is_instance=True))


def _find_set_in_methods(class_: ClassBinding) -> Iterator[tuple[str, int]]:
    seen = set(class_.bindings)
    for known in class_.bindings.values():
        for method in (binding for binding in known if isinstance(binding, FunctionBinding)):
            code = method.body.text
            has_other_receiver = method.args[:1] and method.args[0].name != "self"
            if method.name == "__new__" or (method.name == "__init__" and has_other_receiver):
                may_set = "." in code
            else:
                may_set = "=" in code and not seen.issuperset(_MAY_BE_SET.findall(code))
            if may_set or "setattr" in code:
                for name, node in _find_assigned(method):
                    seen.add(name)
                    yield name, method.line_of(node)


def _find_assigned(method: FunctionBinding) -> Iterator[tuple[str, ast.expr]]:
    """Yield the attributes that a method assigns to its instance, each with its place."""
    receivers = {"self", *(arg.name for arg in method.args[:1] if method.name == "__init__")}
    waiting: list[ast.AST] = method.statements()[::-1]  # type: ignore[assignment]
    while waiting:
        match node := waiting.pop():
            case ast.Attribute(ast.Name(holder), name) as attribute:
                # In `__new__` the instance is a local variable with any name.
                if holder in receivers or method.name == "__new__":
                    yield name, attribute
            case ast.Assign(parts) | ast.Tuple(parts) | ast.List(parts):
                waiting += parts[::-1]
            case ast.AnnAssign(target, _, ast.expr()) | ast.Starred(target):
                waiting.append(target)
            case ast.Expr(ast.Call(_, [ast.Name(holder), ast.Constant(str(name)), _]) as call):
                if holder in receivers and called_name(call).strip("_").endswith("setattr"):
                    yield name, call
            case ast.ClassDef():
                pass  # its methods have another `self`
            case _:
                for block in ("cases", "finalbody", "orelse", "handlers", "body"):
                    waiting += (
                        getattr(node, block, [])[::-1] if not isinstance(node, ast.expr) else []
                    )


def _find_declared(class_: ClassBinding) -> Iterator[tuple[str, int]]:
    """Yield the names in `__slots__`, and the fields of a `namedtuple(...)` base."""
    for slots in class_.bindings.get("__slots__", ()):
        if isinstance(slots, Assignment) and slots.value:
            yield from ((name, slots.line) for name in _parse_name_list(parse_cached(slots.value)))
    for text in class_.bases:
        if is_namedtuple(callee_text(text)):
            listing = bind_arguments(parse_call(text), ["typename", "field_names"]).get(
                "field_names"
            )
            yield from ((name, class_.line) for name in _parse_name_list(listing))


def _parse_name_list(listing: ast.expr | None) -> list[str]:
    """Read the names in `"x y"`, `["x", "y"]`, `[("x", int)]` or `{"x": "doc"}`."""
    match listing:
        case ast.Constant(str(text)):
            return text.replace(",", " ").split()
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            firsts = (
                item.elts[0] if isinstance(item, ast.Tuple) and item.elts else item
                for item in items
            )
            return [name for name in map(string_value, firsts) if name]
        case ast.Dict(keys):
            return [name for name in map(string_value, keys) if name]
    return []
