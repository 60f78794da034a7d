"""Callables that an assignment makes: wrapped, partial, bound, or returned by a factory."""

import ast
from dataclasses import replace
from typing import NamedTuple

from sigmart_pipelines.readers.records import CallableKind
from sigmart_pipelines.readers.source.headers import args_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    Class,
    Function,
    Outside,
    expression,
    head,
    keywords_of,
    short_name,
)
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name

# Functions of the standard library that keep the signature of one argument, and its position.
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


class Made(NamedTuple):
    function: Function  # under its own name and scope, in which its defaults were written
    kind: CallableKind | None = None  # None: a function, which becomes a method in a class


def callable_of(linker: Linker, assignment: Assignment, depth: int = 0) -> Made | None:
    value = assignment.value or ""
    callee = head(value)
    if not callee.replace(".", "").isidentifier() or not (depth or "." in value or "(" in value):
        return None
    if value != callee and isinstance(linker.resolve_at(assignment, callee), Class):
        return None
    return _made_by(linker, assignment, expression(value), depth)


def _made_by(linker: Linker, place: Binding, node: ast.expr | None, depth: int) -> Made | None:
    if node is None or depth > _MAX_DEPTH:
        return None
    if isinstance(node, ast.Lambda):
        return Made(Function("", place.line, place.scope, place.standing, args_of(node.args)))
    if isinstance(node, ast.Call):
        return _result_of(linker, place, node, depth + 1)
    if not (name := dotted_name(node)):
        return None
    target = linker.resolve_at(place, name)
    if isinstance(target, Function):
        is_bound = "classmethod" in target.decorators
        return _bound(target) if is_bound else Made(target)
    if isinstance(target, Assignment):
        return callable_of(linker, target, depth + 1)
    return _bound_method(linker, place, name) if target is None and "." in name else None


def _bound_method(linker: Linker, place: Binding, name: str) -> Made | None:
    """`seed = _generator.seed`, where `_generator = Generator()`."""
    holder, _, attribute = name.rpartition(".")
    instance = linker.resolve_at(place, holder)
    if not isinstance(instance, Assignment):
        return None
    class_ = linker.resolve_at(instance, instance.annotation or head(instance.value or ""))
    method = linker.member(class_, attribute) if isinstance(class_, Class) else None
    if not isinstance(method, Function) or any(
        "property" in decorator for decorator in method.decorators
    ):
        return None
    return Made(method, "staticmethod") if "staticmethod" in method.decorators else _bound(method)


def _bound(method: Function) -> Made:
    has_receiver = method.args[:1] and method.args[0].kind != "var_positional"
    args = method.args[1:] if has_receiver else method.args
    earlier = tuple(_bound(replace(variant, earlier=())).function for variant in method.earlier)
    return Made(replace(method, args=args, earlier=earlier), "staticmethod")


def _result_of(linker: Linker, place: Binding, call: ast.Call, depth: int) -> Made | None:
    def argument(node: ast.expr | None) -> Made | None:
        return _made_by(linker, place, node, depth)

    inner = call.func if isinstance(call.func, ast.Call) else call  # decorator(options)(function)
    callee = linker.resolve_at(place, dotted_name(inner.func) or "")
    if isinstance(callee, Function):
        return _returned_by(linker, place, callee, call, depth)
    name = last_part(callee.full_name) if isinstance(callee, Outside) else ""
    given = (inner if name == "wraps" else call).args
    if name in _KINDS:
        made = argument(next(iter(given), keywords_of(call).get("fget")))
        return made and Made(made.function, _KINDS[name])
    if name in ("partial", "partialmethod") and given and (made := argument(given[0])):
        is_method = name == "partialmethod"
        return Made(_partial(made.function, call, is_method), None if is_method else "staticmethod")
    if name in _KEEP_SIGNATURE and len(given) > _KEEP_SIGNATURE[name]:
        return argument(given[_KEEP_SIGNATURE[name]])
    return None


def _partial(function: Function, call: ast.Call, is_method: bool) -> Function:
    fixed = keywords_of(call)
    filled = range(is_method, is_method + len(call.args) - 1)
    args: list[Arg] = []
    is_keyword_only = False
    for position, arg in enumerate(function.args):
        if arg.name in fixed:
            is_keyword_only, arg = True, arg._replace(default=_portable(fixed[arg.name]))
        if arg.kind == "positional_or_keyword" and is_keyword_only:
            args.append(arg._replace(kind="keyword_only"))
        elif arg.kind == "var_positional":
            args += [] if is_keyword_only else [arg]
        elif position not in filled or not arg.kind.startswith("positional"):
            args.append(arg)
    return replace(function, args=args, earlier=())


def _portable(node: ast.expr) -> str:
    """A default from another scope: a literal, or else unknown."""
    return ast.unparse(node) if default_from_node(node).effective else "..."


def _returned_by(
    linker: Linker, place: Binding, factory: Function, call: ast.Call, depth: int
) -> Made | None:
    """What a function of the library returns: one of its arguments, or a function inside it."""
    if "def " not in factory.code and "lambda" not in factory.code and not call.args:
        return None
    statements, args = factory.statements(), factory.args
    result = _returned(statements)
    if isinstance(call.func, ast.Call):
        if not isinstance(result, ast.FunctionDef):
            return None
        statements, args = result.body, args_of(result.args)
        result = _returned(statements)
    names = [arg.name for arg in args]
    given = dict(zip(names, call.args, strict=False)) | keywords_of(call)
    if isinstance(result, ast.Name):
        return _made_by(linker, place, given.get(result.id), depth)
    if not isinstance(result, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        return None
    if (wrapped := _wrapped_name(statements)) and (
        made := _made_by(linker, place, given.get(wrapped), depth)
    ):
        supplied = _supplied_keywords(result, wrapped)
        kept = [arg for arg in made.function.args if arg.name not in supplied]
        return Made(replace(made.function, args=kept), made.kind)
    decorators = map(short_name, getattr(result, "decorator_list", ()))
    kind = next((_KINDS[decorator] for decorator in decorators if decorator in _KINDS), None)
    inner_args = [
        arg._replace(default=arg.default and _portable(expression(arg.default) or ast.Name("")))
        for arg in args_of(result.args)
    ]
    return Made(Function("", factory.line, factory.scope, factory.standing, inner_args), kind)


def _returned(statements: list[ast.stmt]) -> ast.AST | None:
    """The last statement's result; the `def` itself if it names one."""
    last = statements[-1] if statements else None
    result = last.value if isinstance(last, ast.Return) else None
    while isinstance(result, ast.Call) and short_name(result.func) in ("cast", "update_wrapper"):
        result = next(iter(result.args[short_name(result.func) == "cast" :]), None)
    if not isinstance(result, ast.Name):
        return result
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == result.id:
            return node
    return result


def _supplied_keywords(wrapper: ast.AST, wrapped: str) -> set[str]:
    """`xp` in `wrapped(*args, xp=numpy, **kwargs)`: a caller can no longer give it."""
    nodes = list(ast.walk(wrapper))
    calls = [
        node for node in nodes if isinstance(node, ast.Call) and dotted_name(node.func) == wrapped
    ]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return set(keywords_of(calls[0])) - own if len(calls) == 1 else set()


def _wrapped_name(statements: list[ast.stmt]) -> str | None:
    """`f` in `wraps(f)` or `update_wrapper(wrapper, f)`."""
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and short_name(node.func) in ("wraps", "update_wrapper"):
            given = node.args[_KEEP_SIGNATURE[short_name(node.func)] :]
            return dotted_name(given[0]) if given else None
    return None
