"""Finds the deprecations that a function's body warns of."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.records import Deprecation
from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    called_name,
    keyword_arguments,
    parse_cached,
)
from sigmart_pipelines.readers.source.infer.calls import owner_of, resolve_callee
from sigmart_pipelines.readers.source.infer.deprecations.details import (
    NO_MESSAGE,
    combine,
    read_call,
)
from sigmart_pipelines.readers.source.infer.flow import Flow, Step, enclosing, flow_of
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding, name_in_calls
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name

_SAYS_DEPRECATED = re.compile(
    r"deprecated|(?:will|to) be removed|(?:been|was|is) (?:renamed|moved)"
    r"|will (?:go away|be renamed)",
    re.IGNORECASE,
)
_ABOUT_A_DEFAULT = re.compile(r"\bdefault\b[^.]*\b(?:chang|will be)", re.IGNORECASE)
_FALSE_DEFAULTS = ("None", "False", "0", "''", "()", "[]", "{}")


def find_warned(linker: Linker, function: FunctionBinding) -> Iterator[Deprecation]:
    """Yield what the body warns about: every call, or every call that passes some parameter."""
    flow = flow_of(function)
    for call, step in flow.warnings:
        if (notice := read_warning(linker, function, call, step)) is None:
            continue
        name = re.escape(name_in_calls(function))
        names_function = re.search(
            rf"(?<![\w=]){name}\W*(?:\w+ )?(?:is|has been) deprecated",
            notice.message,
        )
        if not step.guards and (not step.exits or names_function):
            if not _is_warning_helper(function):
                yield notice
        elif not _ABOUT_A_DEFAULT.search(notice.message) or "deprecated" in notice.message:
            for param in sorted(_find_triggers(flow, step, notice.message)):
                yield notice._replace(param=param)


def read_warning(
    linker: Linker,
    function: FunctionBinding,
    call: ast.Call,
    step: Step,
    known: dict[str, str] | None = None,
) -> Deprecation | None:
    """Read a call that warns. None if the warning is not about a deprecation."""
    name = called_name(call)
    if follows("not_a_deprecation", name):
        return None
    notice = read_call(MessageReader(linker, function, step, known), call, "warning")
    if name not in ("warn", "warning"):
        callee = resolve_callee(linker, function, call.func, owner_of(function))
        if callee and callee.function.body.warns and known is None:
            return _read_helper(linker, callee.function, call, notice, callee.bound)
    arguments = [*call.args, *keyword_arguments(call).values()]
    has_category = any(_is_deprecation_category(linker, function, node) for node in arguments)
    says_so = notice.message != NO_MESSAGE and _SAYS_DEPRECATED.search(notice.message)
    return notice if has_category or says_so or follows("deprecates", name) else None


def _read_helper(
    linker: Linker, helper: FunctionBinding, call: ast.Call, notice: Deprecation, bound: int
) -> Deprecation | None:
    """Read a call of the library's own function that issues the warning."""
    flow = flow_of(helper)
    arguments = bind_arguments(call, (arg.name for arg in helper.args[bound:]))
    known = {
        name: str(node.value)
        for name, node in arguments.items()
        if isinstance(node, ast.Constant) and node.value is not None
    }
    # A helper that tests what it is given, such as `warn_if_passed(x)`, may not warn at all.
    varying = flow.find_dependents(arguments.keys() - known.keys())
    certain = [(inner, step) for inner, step in flow.warnings if not flow.depends_on(step, varying)]
    if not certain:
        return None
    inner = next(
        filter(None, (read_warning(linker, helper, *warning, known) for warning in certain)), None
    )
    is_named_so = follows("deprecates", called_name(call))
    if inner is None or (notice.message != NO_MESSAGE and notice.message not in inner.message):
        says_so = notice.message != NO_MESSAGE and _SAYS_DEPRECATED.search(notice.message)
        return notice if inner or is_named_so or says_so else None
    return combine([inner, notice])[0]


def _is_deprecation_category(linker: Linker, function: FunctionBinding, node: ast.expr) -> bool:
    name = dotted_name(node.func if isinstance(node, ast.Call) else node) or ""
    if not name.endswith(("Warning", "Deprecation")):
        return False
    found = linker.resolve(function.outline, name)
    bases = (
        [base.full_name for base in linker.mro(found)] if isinstance(found, ClassBinding) else []
    )
    return any(follows("deprecation_category", last_part(base)) for base in [name, *bases])


def _is_warning_helper(function: FunctionBinding) -> bool:
    """Return whether the function warns about something else than itself."""
    name = function.name
    is_hook = name in ("__getattr__", "__getattribute__", "__get__", "__init_subclass__")
    return is_hook or (follows("warns", name) and name != "warn") or follows("deprecates", name)


def _find_triggers(flow: Flow, step: Step, message: str) -> set[str]:
    """Find the parameters and keywords for which passing an argument is enough to get here."""
    found: set[str] | None = None
    for guard in step.guards:
        if guard.test is None:
            return set()
        if passed := _find_passed(flow, step, guard.test, guard.truth):
            found = passed if found is None else found & passed
        elif not _find_passed(flow, step, guard.test, not guard.truth):
            return set()  # otherwise it only says that another argument was omitted
    for guard in step.exits if found is None and not step.guards else ():
        found = found or (_find_passed(flow, step, guard.test, guard.truth) if guard.test else None)
    # If one warning serves several parameters, it may be about only one of them.
    named = {name for name in found or () if re.search(rf"\b{name}\b", message)}
    return named or found or set()


def _find_passed(flow: Flow, step: Step, test: ast.expr, truth: bool) -> set[str]:
    """Find the parameters of which any value but the default gives the test this result."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _find_passed(flow, step, operand, not truth)
        case ast.BoolOp(op, operands) if isinstance(op, ast.Or) == truth:
            return {name for part in operands for name in _find_passed(flow, step, part, truth)}
        case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn() as op], [ast.Name(table)]):
            is_passed = _is_kwargs(flow, table) and isinstance(op, ast.In) == truth
            return {key} if is_passed and key.isidentifier() else set()
        case ast.Compare(left, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() as op], [right]):
            name, default = _find_argument(flow, step, left)
            is_default = last_part(default or "") == last_part(_canonical(right))
            differs = isinstance(op, ast.IsNot | ast.NotEq) == truth
            return {name} if name and default and is_default and differs else set()
        case ast.Call(ast.Name("isinstance"), [value, kind]) if not truth:
            name, default = _find_argument(flow, step, value)
            return {name} if name and default == f"{dotted_name(kind)}()" else set()
    name, default = _find_argument(flow, step, test)
    is_changed = default in _FALSE_DEFAULTS if truth else default == "True"
    return {name} if name and is_changed else set()


def _find_argument(flow: Flow, step: Step, node: ast.expr) -> tuple[str | None, str | None]:
    """Return the parameter or keyword whose argument the expression is, and its default."""
    match node:
        case ast.NamedExpr(_, value):
            return _find_argument(flow, step, value)
        case ast.Name(name) if name in flow.params:
            # A write in the guarded block itself comes after the test.
            outermost = [*enclosing(step)][-1].node
            is_rebound = any(use.node.lineno < outermost.lineno for use in flow.writes_of(name))
            default = parse_cached(flow.params[name].default or "")
            has_default = flow.params[name].default and default and not is_rebound
            return (name, _canonical(default)) if has_default and default else (None, None)
        case ast.Name(name) if isinstance(stored := flow.value_of(name), ast.Call):
            return _find_argument(flow, step, stored)
        case ast.Call(
            ast.Attribute(ast.Name(table), "pop" | "get"), [ast.Constant(str(key)), *rest]
        ):
            if _is_kwargs(flow, table) and key.isidentifier():
                return key, _canonical(rest[0]) if rest else "None"
    return None, None


def _is_kwargs(flow: Flow, name: str) -> bool:
    return name in flow.params and flow.params[name].kind == "var_keyword"


def _canonical(node: ast.expr) -> str:
    return default_from_node(node).value or "..."
