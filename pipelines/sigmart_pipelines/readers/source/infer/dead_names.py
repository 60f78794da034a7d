"""Finds functions, properties and objects that remain only to raise an error."""

import ast
import re
from typing import NamedTuple

from sigmart_pipelines.readers.records import DeadName
from sigmart_pipelines.readers.source.expressions import callee_text, short_name
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Certainty,
    ClassBinding,
    FunctionBinding,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import is_dunder

_SAYS_REMOVED = re.compile(
    r"removed|no longer|deprecated|renamed|moved to|replaced (?:by|with)|any ?more", re.IGNORECASE
)
_IS_A_HOOK = re.compile(r"implement|subclass|overrid|abstract", re.IGNORECASE)
_EXISTS_TO_RAISE = re.compile(
    r"raise|throw|fail|err(or)?|abort|exit|die|stop|skip|cancel|reject|invalid|unsupported|not_|^no_"
)
_PROXY_METHODS = ("__call__", "__getattr__", "__getattribute__", "__get__")


class RaisedError(NamedTuple):
    """The error that a body raises whenever it is called."""

    kind: str
    message: str | None
    uses_arguments: bool

    @property
    def says_removed(self) -> bool:
        """Whether its class or message speaks of a removal."""
        return bool(_SAYS_REMOVED.search(f"{self.kind} {self.message}"))


def find_dead_function(
    linker: Linker, function: FunctionBinding, error: RaisedError, full_name: str
) -> DeadName | None:
    """Report a function that only raises, unless it is a hook or is meant to raise."""
    if function.certainty is not Certainty.UNCONDITIONAL:
        return None
    name, owner = function.name, function.scope
    if not error.says_removed:
        is_hook = _IS_A_HOOK.search(f"{error.kind} {error.message} {function.decorators}")
        if (
            is_hook
            or is_dunder(name)
            or error.uses_arguments
            or _EXISTS_TO_RAISE.search(name.lower())
        ):
            return None
    if isinstance(owner, ClassBinding) and not error.says_removed:
        relatives = [*linker.find_subclasses(owner), *linker.mro(owner)[1:]]
        # In a family of classes, raising is how one of them says that it lacks the operation.
        if any(name in getattr(relative, "bindings", ()) for relative in relatives):
            return None
    return DeadName(full_name, "only_raises", error.message)


def find_dead_class(linker: Linker, class_: ClassBinding, full_name: str) -> DeadName | None:
    """Detect a class whose constructor only says that the class was removed."""
    for name in ("__new__", "__init__"):
        method = class_.bindings.get(name, [None])[-1]
        error = find_only_error(linker, method) if isinstance(method, FunctionBinding) else None
        if error and error.says_removed and class_.certainty is Certainty.UNCONDITIONAL:
            return DeadName(full_name, "only_raises", error.message)
    return None


def find_dead_proxy(linker: Linker, variable: Assignment, full_name: str) -> DeadName | None:
    """Detect `old = Removed("old")`, where using an instance of that class only raises."""
    value = variable.value or ""
    callee = callee_text(value)
    if not value.endswith(")") or not callee.replace(".", "").isidentifier():
        return None
    class_ = linker.resolve_at(variable, callee)
    if not isinstance(class_, ClassBinding) or variable.certainty is not Certainty.UNCONDITIONAL:
        return None
    for name in _PROXY_METHODS:
        method = linker.resolve_member(class_, name)
        error = find_only_error(linker, method) if isinstance(method, FunctionBinding) else None
        if error and (error.says_removed or _SAYS_REMOVED.search(f"{class_.name} {value}")):
            return DeadName(full_name, "proxy", error.message)
    return None


def find_only_error(linker: Linker, function: FunctionBinding) -> RaisedError | None:
    """Find the error of a body that does nothing but raise it."""
    if not function.body.only_raises:
        return None
    flow = flow_of(function)
    if not isinstance(last := flow.steps[-1].node, ast.Raise) or not last.exc:
        return None
    error = last.exc
    reader = MessageReader(linker, function, flow.steps[-1])
    message = reader.read_longest(error) if isinstance(error, ast.Call) else None
    uses_arguments = any(
        flow.uses_of(name) for name in function.params if name not in ("self", "cls")
    )
    return RaisedError(
        short_name(error.func if isinstance(error, ast.Call) else error), message, uses_arguments
    )
