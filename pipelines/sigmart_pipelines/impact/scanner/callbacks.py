"""Functions that a method of the library calls with its own receiver, as in a method chain."""

import ast
from dataclasses import replace

from sigmart_pipelines.impact.model.units import Function
from sigmart_pipelines.impact.model.values import (
    UNKNOWN,
    Argument,
    Arguments,
    Bound,
    Instance,
    Method,
    Value,
)
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.impact.scanner.invocation import call_function


def is_applier(frame: Frame, method: Method) -> bool:
    return all(each.full_name in frame.library.appliers for each in method.options)


def fed_lambdas(frame: Frame, method: Method, node: ast.Call) -> list[ast.Lambda]:
    """The lambdas among the arguments whose first parameter is the receiver."""
    if is_applier(frame, method) and node.args and isinstance(first := node.args[0], ast.Lambda):
        named = {each.arg for each in node.keywords}
        return [first] * (_needed(first.args, named) == len(node.args))
    return [
        each.value
        for each in node.keywords
        if isinstance(each.value, ast.Lambda)
        and each.arg
        and _needed(each.value.args, set()) == 1
        and _derives(frame, method, each.arg)
    ]


def _derives(frame: Frame, method: Method, keyword: str) -> bool:
    """Whether it makes another of its own class, with the keyword as a name of the caller's."""
    library = frame.library
    for each in method.options:
        result = library.result(each.full_name, each.receiver)
        name = library.described_as(each.name, each.full_name)
        if not (name and isinstance(result, Instance) and isinstance(each.receiver, Instance)):
            return False
        is_named = any(keyword in e.keywords for e in library.signatures(name).values())
        if is_named or result.classes != each.receiver.classes:
            return False
    return True


def applied(frame: Frame, receiver: Value, arguments: Arguments, node: ast.Call) -> Value:
    """What the project's function returns that an applier is given."""
    if not arguments.positional:
        return UNKNOWN
    (callee, _), *rest = arguments.positional
    function, supplied = (callee.function, 1) if isinstance(callee, Bound) else (callee, 0)
    if not isinstance(function, Function):
        return UNKNOWN
    # Some appliers pass only the other arguments; then the function would have no place left.
    is_all_seen = not (arguments.more_positional or arguments.more_keywords)
    needed = _needed(function.node.args, {*arguments.keywords}) - supplied
    given = Arguments()
    if is_all_seen and needed == len(rest) + 1:
        given = replace(arguments, positional=[Argument(receiver), *rest])
    return call_function(frame, function, given, node, supplied)


def _needed(parameters: ast.arguments, named: set[str] | set[str | None]) -> int:
    """How many arguments must come by position."""
    positional = parameters.posonlyargs + parameters.args
    required = positional[: len(positional) - len(parameters.defaults)]
    return sum(each.arg not in named for each in required)
