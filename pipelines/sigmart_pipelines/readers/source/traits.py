"""Whether a function is asynchronous, and whether it is abstract. None where that is not sure."""

import re

from sigmart_pipelines.readers.source.late.makers import metaclass_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Class, Function, head
from sigmart_pipelines.readers.syntax.decorators import is_abstract_base, keeps_call, marks_abstract

_RETURNED_CALL = re.compile(r"return ([\w.]+)\(")
_MAKES_AWAITABLE = re.compile(r"^asyncio\.|(?:future|task|executor)$", re.IGNORECASE)


def is_async(linker: Linker, function: Function) -> bool | None:
    if function.is_assigned or not function.name:
        return None
    if not all(keeps_call(head(decorator)) for decorator in function.decorators):
        return None
    if function.is_async:
        return True
    may_await = function.outline.mentions_async and _returns_awaitable(linker, function)
    return None if may_await else False


def _returns_awaitable(linker: Linker, function: Function) -> bool:
    """Callers await `def get(): return self._fetch()` just as they would an `async def`."""
    for name in _RETURNED_CALL.findall(function.code):
        holder, _, member = name.partition(".")
        if holder == "self" and isinstance(function.scope, Class):
            callee = linker.member(function.scope, member)
        else:
            callee = linker.resolve(function.outline, name)
        if isinstance(callee, Class):
            callee = linker.member(callee, "__await__")
            if callee:
                return True
        elif isinstance(callee, Function):
            if callee.is_async:
                return True
        elif _MAKES_AWAITABLE.search(callee.full_name if callee else name):
            return True
    return False


def is_abstract(linker: Linker, function: Function) -> bool | None:
    """Only `ABCMeta` enforces the decorator."""
    parts = (*function.earlier, function)
    if not any(marks_abstract(head(text)) for part in parts for text in part.decorators):
        return False
    for base in linker.mro(function.scope) if isinstance(function.scope, Class) else ():
        metaclass = metaclass_of(linker, base) if isinstance(base, Class) else None
        makers = linker.mro(metaclass) if isinstance(metaclass, Class) else [metaclass or base]
        if any(is_abstract_base(maker.full_name) for maker in makers):
            return True
    return None
