"""The members that decorators, metaclasses and `__init_subclass__` may give a class."""

import ast
import re
import sys
from collections.abc import Iterator

from sigmart_pipelines.readers.source.late.patterns import ANYTHING
from sigmart_pipelines.readers.source.late.tracing import Given, Trace, Write, writes_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Class,
    Function,
    Target,
    call_in,
    head,
)
from sigmart_pipelines.readers.syntax.naming import last_part, library_of

_ORDERING = frozenset(["__lt__", "__le__", "__gt__", "__ge__"])
_ASKS_FOR_ORDER = re.compile(r"\b(?:order|cmp) *= *True")
# Like the standard library, these add no members but the special ones.
_PLAIN_LIBRARIES = {*sys.stdlib_module_names, "attr", "attrs", "six", "typing_extensions", "zope"}
_METACLASS_IN_CALL = re.compile(r"(?:with|add)_metaclass\(\s*([\w.]+)")
_INNER_FIRST_PARAM = re.compile(r"\bdef \w+\(\s*(?!self\b)(\w+)")


def made_members(linker: Linker, class_: Class) -> Iterator[Write]:
    for text in class_.decorators:
        yield from _by_decorator(linker, class_, text)
    if metaclass := metaclass_of(linker, class_):
        yield from _by_metaclass(linker, class_, metaclass)
    hook = class_.bindings.get("__init_subclass__", [None])[-1]
    if isinstance(hook, Function) and hook.args:
        yield from writes_of(linker, hook, Given({hook.args[0].name: [class_]}, {}))


def has_fallback(linker: Linker, class_: Class) -> bool:
    """Whether its metaclass has a `__getattr__`, which serves the class but not its instances."""
    metaclass = metaclass_of(linker, class_)
    return isinstance(metaclass, Class) and linker.member(metaclass, "__getattr__") is not None


def metaclass_of(linker: Linker, class_: Class) -> Target | None:
    """The one that the class itself states."""
    name = class_.keywords.get("metaclass")
    for text in (*class_.bases, *class_.decorators):
        if "_metaclass(" in text and (found := _METACLASS_IN_CALL.search(text)):
            name = found[1]
    return linker.resolve_at(class_, head(name)) if name else None


def _by_decorator(linker: Linker, class_: Class, text: str) -> Iterator[Write]:
    decorator = linker.resolve_at(class_, head(text))
    if isinstance(decorator, Assignment) and decorator.value:  # frozen = dataclass(frozen=True)
        text = decorator.value
        decorator = linker.resolve_at(decorator, head(text))
    name = decorator.full_name if decorator else head(text)
    is_classic_attrs = library_of(name) == "attr" and last_part(name) in ("s", "attrs")
    if last_part(name) == "total_ordering" or is_classic_attrs or _ASKS_FOR_ORDER.search(text):
        yield class_, _ORDERING
    if isinstance(decorator, Class):
        method = linker.member(decorator, "__call__")
        if isinstance(method, Function) and method.args[1:]:
            yield from writes_of(linker, method, Given({method.args[1].name: [class_]}, {}))
    elif isinstance(decorator, Function):
        yield from writes_of(linker, decorator, _given_to(linker, decorator, class_, text))
    elif library_of(name) not in _PLAIN_LIBRARIES and last_part(name) != "dataclass":
        yield class_, ANYTHING


def _given_to(linker: Linker, decorator: Function, class_: Class, text: str) -> Given:
    """A decorator with options hands the class to a function inside it."""
    takers = _INNER_FIRST_PARAM.findall(decorator.code)
    given = Given({}, {})
    if isinstance(call := call_in(text), ast.Call):
        place = Function("", class_.line, class_.scope, class_.standing, [])
        given = Given({}, Trace(linker, place, given).patterns_given(decorator, call))
    if call is None or not takers:
        takers += [arg.name for arg in decorator.args[:1]]
    given.holders.update({name: [class_] for name in takers})
    return given


def _by_metaclass(linker: Linker, class_: Class, metaclass: Target) -> Iterator[Write]:
    for base in linker.mro(metaclass) if isinstance(metaclass, Class) else [metaclass]:
        if not isinstance(base, Class):
            is_plain = library_of(base.full_name) in _PLAIN_LIBRARIES
            if not is_plain or base.full_name == "typing.Any":
                yield class_, ANYTHING
            continue
        # The class, though not its instances, has the metaclass's own members.
        yield class_, frozenset(name for name in base.bindings if name[0] != "_")
        if "__prepare__" in base.bindings:
            yield class_, ANYTHING
        for name in ("__new__", "__init__"):
            method = base.bindings.get(name, [None])[-1]
            if isinstance(method, Function):
                takers = method.args[:1] + method.args[3:4]  # the class, and its namespace
                yield from writes_of(
                    linker, method, Given({arg.name: [class_] for arg in takers}, {})
                )
