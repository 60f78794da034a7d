"""Infers whether a function is asynchronous, and whether it is abstract."""

import re

from sigmart_pipelines.readers.source.expressions import callee_text
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.dynamic_names.class_hooks import resolve_metaclass
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.decorators import (
    is_abstract_base,
    marks_abstract,
    preserves_call_result,
)

_RETURNED_CALL = re.compile(r"return ([\w.]+)\(")
_MAKES_AWAITABLE = re.compile(r"^asyncio\.|(?:future|task|executor)$", re.IGNORECASE)


def is_async(linker: Linker, function: FunctionBinding) -> bool | None:
    """Return whether the function is asynchronous.

    The answer is None if an unknown decorator wraps it, or if it returns an awaitable.
    """
    if function.is_assigned or not function.name:
        return None
    if not all(preserves_call_result(callee_text(decorator)) for decorator in function.decorators):
        return None
    if function.is_async:
        return True
    may_await = function.outline.mentions_async and _returns_awaitable(linker, function)
    return None if may_await else False


def _returns_awaitable(linker: Linker, function: FunctionBinding) -> bool:
    """Detect `def get(): return self._fetch()`, which callers await like an `async def`."""
    for name in _RETURNED_CALL.findall(function.code):
        holder, _, member = name.partition(".")
        if holder == "self" and isinstance(function.scope, ClassBinding):
            callee = linker.resolve_member(function.scope, member)
        else:
            callee = linker.resolve(function.outline, name)
        if isinstance(callee, ClassBinding):
            callee = linker.resolve_member(callee, "__await__")
            if callee:
                return True
        elif isinstance(callee, FunctionBinding):
            if callee.is_async:
                return True
        elif _MAKES_AWAITABLE.search(callee.full_name if callee else name):
            return True
    return False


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
