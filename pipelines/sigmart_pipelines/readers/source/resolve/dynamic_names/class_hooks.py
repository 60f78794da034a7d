"""Finds the members that decorators, metaclasses and `__init_subclass__` may add to a class."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import callee_text, parse_call
from sigmart_pipelines.readers.source.model import Assignment, ClassBinding, FunctionBinding, Target
from sigmart_pipelines.readers.source.resolve.dynamic_names.patterns import ANY_PATTERN
from sigmart_pipelines.readers.source.resolve.dynamic_names.tracing import (
    KnownArguments,
    Write,
    WriteTracer,
    trace_writes,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import STDLIB_MODULES, last_part, library_of

_ORDERING = frozenset(["__lt__", "__le__", "__gt__", "__ge__"])
_ASKS_FOR_ORDER = re.compile(r"\b(?:order|cmp) *= *True")
# The decorators and metaclasses of these libraries add only special methods.
_PLAIN_LIBRARIES = {*STDLIB_MODULES, "attr", "attrs", "six", "typing_extensions", "zope"}
_METACLASS_IN_CALL = re.compile(r"(?:with|add)_metaclass\(\s*([\w.]+)")


def find_generated_members(linker: Linker, class_: ClassBinding) -> Iterator[Write]:
    """Yield the patterns of the members that the class's creation hooks may add."""
    for text in class_.decorators:
        yield from _trace_decorator(linker, class_, text)
    if metaclass := resolve_metaclass(linker, class_):
        yield from _trace_metaclass(linker, class_, metaclass)
    hook = class_.bindings.get("__init_subclass__", [None])[-1]
    if isinstance(hook, FunctionBinding) and hook.args:
        yield from trace_writes(linker, hook, KnownArguments({hook.args[0].name: [class_]}, {}))


def has_metaclass_getattr(linker: Linker, class_: ClassBinding) -> bool:
    """Return whether the metaclass has a look-up hook, which can supply any class attribute."""
    metaclass = resolve_metaclass(linker, class_)
    return isinstance(metaclass, ClassBinding) and any(
        linker.resolve_member(metaclass, hook) for hook in ("__getattr__", "__getattribute__")
    )


def resolve_metaclass(linker: Linker, class_: ClassBinding) -> Target | None:
    """Resolve the metaclass that the class itself declares. An inherited one is ignored."""
    name = class_.keywords.get("metaclass")
    for text in (*class_.bases, *class_.decorators):
        if "_metaclass(" in text and (found := _METACLASS_IN_CALL.search(text)):
            name = found[1]
    return linker.resolve_at(class_, callee_text(name)) if name else None


def _trace_decorator(linker: Linker, class_: ClassBinding, text: str) -> Iterator[Write]:
    decorator = linker.resolve_at(class_, callee_text(text))
    if isinstance(decorator, Assignment) and decorator.value:  # frozen = dataclass(frozen=True)
        text = decorator.value
        decorator = linker.resolve_at(decorator, callee_text(text))
    name = decorator.full_name if decorator else callee_text(text)
    is_classic_attrs = library_of(name) == "attr" and last_part(name) in ("s", "attrs")
    if last_part(name) == "total_ordering" or is_classic_attrs or _ASKS_FOR_ORDER.search(text):
        yield class_, _ORDERING
    if isinstance(decorator, ClassBinding):
        method = linker.resolve_member(decorator, "__call__")
        if isinstance(method, FunctionBinding) and method.args[1:]:
            yield from trace_writes(
                linker, method, KnownArguments({method.args[1].name: [class_]}, {})
            )
    elif isinstance(decorator, FunctionBinding):
        yield from trace_writes(
            linker, decorator, _bind_decorator_arguments(linker, decorator, class_, text)
        )
    elif library_of(name) not in _PLAIN_LIBRARIES and last_part(name) != "dataclass":
        yield class_, ANY_PATTERN


def _bind_decorator_arguments(
    linker: Linker, decorator: FunctionBinding, class_: ClassBinding, text: str
) -> KnownArguments:
    """Bind the class to the parameter that receives it, which may be an inner function's."""
    receivers = [
        arg.arg
        for node in decorator.search()
        if isinstance(node, ast.FunctionDef)
        for arg in [*node.args.posonlyargs, *node.args.args][:1]
        if arg.arg != "self"
    ]
    known_arguments = KnownArguments({}, {})
    if isinstance(call := parse_call(text), ast.Call):
        site = FunctionBinding("", class_.line, class_.scope, class_.certainty, [])
        known_arguments = KnownArguments(
            {}, WriteTracer(linker, site, known_arguments).evaluate_arguments(decorator, call)
        )
    if call is None or not receivers:
        receivers += [arg.name for arg in decorator.args[:1]]
    known_arguments.scopes.update({name: [class_] for name in receivers})
    return known_arguments


def _trace_metaclass(linker: Linker, class_: ClassBinding, metaclass: Target) -> Iterator[Write]:
    for base in linker.mro(metaclass) if isinstance(metaclass, ClassBinding) else [metaclass]:
        if not isinstance(base, ClassBinding):
            is_plain = library_of(base.full_name) in _PLAIN_LIBRARIES
            if not is_plain or base.full_name == "typing.Any":
                yield class_, ANY_PATTERN
            continue
        # The class, though not its instances, has the metaclass's own members.
        yield class_, frozenset(name for name in base.bindings if name[0] != "_")
        if "__prepare__" in base.bindings:
            yield class_, ANY_PATTERN
        for name in ("__new__", "__init__"):
            method = base.bindings.get(name, [None])[-1]
            if isinstance(method, FunctionBinding):
                receivers = method.args[:1] + method.args[3:4]  # the class, and its namespace
                yield from trace_writes(
                    linker, method, KnownArguments({arg.name: [class_] for arg in receivers}, {})
                )
