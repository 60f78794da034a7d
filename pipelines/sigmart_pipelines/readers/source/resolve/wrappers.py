"""Works out how a function is called after a decorator has put a wrapper in its place."""

import ast
import re
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    called_name,
    callee_text,
    parse_cached,
    short_name,
    walk,
)
from sigmart_pipelines.readers.source.model import (
    Arg,
    Binding,
    ClassBinding,
    FunctionBinding,
    memoized,
)
from sigmart_pipelines.readers.source.parse.parameters import parse_args
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name

Def = ast.FunctionDef | ast.AsyncFunctionDef

# asgiref's decorators, and whether their result is asynchronous.
CHANGES_ASYNC = {"async_to_sync": False, "sync_to_async": True}
_WAITS = re.compile(r"_?(run(_until_complete|_sync)?|(async_to_)?sync|block_on|result)")
_AWAITABLE = re.compile(r"Awaitable|Coroutine|Future|Task")


class Wrapper(NamedTuple):
    """The inner function that a decorator returns."""

    node: Def | ast.Lambda
    wrapped: str  # the decorator's name for the function that it is given
    calls: list[ast.Call]  # of that function
    is_blocking: bool  # it waits for the function's coroutine
    returns_call: bool  # it returns whatever the function returns

    @property
    def forwards(self) -> bool:
        """Whether it takes `*args` or `**kwargs`, which leaves the signature to the function."""
        return bool(self.node.args.vararg or self.node.args.kwarg)

    def is_async(self, was_async: bool | None) -> bool | None:
        """Return whether callers await the wrapper. None if that is unknown."""
        if isinstance(self.node, ast.AsyncFunctionDef):
            return True
        if self.returns_call:
            return was_async
        return False if self.is_blocking else None

    def apply(self, args: list[Arg]) -> list[Arg]:
        """Return the parameters that callers see, given those of the wrapped function."""
        known = {arg.name: arg for arg in args}
        own = [_inherit(arg, known.get(arg.name)) for arg in parse_own_args(self.node)]
        if not self.forwards:
            return own
        if not self.calls:
            return args
        passed = {
            node.id for node in walk(*self.calls) if isinstance(node, ast.Name)
        } | known.keys()
        leading = [arg for arg in own if arg.kind.startswith("positional")]
        added = [arg for arg in leading if arg.name not in passed]
        counts = {_count_leading(call) for call in self.calls}
        if added and counts == {len(leading) - len(added)}:
            remaining = iter(args)
            first = [arg if arg in added else next(remaining, arg) for arg in leading]
            args = [*first, *remaining]
        keywords = [arg for arg in own if arg.kind == "keyword_only" and arg.name not in known]
        return sorted([*args, *keywords], key=lambda arg: arg.kind == "var_keyword")


def _inherit(arg: Arg, original: Arg | None) -> Arg:
    """Complete a wrapper's parameter from the function's parameter of the same name."""
    if original is None:
        return arg
    default = original.default or arg.default if arg.default == "..." else arg.default
    return arg._replace(annotation=original.annotation or arg.annotation, default=default)


def _count_leading(call: ast.Call) -> int | None:
    """Count the arguments before `*args`. None for a call that does not end in `*args`."""
    stars = [place for place, node in enumerate(call.args) if isinstance(node, ast.Starred)]
    return stars[0] if stars == [len(call.args) - 1] else None


def literal_or_unknown(node: ast.expr | None) -> str:
    """Return a literal's text, or `...`: a name could mean something else in the new scope."""
    return ast.unparse(node) if node and default_from_node(node).effective else "..."


def parse_own_args(function: Def | ast.Lambda) -> list[Arg]:
    """List the parameters of an inner function, for use outside the function around it."""
    return [
        arg._replace(default=arg.default and literal_or_unknown(parse_cached(arg.default)))
        for arg in parse_args(function.args)
    ]


def is_replaced(linker: Linker, function: FunctionBinding) -> bool:
    """Return whether a decorator leaves an object that is not called as the function is."""
    targets = (linker.resolve_at(function, callee_text(text)) for text in function.decorators[:1])
    return any(target and follows("replaces_function", target.full_name) for target in targets)


def find_wrapper(linker: Linker, site: Binding, decorator: str) -> Wrapper | None:
    """Find the wrapper of a decorator, given as written. None unless it is always the same one."""
    target = linker.resolve_at(site, callee_text(decorator))
    is_called = decorator.endswith(")")
    if isinstance(target, ClassBinding) and is_called:
        target, is_called = linker.resolve_member(target, "__call__"), False
    if not isinstance(target, FunctionBinding):
        return None
    return _analyze(target)[is_called]


@memoized
def _analyze(function: FunctionBinding) -> tuple[Wrapper | None, Wrapper | None]:
    """Find the wrapper for `@function`, and the one for `@function(...)`."""
    text = function.body.text
    if ("def " not in text and "lambda" not in text) or "__signature__" in text:
        return None, None
    inner = _find_only_result(function.statements())
    if inner is None or set(function.decorators) - {"staticmethod", "classmethod"}:
        return None, None
    has_receiver = isinstance(function.scope, ClassBinding) and (
        "staticmethod" not in function.decorators
    )
    direct = _build_wrapper(inner, function.args[has_receiver:], function.returns)
    if isinstance(inner, ast.Lambda) or inner.decorator_list:
        return direct, None
    returns = ast.unparse(inner.returns) if inner.returns else None
    return direct, _build_wrapper(_find_only_result(inner.body), parse_args(inner.args), returns)


def _build_wrapper(
    node: Def | ast.Lambda | None, args: list[Arg], returns: str | None
) -> Wrapper | None:
    decorators = (ast.unparse(item) for item in getattr(node, "decorator_list", ()))
    if node is None or not args or not all("wraps" in callee_text(text) for text in decorators):
        return None
    wrapped, nodes = args[0].name, walk(node)
    calls = [call for call in nodes if isinstance(call, ast.Call)]
    direct = [call for call in calls if dotted_name(call.func) == wrapped]
    results = [node.body] if isinstance(node, ast.Lambda) else _list_results(node.body)
    is_declared_blocking = bool(
        _AWAITABLE.search(args[0].annotation or "")
        and "Callable[" in (returns or "")
        and not _AWAITABLE.search(returns or "")
    )
    waits = any(
        _WAITS.fullmatch(called_name(call)) and wrapped in map(_variable_name, walk(call))
        for call in calls
        if call not in direct
    )
    returns_call = bool(results) and all(result in direct for result in results)
    is_sometimes = any(result in direct for result in results)  # as when a loop is running
    return Wrapper(
        node, wrapped, direct, (waits and not is_sometimes) or is_declared_blocking, returns_call
    )


def _variable_name(node: ast.AST) -> str | None:
    return node.id if isinstance(node, ast.Name) else None


def _own_statements(statements: list[ast.stmt]) -> list[ast.AST]:
    """List the statements at any depth, without those of inner functions and classes."""
    nodes: list[ast.AST] = [*statements]
    for node in nodes:
        if not isinstance(node, Def | ast.ClassDef):
            nodes += [item for item in ast.iter_child_nodes(node) if not isinstance(item, ast.expr)]
    return nodes


def _list_results(statements: list[ast.stmt]) -> list[ast.expr | None]:
    return [node.value for node in _own_statements(statements) if isinstance(node, ast.Return)]


def _find_only_result(statements: list[ast.stmt]) -> Def | ast.Lambda | None:
    """Find the inner function that is returned, unless anything else can be."""
    result = find_final_return(statements)
    if not isinstance(result, Def | ast.Lambda) or len(_list_results(statements)) > 1:
        return None
    name = getattr(result, "name", None)
    for node in _own_statements(statements):
        if isinstance(node, Def) and node.name == name and node is not result:
            return None
        is_rebound = isinstance(node, ast.Assign) and _unwrap(node.value) is node.value
        if name and is_rebound and name in map(_variable_name, getattr(node, "targets", ())):
            return None
    return result


def _unwrap(node: ast.expr | None) -> ast.expr | None:
    """Return `f` for `cast(T, f)`, `update_wrapper(f, g)` and `wraps(g)(f)`."""
    while isinstance(node, ast.Call):
        name = short_name(node.func.func if isinstance(node.func, ast.Call) else node.func)
        if name not in ("cast", "update_wrapper", "wraps"):
            break
        node = next(iter(node.args[name == "cast" :]), None)
    return node


def find_final_return(statements: list[ast.stmt]) -> ast.AST | None:
    """Find what the last statement returns, or the inner `def` whose name it returns."""
    last = statements[-1] if statements else None
    result = _unwrap(last.value) if isinstance(last, ast.Return) else None
    inner = _own_statements(statements) if isinstance(result, ast.Name) else ()
    name = _variable_name(result) if result else None
    return next((node for node in inner if isinstance(node, Def) and node.name == name), result)
