"""The attributes that a class's instances have, although its body does not bind them."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.source.model import (
    Assignment,
    Class,
    Function,
    Standing,
    bind,
    call_in,
    expression,
    head,
    keywords_of,
    string_in,
)
from sigmart_pipelines.readers.syntax.naming import last_part

_SET_ON = r"{}\.([^\W\d]\w*)(?=(?:, *[\w.]+)*(?:,?[)\]])? *(?::[^=\n]+)?=[^=])"
_SET_ON_SELF = re.compile(_SET_ON.format("self"))
_SET_ON_ANY = re.compile(_SET_ON.format(r"\w"))
_SET_BY_NAME = re.compile(r"""setattr(?:__)?\(\s*self, *["'](\w+)["']""")


def add_instance_attributes(class_: Class) -> None:
    for name, line in [*_set_in_methods(class_), *_declared(class_)]:
        if name not in class_.bindings and name.isidentifier() and not name.startswith("_"):
            bind(Assignment(name, line, class_, Standing.FIRM, is_instance=True))


def _set_in_methods(class_: Class) -> Iterator[tuple[str, int]]:
    for known in class_.bindings.values():
        for method in (binding for binding in known if isinstance(binding, Function)):
            pattern = _SET_ON_SELF
            if method.name == "__new__":  # it has its own name for the instance
                pattern = _SET_ON_ANY
            elif method.name == "__init__" and method.args and method.args[0].name != "self":
                pattern = re.compile(_SET_ON.format(rf"\b(?:self|{method.args[0].name})"))
            code = method.code
            for name in pattern.findall(code) + _SET_BY_NAME.findall(code):
                yield name, method.line


def _declared(class_: Class) -> Iterator[tuple[str, int]]:
    """By `__slots__`, or as the fields of a `namedtuple(...)`."""
    for slots in class_.bindings.get("__slots__", ()):
        if isinstance(slots, Assignment) and slots.value:
            yield from ((name, slots.line) for name in _names_in(expression(slots.value)))
    for text in class_.bases:
        if last_part(head(text)).lstrip("_").lower() == "namedtuple" and (call := call_in(text)):
            listing = call.args[1] if call.args[1:] else keywords_of(call).get("field_names")
            yield from ((name, class_.line) for name in _names_in(listing))


def _names_in(listing: ast.expr | None) -> list[str]:
    """Of `"x y"`, `["x", "y"]`, `[("x", int)]` or `{"x": "doc"}`."""
    match listing:
        case ast.Constant(str(text)):
            return text.replace(",", " ").split()
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            firsts = (
                item.elts[0] if isinstance(item, ast.Tuple) and item.elts else item
                for item in items
            )
            return [name for name in map(string_in, firsts) if name]
        case ast.Dict(keys):
            return [name for name in map(string_in, keys) if name]
    return []
