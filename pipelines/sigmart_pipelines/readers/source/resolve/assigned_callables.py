"""Resolves callables made by assignment: wrappers, partials, bound methods and factory results."""

import ast
from dataclasses import replace
from typing import NamedTuple

from sigmart_pipelines.readers.records import CallableKind
from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    callee_text,
    keyword_arguments,
    parse_cached,
    short_name,
)
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    ClassBinding,
    External,
    FunctionBinding,
)
from sigmart_pipelines.readers.source.parse.parameters import parse_args
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.source.resolve.wrappers import (
    CHANGES_ASYNC,
    find_final_return,
    find_wrapper,
    literal_or_unknown,
    parse_own_args,
)
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

# Standard-library functions that preserve the signature of one argument, with its position.
_KEEP_SIGNATURE = {
    **dict.fromkeys(["cache", "lru_cache", "contextmanager", "singledispatch", "final"], 0),
    **dict.fromkeys(["abstractmethod", "deprecated", "wraps"], 0),
    **dict.fromkeys(["cast", "update_wrapper"], 1),
}
_KINDS: dict[str, CallableKind] = {
    "staticmethod": "staticmethod",
    "classmethod": "classmethod",
    "property": "property",
    "cached_property": "property",
}
_MAX_DEPTH = 6


class AssignedCallable(NamedTuple):
    """The function that an assigned value behaves like, and its kind of callable."""

    function: FunctionBinding  # keeps its original scope, where its defaults are resolved
    kind: CallableKind | None = None  # None for a plain function, which in a class is a method


def resolve_callable(
    linker: Linker, assignment: Assignment, depth: int = 0
) -> AssignedCallable | None:
    """Find the callable that an assignment creates. None if it is not known to be one."""
    if assignment.annotation and not assignment.value:
        call = linker.find_declared_call(assignment)
        return _drop_receiver(call) if call else None
    value = assignment.value or ""
    callee = callee_text(value)
    if not callee.replace(".", "").isidentifier() or not (depth or "." in value or "(" in value):
        return None
    if value != callee and isinstance(linker.resolve_at(assignment, callee), ClassBinding):
        return None
    return _resolve_expression(linker, assignment, parse_cached(value), depth)


def _resolve_expression(
    linker: Linker, site: Binding, node: ast.expr | None, depth: int
) -> AssignedCallable | None:
    if node is None or depth > _MAX_DEPTH:
        return None
    if isinstance(node, ast.Lambda):
        return AssignedCallable(
            FunctionBinding("", site.line, site.scope, site.certainty, parse_args(node.args))
        )
    if isinstance(node, ast.Call):
        return _resolve_call(linker, site, node, depth + 1)
    if not (name := dotted_name(node)):
        return None
    target = linker.resolve_at(site, name)
    if isinstance(target, FunctionBinding):
        is_bound = "classmethod" in target.decorators
        return _drop_receiver(target) if is_bound else AssignedCallable(target)
    if isinstance(target, Assignment):
        return resolve_callable(linker, target, depth + 1)
    return _resolve_bound_method(linker, site, name) if target is None and "." in name else None


def _resolve_bound_method(linker: Linker, site: Binding, name: str) -> AssignedCallable | None:
    """Resolve `seed = _generator.seed`, where `_generator = Generator()`."""
    holder, _, attribute = name.rpartition(".")
    instance = linker.resolve_at(site, holder)
    if not isinstance(instance, Assignment):
        return None
    class_ = linker.resolve_at(instance, instance.annotation or callee_text(instance.value or ""))
    method = linker.resolve_member(class_, attribute) if isinstance(class_, ClassBinding) else None
    if not isinstance(method, FunctionBinding) or any(
        "property" in decorator for decorator in method.decorators
    ):
        return None
    return (
        AssignedCallable(method, "staticmethod")
        if "staticmethod" in method.decorators
        else _drop_receiver(method)
    )


def _drop_receiver(method: FunctionBinding) -> AssignedCallable:
    has_receiver = method.args[:1] and method.args[0].kind != "var_positional"
    args = method.args[1:] if has_receiver else method.args
    earlier = tuple(
        _drop_receiver(replace(variant, earlier=())).function for variant in method.earlier
    )
    return AssignedCallable(replace(method, args=args, earlier=earlier), "staticmethod")


def _resolve_call(
    linker: Linker, site: Binding, call: ast.Call, depth: int
) -> AssignedCallable | None:
    def argument(node: ast.expr | None) -> AssignedCallable | None:
        return _resolve_expression(linker, site, node, depth)

    inner = call.func if isinstance(call.func, ast.Call) else call  # decorator(options)(function)
    callee = linker.resolve_at(site, dotted_name(inner.func) or "")
    if isinstance(callee, FunctionBinding):
        return _resolve_factory_result(linker, site, callee, call, depth)
    name = last_part(callee.full_name) if isinstance(callee, External) else ""
    arguments = (inner if name == "wraps" else call).args
    if name in _KINDS:
        created = argument(next(iter(arguments), keyword_arguments(call).get("fget")))
        return created and AssignedCallable(created.function, _KINDS[name])
    if name in ("partial", "partialmethod") and arguments and (created := argument(arguments[0])):
        is_method = name == "partialmethod"
        return AssignedCallable(
            _apply_partial(created.function, call, is_method), None if is_method else "staticmethod"
        )
    if name in CHANGES_ASYNC and arguments and (created := argument(arguments[0])):
        return created._replace(function=replace(created.function, is_async=CHANGES_ASYNC[name]))
    if name in _KEEP_SIGNATURE and len(arguments) > _KEEP_SIGNATURE[name]:
        return argument(arguments[_KEEP_SIGNATURE[name]])
    return None


def _apply_partial(function: FunctionBinding, call: ast.Call, is_method: bool) -> FunctionBinding:
    fixed = keyword_arguments(call)
    filled = range(is_method, is_method + len(call.args) - 1)
    args: list[Arg] = []
    is_keyword_only = False
    for position, arg in enumerate(function.args):
        if arg.name in fixed:
            is_keyword_only, arg = True, arg._replace(default=literal_or_unknown(fixed[arg.name]))
        if arg.kind == "positional_or_keyword" and is_keyword_only:
            args.append(arg._replace(kind="keyword_only"))
        elif arg.kind == "var_positional":
            args += [] if is_keyword_only else [arg]
        elif position not in filled or not arg.kind.startswith("positional"):
            args.append(arg)
    return replace(function, args=args, earlier=())


def _resolve_factory_result(
    linker: Linker, site: Binding, factory: FunctionBinding, call: ast.Call, depth: int
) -> AssignedCallable | None:
    """Resolve a factory's result, if that is one of its arguments or an inner function."""
    statements, args = factory.statements(), factory.args
    result = find_final_return(statements)
    if isinstance(call.func, ast.Call):
        if not isinstance(result, ast.FunctionDef):
            return None
        statements, args = result.body, parse_args(result.args)
        result = find_final_return(statements)
    arguments = bind_arguments(call, (arg.name for arg in args))
    if isinstance(result, ast.Name):
        return _resolve_expression(linker, site, arguments.get(result.id), depth)
    if not isinstance(result, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        return None
    wrapper = find_wrapper(linker, site, ast.unparse(call.func))
    is_wrapping = wrapper and wrapper.calls and wrapper.forwards
    wrapped = wrapper.wrapped if wrapper and is_wrapping else _find_wrapped_name(statements)
    if created := _resolve_expression(linker, site, arguments.get(wrapped or ""), depth):
        injected = _find_fixed_keywords(result, wrapped or "")
        kept = [arg for arg in created.function.args if arg.name not in injected]
        function = replace(created.function, args=wrapper.apply(kept) if wrapper else kept)
        is_async = wrapper.is_async(function.is_async) if wrapper else None
        function.is_async, function.is_assigned = bool(is_async), is_async is None
        return AssignedCallable(function, created.kind)
    decorators = map(short_name, getattr(result, "decorator_list", ()))
    kind = next((_KINDS[decorator] for decorator in decorators if decorator in _KINDS), None)
    inner_args = parse_own_args(result)
    return AssignedCallable(
        FunctionBinding("", factory.line, factory.scope, factory.certainty, inner_args), kind
    )


def _find_fixed_keywords(wrapper: ast.AST, wrapped: str) -> set[str]:
    """Find keywords that callers can no longer pass, such as `xp` in `f(*args, xp=numpy)`."""
    nodes = list(ast.walk(wrapper))
    calls = [
        node for node in nodes if isinstance(node, ast.Call) and dotted_name(node.func) == wrapped
    ]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return set(keyword_arguments(calls[0])) - own if len(calls) == 1 else set()


def _find_wrapped_name(statements: list[ast.stmt]) -> str | None:
    """Find `f` in `wraps(f)` or `update_wrapper(wrapper, f)`."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and short_name(node.func) in ("wraps", "update_wrapper"):
            arguments = node.args[_KEEP_SIGNATURE[short_name(node.func)] :]
            return dotted_name(arguments[0]) if arguments else None
    return None
