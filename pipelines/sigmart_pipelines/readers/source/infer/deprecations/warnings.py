"""Finds the deprecations that a function's body warns of."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.records import Deprecation
from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    called_name,
    keyword_arguments,
)
from sigmart_pipelines.readers.source.infer.calls import owner_of, resolve_callee
from sigmart_pipelines.readers.source.infer.deprecations.details import (
    NO_MESSAGE,
    combine,
    read_call,
)
from sigmart_pipelines.readers.source.infer.deprecations.triggers import find_cases
from sigmart_pipelines.readers.source.infer.flow import Step, flow_of
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.source.model import (
    Binding,
    ClassBinding,
    FunctionBinding,
    name_in_calls,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_SAYS_DEPRECATED = re.compile(
    r"deprecated|(?:will|to) be removed|(?:been|was|is) (?:renamed|moved)"
    r"|will (?:go away|be renamed)",
    re.IGNORECASE,
)
_ABOUT_A_DEFAULT = re.compile(r"\bdefault\b[^.]*\b(?:chang|will be)", re.IGNORECASE)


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
            for param in sorted(_find_triggers(function, step, notice.message)):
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
    _, classes = find_category(linker, function, call)
    has_category = any(follows("deprecation_category", name) for name in classes)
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


def find_category(linker: Linker, site: Binding, call: ast.Call) -> tuple[str | None, list[str]]:
    """Name the class of warning among a call's arguments, and list it with its base classes."""
    for node in (*call.args, *keyword_arguments(call).values()):
        name = dotted_name(node.func if isinstance(node, ast.Call) else node) or ""
        if name.endswith(("Warning", "Deprecation")):
            found = linker.resolve(site.outline, name)
            bases = linker.mro(found) if isinstance(found, ClassBinding) else []
            return last_part(name), [
                last_part(one) for one in (name, *(b.full_name for b in bases))
            ]
    return None, []


def _is_warning_helper(function: FunctionBinding) -> bool:
    """Return whether the function warns about something else than itself."""
    name = function.name
    is_hook = name in ("__getattr__", "__getattribute__", "__get__", "__init_subclass__")
    return is_hook or (follows("warns", name) and name != "warn") or follows("deprecates", name)


def _find_triggers(function: FunctionBinding, step: Step, message: str) -> set[str]:
    """Find the parameters and keywords for which passing an argument is enough to get here."""
    guards = step.guards
    # If both branches warn, the test only chooses the words, and those of `else` are general.
    branching = step.outer.node if step.outer else None
    if isinstance(branching, ast.If) and step.block is branching.orelse:
        others = (other for _, other in flow_of(function).warnings)
        guards = guards[:-1] if any(other.block is branching.body for other in others) else guards
    found = set()
    for conditions in [guards] if step.guards else [[exit_] for exit_ in step.exits]:
        for case in find_cases(function, conditions, step):
            # That another argument is omitted is the usual case, and no condition.
            needed = {(test.name, test.trigger) for test in case if test.trigger != "omitted"}
            found |= {name for name, how in needed if name and how == "passed" and len(needed) == 1}
    # If one warning serves several parameters, it may be about only one of them.
    return {name for name in found if re.search(rf"\b{name}\b", message)} or found
