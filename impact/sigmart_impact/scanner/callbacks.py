"""Handles callbacks that receive a method's own receiver, as in `table.pipe(clean)`."""

import ast
from dataclasses import replace

from sigmart_impact.model.units import BoundFunction, ProjectFunction
from sigmart_impact.model.values import UNKNOWN, Argument, Arguments, BoundMethod, Instance, Value
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.invocation import call_function


def is_pipe_method(frame: Frame, method: BoundMethod) -> bool:
    """Check whether the method calls its first argument and returns the result, like `pipe`."""
    return all(option.full_name in frame.library.pipe_methods for option in method.options)


def find_receiver_lambdas(frame: Frame, method: BoundMethod, node: ast.Call) -> list[ast.Lambda]:
    """Find the lambda arguments that will be called with the method's receiver."""
    if (
        is_pipe_method(frame, method)
        and node.args
        and isinstance(first := node.args[0], ast.Lambda)
    ):
        named = {keyword.arg for keyword in node.keywords}
        return [first] * (_count_required(first.args, named) == len(node.args))
    return [
        keyword.value
        for keyword in node.keywords
        if isinstance(keyword.value, ast.Lambda)
        and keyword.arg
        and _count_required(keyword.value.args, set()) == 1
        and _is_like_assign(frame, method, keyword.arg)
    ]


def _is_like_assign(frame: Frame, method: BoundMethod, keyword: str) -> bool:
    """Check whether the method is like `table.assign(total=lambda table: ...)`.

    Such a method returns its receiver's class, and collects the keyword in **kwargs.
    """
    library = frame.library
    for option in method.options:
        result = library.result(option.full_name, option.receiver)
        name = library.api_name(option.name, option.full_name)
        if not (name and isinstance(result, Instance) and isinstance(option.receiver, Instance)):
            return False
        is_named = any(
            keyword in signature.keywords for signature in library.signatures(name).values()
        )
        if is_named or result.classes != option.receiver.classes:
            return False
    return True


def infer_pipe_result(frame: Frame, receiver: Value, arguments: Arguments, node: ast.Call) -> Value:
    """Infer the result of the project function that is passed to a method like `pipe`."""
    if not arguments.positional:
        return UNKNOWN
    (callee, _), *rest = arguments.positional
    function, supplied = (callee.function, 1) if isinstance(callee, BoundFunction) else (callee, 0)
    if not isinstance(function, ProjectFunction):
        return UNKNOWN
    # Some of these methods do not pass the receiver, so check that a parameter is left for it.
    are_all_known = not (arguments.more_positional or arguments.more_keywords)
    needed = _count_required(function.node.args, {*arguments.keywords}) - supplied
    given = Arguments()
    if are_all_known and needed == len(rest) + 1:
        given = replace(arguments, positional=[Argument(receiver), *rest])
    return call_function(frame, function, given, node, supplied)


def _count_required(parameters: ast.arguments, named: set[str] | set[str | None]) -> int:
    """Count the required parameters that must be passed by position."""
    positional = parameters.posonlyargs + parameters.args
    required = positional[: len(positional) - len(parameters.defaults)]
    return sum(arg.arg not in named for arg in required)
