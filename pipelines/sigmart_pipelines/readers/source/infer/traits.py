"""Infers whether a function is asynchronous or abstract, and how its class calls it."""

import re

from sigmart_pipelines.readers.source.expressions import callee_text
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding, Scope
from sigmart_pipelines.readers.source.resolve.dynamic_names.class_hooks import resolve_metaclass
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.source.resolve.wrappers import CHANGES_ASYNC, find_wrapper
from sigmart_pipelines.readers.syntax.conventions import (
    is_abstract_base,
    marks_abstract,
    preserves_call_result,
)
from sigmart_pipelines.readers.syntax.naming import last_part

_MAKES_AWAITABLE = re.compile(r"^asyncio\.|(?:future|task|executor)$", re.IGNORECASE)


def is_unwrapped(function: FunctionBinding) -> bool:
    """Return whether no decorator can change what the body gets, or what a call returns."""
    return all(preserves_call_result(callee_text(text)) for text in function.decorators)


def is_async(linker: Linker, function: FunctionBinding) -> bool | None:
    """Return whether the function is asynchronous.

    The answer is None if an unknown decorator wraps it, or if it returns an awaitable.
    """
    if function.is_assigned or not function.name:
        return None
    result: bool | None = function.is_async
    if not result and function.outline.mentions_async and _returns_awaitable(linker, function):
        result = None
    for text in reversed(function.decorators):
        if not preserves_call_result(name := callee_text(text)):
            wrapper = find_wrapper(linker, function, text)
            result = wrapper.is_async(result) if wrapper else CHANGES_ASYNC.get(last_part(name))
    return result


def _returns_awaitable(linker: Linker, function: FunctionBinding) -> bool:
    """Detect `def get(): return self._fetch()`, which callers await like an `async def`."""
    callees = (name for name, is_called in function.body.results if name and is_called)
    return any(_makes_awaitable(linker, function, name) for name in callees)


def _makes_awaitable(linker: Linker, function: FunctionBinding, name: str) -> bool:
    holder, _, member = name.partition(".")
    if holder == "self" and isinstance(function.scope, ClassBinding):
        callee = linker.resolve_member(function.scope, member)
    else:
        callee = linker.resolve(function.outline, name)
    if isinstance(callee, ClassBinding):
        return linker.resolve_member(callee, "__await__") is not None
    if isinstance(callee, FunctionBinding):
        return callee.is_async
    return _MAKES_AWAITABLE.search(callee.full_name if callee else name) is not None


def is_abstract(linker: Linker, function: FunctionBinding) -> bool | None:
    """Return whether the method is abstract. None if it is so marked, but may lack `ABCMeta`."""
    parts = (*function.earlier, function)
    if not any(marks_abstract(callee_text(text)) for part in parts for text in part.decorators):
        return False
    for base in linker.mro(function.scope) if isinstance(function.scope, ClassBinding) else ():
        metaclass = resolve_metaclass(linker, base) if isinstance(base, ClassBinding) else None
        makers = (
            linker.mro(metaclass) if isinstance(metaclass, ClassBinding) else [metaclass or base]
        )
        if any(is_abstract_base(maker.full_name) for maker in makers):
            return True
    return None


def find_own_calls(linker: Linker, scope: Scope) -> dict[str, list[str]]:
    """List by name how the methods of a class call the others, without overridden methods."""
    methods: dict[str, object] = {}
    for base in reversed(linker.mro(scope)) if isinstance(scope, ClassBinding) else ():
        if isinstance(base, ClassBinding):
            methods.update((name, bindings[-1]) for name, bindings in base.bindings.items())
    bodies = (method.body for method in methods.values() if isinstance(method, FunctionBinding))
    found: dict[str, list[str]] = {}
    for name, arguments in sorted({call for body in bodies for call in body.own_calls}):
        found.setdefault(name, []).append(arguments)
    return found
