"""Finds instance attributes, which a class has although its body does not bind them."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    callee_text,
    keyword_arguments,
    parse_cached,
    parse_call,
    string_value,
)
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Certainty,
    ClassBinding,
    FunctionBinding,
    bind,
)
from sigmart_pipelines.readers.syntax.naming import last_part

_SET_ON = r"{}\.([^\W\d]\w*)(?=(?:, *[\w.]+)*(?:,?[)\]])? *(?::[^=\n]+)?=[^=])"
_SET_ON_SELF = re.compile(_SET_ON.format("self"))
_SET_ON_ANY = re.compile(_SET_ON.format(r"\w"))
_SET_BY_NAME = re.compile(r"""setattr(?:__)?\(\s*self, *["'](\w+)["']""")


def add_instance_attributes(class_: ClassBinding) -> None:
    """Bind the public attributes that the class sets in methods or declares as slots or fields."""
    for name, line in [*_find_set_in_methods(class_), *_find_declared(class_)]:
        if name not in class_.bindings and name.isidentifier() and not name.startswith("_"):
            bind(Assignment(name, line, class_, Certainty.UNCONDITIONAL, is_instance=True))


def _find_set_in_methods(class_: ClassBinding) -> Iterator[tuple[str, int]]:
    for known in class_.bindings.values():
        for method in (binding for binding in known if isinstance(binding, FunctionBinding)):
            pattern = _SET_ON_SELF
            if method.name == "__new__":  # the instance is not called `self` here
                pattern = _SET_ON_ANY
            elif method.name == "__init__" and method.args and method.args[0].name != "self":
                pattern = re.compile(_SET_ON.format(rf"\b(?:self|{method.args[0].name})"))
            code = method.code
            for name in pattern.findall(code) + _SET_BY_NAME.findall(code):
                yield name, method.line


def _find_declared(class_: ClassBinding) -> Iterator[tuple[str, int]]:
    """Yield the names in `__slots__`, and the fields of a `namedtuple(...)` base."""
    for slots in class_.bindings.get("__slots__", ()):
        if isinstance(slots, Assignment) and slots.value:
            yield from ((name, slots.line) for name in _parse_name_list(parse_cached(slots.value)))
    for text in class_.bases:
        if last_part(callee_text(text)).lstrip("_").lower() == "namedtuple" and (
            call := parse_call(text)
        ):
            listing = call.args[1] if call.args[1:] else keyword_arguments(call).get("field_names")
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
