"""Evaluates calls: records those that go to the library, and infers their results."""

import ast
import re
from dataclasses import replace
from functools import partial
from typing import Any

from sigmart_impact.model.sites import REASSIGNED, CallOutcome, Candidate, SiteKind
from sigmart_impact.model.units import (
    EXTRA_KEYWORDS,
    BoundFunction,
    ProjectClass,
    ProjectFunction,
    ProjectInstance,
    Super,
)
from sigmart_impact.model.values import (
    NOTHING,
    OTHER,
    UNKNOWN,
    VERSION_DEPENDENT,
    Argument,
    Arguments,
    BoundMethod,
    DictValue,
    External,
    Instance,
    Partial,
    SequenceValue,
    Symbol,
    Value,
    VersionDependent,
    constant_string,
    generalize,
    join,
    join_all,
)
from sigmart_impact.scanner import dictionaries, indirect_uses
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.members import get_attribute, infer_element, infer_return
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of

BUILTIN_METHODS = {
    name for builtin in (str, bytes, list, dict, set, int, float) for name in dir(builtin)
}
_RETURN_NONE = {"append", "extend", "insert", "remove", "sort", "reverse", "update", "add", "clear"}
_PLAIN_BUILTINS = {
    *("str", "int", "float", "bool", "bytes", "len", "repr", "range", "open", "isinstance"),
    *("format", "set", "frozenset"),
}
_SPECIAL_METHODS = {
    "len": "__len__",
    **dict.fromkeys(("list", "tuple", "set", "sorted", "iter", "enumerate", "zip"), "__iter__"),
}
_INSPECTORS = ("inspect.signature", "inspect.getfullargspec")
_VERSION_LOOKUPS = ("metadata.version", "pkg_resources.get_distribution")


def invoke(
    frame: Frame, callee: Value, arguments: Arguments, node: ast.Call, kind: SiteKind = "call"
) -> Value:
    """Evaluate a call of any callee, and return its result."""
    calls = frame.unit.calls
    calls[node] = CallOutcome.other
    match callee:
        case External(name):
            return _call_external(frame, name, arguments, node)
        case Symbol():
            return _call_library(frame, BoundMethod((callee,)), arguments, node, kind)
        case BoundMethod():
            return _call_library(frame, callee, arguments, node, kind)
        case ProjectFunction():
            return call_function(frame, callee, arguments, node, 0)
        case BoundFunction(function):
            return call_function(frame, function, arguments, node, 1)
        case ProjectClass():
            callee.is_instantiated = True
            _construct(frame, callee, arguments, node, kind)
            return ProjectInstance(callee)
        case Partial():
            if kind == "call":
                frame.program.called_partials.add(callee.node)
            return invoke(frame, callee.callee, callee.arguments.then(arguments), node, kind)
        case Instance() | ProjectInstance():
            method = get_attribute(frame, callee, _call_hook(frame, callee), node, is_called=True)
            if isinstance(method, Symbol | BoundMethod | BoundFunction):
                return invoke(frame, method, arguments, node, kind)
    if callee is not OTHER and not isinstance(callee, VersionDependent):
        _record_unresolved(frame, arguments, node)
    return VERSION_DEPENDENT if isinstance(callee, VersionDependent) else UNKNOWN


def _call_hook(frame: Frame, callee: Instance | ProjectInstance) -> str:
    """Name the method that gets the arguments when an instance is called."""
    library = frame.library
    for cls in callee.classes if isinstance(callee, Instance) else ():
        # PyTorch's base class forwards the call, and is not part of the libraries built on it.
        is_layer = any(base.startswith("torch.nn.") for base in library.scopes.mro[cls])
        if is_layer and not library.member(cls, "__call__"):
            return "forward"
    return "__call__"


def _record_unresolved(frame: Frame, arguments: Arguments, node: ast.Call) -> None:
    frame.unit.calls[node] = CallOutcome.unresolved
    if not isinstance(node.func, ast.Attribute):
        return
    if patcher := indirect_uses.patcher_of(node):
        indirect_uses.record_named_target(frame, patcher, arguments, node)
    name = node.func.attr
    if method := _resolve_through_accessor(frame, node.func):
        frame.record(
            "unresolved", node, [_build_candidate(frame, method, arguments, "call")], arguments
        )
    elif name in frame.library.method_names and name not in BUILTIN_METHODS:
        frame.record("unresolved", node, [Candidate(name)])


def _resolve_through_accessor(frame: Frame, node: ast.Attribute) -> Symbol | None:
    """Resolve `x.text.replace` for an unknown `x`, if only one accessor is named `text`."""
    library = frame.library
    if not isinstance(node.value, ast.Attribute) or node.value.attr not in library.accessors:
        return None
    accessor = library.accessors[node.value.attr]
    found = library.member(accessor.classes[0], node.attr)
    if not found or library.kinds.get(found.full_name) != "method":
        return None
    return Symbol(f"{accessor.access_path}.{node.attr}", str(found.kind), found.full_name, accessor)


def _call_library(
    frame: Frame, callee: BoundMethod, arguments: Arguments, node: ast.Call, kind: SiteKind
) -> Value:
    options = [
        (option, _build_candidate(frame, option, arguments, kind)) for option in callee.options
    ]
    # The code works with the old release, so rule out classes that would reject the call.
    matching = [
        (symbol, candidate)
        for symbol, candidate in options
        if candidate.overload is not None or not candidate.public_name
    ]
    result = join_all(_infer_result(frame, symbol) for symbol, _ in matching or options)
    is_uncertain = not matching or _may_be_builtin(frame, callee, arguments, node)
    if is_uncertain and not callee.is_certain:
        frame.unit.calls[node] = CallOutcome.unresolved
        return join(result, UNKNOWN)
    is_certain = callee.is_certain and all(option.is_certain for option in callee.options)
    guards = frame.guards | {REASSIGNED} if callee.is_assumed else frame.guards
    distinct = {symbol.full_name: candidate for symbol, candidate in reversed(matching or options)}
    candidates = [*reversed(distinct.values())]
    frame.record(kind, node, candidates, arguments, guards, is_certain=is_certain)
    frame.unit.calls[node] = CallOutcome.library
    if len(matching) == 1:
        _record_forwarded(frame, matching[0][1], arguments, node)
    return result


def _record_forwarded(
    frame: Frame, called: Candidate, arguments: Arguments, node: ast.Call
) -> None:
    """Record keywords that a constructor's **kwargs forwards to a base class's constructor."""
    extra = {
        argument.keyword
        for argument in called.passed
        if argument.is_extra and argument.passed_by == "keyword"
    }
    if not extra:
        return
    library = frame.library
    for base in library.scopes.mro.get(library.scopes.resolve(called.name).full_name, [])[1:]:
        public_name = library.api_name(base, base)
        if public_name is None or public_name == called.public_name:
            continue
        overload, signature = next(iter(library.signatures(public_name).items()))
        named = {k: v for k, v in arguments.keywords.items() if k in extra & {*signature.keywords}}
        if passed := signature.bind(Arguments([], named), is_complete=False):
            candidate = Candidate(called.name, public_name, overload, False, tuple(passed))
            frame.record("forwarded", node, [candidate])
            extra -= named.keys()


def _may_be_builtin(
    frame: Frame, callee: BoundMethod, arguments: Arguments, node: ast.Call
) -> bool:
    """Check whether the call would also be valid on a list, a string or a dictionary."""
    name = last_part(callee.options[0].name)
    if name in _RETURN_NONE and frame.discarded is not node:
        return False
    return name in BUILTIN_METHODS and (not arguments.keywords or name in ("update", "format"))


def _build_candidate(
    frame: Frame, symbol: Symbol, arguments: Arguments, kind: SiteKind
) -> Candidate:
    library = frame.library
    name, full_name, is_lookup = symbol.name, symbol.full_name, not symbol.is_recorded
    if symbol.receiver is None and library.kinds.get(full_name) == "method":
        arguments = replace(arguments, positional=arguments.positional[1:])
    if last_part(name) == "__init__":  # `api` shows a constructor under its class's name
        name, is_lookup = parent_of(name), False
        full_name = library.scopes.resolve(name).full_name
    if (public_name := library.api_name(name, full_name)) is None:
        return Candidate(name, is_lookup=is_lookup)
    fitting = [
        Candidate(name, public_name, overload, is_lookup, tuple(passed))
        for overload, signature in library.signatures(public_name).items()
        if (passed := signature.bind(arguments, is_complete=kind == "call")) is not None
    ]
    if fitting[1:]:
        fitting.sort(key=partial(_count_misplaced_strings, library.params(public_name)))
    return fitting[0] if fitting else Candidate(name, public_name, None, is_lookup)


def _count_misplaced_strings(params: list[dict[str, Any]], candidate: Candidate) -> int:
    """Count the strings that an overload would give to a parameter of another type."""
    strings = {one.param for one in candidate.passed if one.value and constant_string(one.value)}
    return sum(
        row["param"] in strings and not re.search(r"\bstr\b|'", row["annotation"] or "str")
        for row in params
        if row["overload"] == candidate.overload
    )


def _infer_result(frame: Frame, symbol: Symbol) -> Value:
    if symbol.kind == "class":
        return Instance((symbol.full_name,))
    return frame.library.result(symbol.full_name, symbol.receiver)


def _construct(
    frame: Frame, cls: ProjectClass, arguments: Arguments, node: ast.Call, kind: SiteKind
) -> None:
    constructor = get_attribute(frame, ProjectInstance(cls), "__init__", node, is_called=True)
    own = [ancestor for ancestor in cls.mro if isinstance(ancestor, ProjectClass)]
    # A decorator such as @dataclass may generate a constructor, or __new__ may take the arguments.
    is_hidden = any(
        ancestor.is_decorated or ancestor.attributes["__new__"].writes for ancestor in own
    )
    if isinstance(constructor, BoundFunction) or (
        isinstance(constructor, Symbol) and not is_hidden
    ):
        invoke(frame, constructor, arguments, node, kind)


def call_function(
    frame: Frame, function: ProjectFunction, arguments: Arguments, node: ast.Call, supplied: int
) -> Value:
    """Pass arguments to a project function, and return its result.

    `supplied` is the number of leading parameters that are already bound, such as `self`.
    """
    frame.reach(function)
    given = dict(zip(function.positional[supplied:], arguments.positional, strict=False))
    for name, (value, _) in (given | arguments.keywords).items():
        function.arguments[name].write(frame.program, node, generalize(value))
    if function.node.args.kwarg:
        function.arguments[EXTRA_KEYWORDS].write(
            frame.program, node, _extra_keywords(frame, function, arguments)
        )
    return infer_return(frame, function)


def _extra_keywords(frame: Frame, function: ProjectFunction, arguments: Arguments) -> DictValue:
    """Build the function's **kwargs. It may have more keys, since some callers may be unknown."""
    own = function.node.args
    named = {arg.arg for arg in own.args + own.kwonlyargs}
    entries = {
        name: Argument(generalize(argument.value))
        for name, argument in arguments.keywords.items()
        if name not in named
    }
    maybe = arguments.maybe - named
    if frame.guards:  # the caller may already handle the keyword's removal
        entries, maybe = {}, maybe.union(entries)
    return DictValue(own.kwarg or own, entries, maybe, is_open=True)


def _call_external(frame: Frame, name: str, arguments: Arguments, node: ast.Call) -> Value:
    values = [argument.value for argument in arguments.positional]
    if name.endswith(indirect_uses.NAMING_FUNCTIONS):
        indirect_uses.record_named_target(frame, name, arguments, node)
    if name.startswith("builtins."):
        return _call_builtin(frame, name.removeprefix("builtins."), values, arguments, node)
    rest = replace(arguments, positional=arguments.positional[1:])
    if name == "functools.partial" and values:
        # Record it now, in case the partial is only called by code that is not scanned.
        invoke(frame, values[0], rest, node, "partial")
        return Partial(values[0], rest, node)
    if name.endswith(".TypeVar") and "bound" in arguments.keywords:
        bound = arguments.keywords["bound"].value
        return bound if isinstance(bound, Symbol | ProjectClass) else UNKNOWN
    if name in ("copy.copy", "copy.deepcopy") and values and isinstance(values[0], Instance):
        return values[0]
    if name in _INSPECTORS and values and isinstance(values[0], Symbol | BoundMethod):
        return VERSION_DEPENDENT
    return VERSION_DEPENDENT if name.endswith(_VERSION_LOOKUPS) else UNKNOWN


def _call_builtin(
    frame: Frame, name: str, values: list[Value], arguments: Arguments, node: ast.Call
) -> Value:
    if values and name in _SPECIAL_METHODS:
        indirect_uses.record_protocol(frame, values[0], _SPECIAL_METHODS[name], node)
    match name, values:
        case "super", [ProjectClass() as cls, _]:
            return Super(cls)
        case "super", [] if isinstance(frame.unit, ProjectFunction) and frame.unit.cls:
            return Super(frame.unit.cls)
        case "dict", _:
            return dictionaries.build_dict(
                frame, node, dictionaries.collect_entries(frame, arguments)
            )
        case "list" | "tuple" | "sorted" | "reversed" | "iter", _:
            return SequenceValue(
                (infer_element(frame, values[0]) if values else NOTHING,), is_exact=False
            )
        case "next", [iterator, *_]:
            return infer_element(frame, iterator)
        case "enumerate", [iterable, *_]:
            pair = SequenceValue((OTHER, infer_element(frame, iterable)), is_exact=True)
            return SequenceValue((pair,), is_exact=False)
        case "zip", _ if not arguments.more_positional:
            items = tuple(infer_element(frame, iterable) for iterable in values)
            return SequenceValue((SequenceValue(items, is_exact=True),), is_exact=False)
        case "map", [callee, *iterables] if not isinstance(callee, External):
            given = [Argument(infer_element(frame, iterable)) for iterable in iterables]
            mapped = Arguments(given, more_positional=arguments.more_positional)
            return SequenceValue((invoke(frame, callee, mapped, node),), is_exact=False)
        case "setattr", [owner, member, _] if attribute := constant_string(member):
            frame.unit.assigned[node] = (owner, attribute)
        case ("hasattr", [Symbol() | Instance(), _]) | ("getattr", [Symbol(), _, _]):
            return VERSION_DEPENDENT
        case "dir" | "vars", [Symbol()]:
            return VERSION_DEPENDENT
        case "hasattr", [owner, member] if attribute := constant_string(member):
            sides = (frame.library, frame.library.later)
            known = [attribute in side.member_names for side in sides]
            if any(known) and (isinstance(owner, ProjectInstance) or not all(known)):
                return VERSION_DEPENDENT
    return OTHER if name in _PLAIN_BUILTINS else UNKNOWN
