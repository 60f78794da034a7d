"""What a call does: records it if it is the library's, and tells what it returns."""

import ast
from dataclasses import replace

from sigmart_pipelines.impact.model.sites import Candidate, Kind, Outcome
from sigmart_pipelines.impact.model.units import EXTRA_KEYWORDS, Class, Function
from sigmart_pipelines.impact.model.values import (
    NOTHING,
    OTHER,
    RELEASE,
    UNKNOWN,
    Argument,
    Arguments,
    Bound,
    Foreign,
    Instance,
    Items,
    Mapping,
    Method,
    Object,
    Partial,
    Super,
    Symbol,
    Value,
    generalised,
    join,
    join_all,
    text_of,
)
from sigmart_pipelines.impact.scanner import dictionaries
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.impact.scanner.members import attribute, element, returned
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of

BUILTIN_METHODS = {name for each in (str, bytes, list, dict, set, int, float) for name in dir(each)}
_RETURN_NONE = {"append", "extend", "insert", "remove", "sort", "reverse", "update", "add", "clear"}
_PLAIN_BUILTINS = {
    *("str", "int", "float", "bool", "bytes", "len", "repr", "range", "open", "isinstance"),
    *("format", "set", "frozenset"),
}
_RELEASE_PROBES = ("metadata.version", "pkg_resources.get_distribution")


def invoke(
    frame: Frame, callee: Value, arguments: Arguments, node: ast.Call, kind: Kind = "call"
) -> Value:
    calls = frame.unit.calls
    calls[node] = Outcome.other
    match callee:
        case Foreign(name):
            return _call_foreign(frame, name, arguments, node)
        case Symbol():
            return _call_library(frame, Method((callee,)), arguments, node, kind)
        case Method():
            return _call_library(frame, callee, arguments, node, kind)
        case Function():
            return call_function(frame, callee, arguments, node, 0)
        case Bound(function):
            return call_function(frame, function, arguments, node, 1)
        case Class():
            _construct(frame, callee, arguments, node, kind)
            return Object(callee)
        case Partial():
            if kind == "call":
                frame.program.called_partials.add(callee.node)
            return invoke(frame, callee.callee, callee.arguments.then(arguments), node, kind)
        case Instance() | Object():
            method = attribute(frame, callee, "__call__", node, True)
            if isinstance(method, Symbol | Method | Bound):
                return invoke(frame, method, arguments, node, kind)
    if callee is not OTHER and callee is not RELEASE:
        _unresolved(frame, arguments, node)
    return RELEASE if callee is RELEASE else UNKNOWN


def _unresolved(frame: Frame, arguments: Arguments, node: ast.Call) -> None:
    frame.unit.calls[node] = Outcome.unresolved
    if not isinstance(node.func, ast.Attribute):
        return
    name = node.func.attr
    if method := _behind_accessor(frame, node.func):
        frame.record("unresolved", node, [_candidate(frame, method, arguments, "call")], arguments)
    elif name in frame.library.member_names and name not in BUILTIN_METHODS:
        frame.record("unresolved", node, [Candidate(name)])


def _behind_accessor(frame: Frame, node: ast.Attribute) -> Symbol | None:
    """Whatever `x` is, two names in a row such as `x.text.replace` point to one method."""
    library = frame.library
    if not isinstance(node.value, ast.Attribute) or node.value.attr not in library.accessors:
        return None
    accessor = library.accessors[node.value.attr]
    found = library.member(accessor.classes[0], node.attr)
    if not found or library.kinds.get(found.full_name) != "method":
        return None
    return Symbol(f"{accessor.route}.{node.attr}", str(found.kind), found.full_name, accessor)


def _call_library(
    frame: Frame, callee: Method, arguments: Arguments, node: ast.Call, kind: Kind
) -> Value:
    options = [(each, _candidate(frame, each, arguments, kind)) for each in callee.options]
    # The code works with the old release, so a class whose method refuses the call is not meant.
    fitting = [each for each in options if each[1].overload is not None or not each[1].public_name]
    result = join_all(_result(frame, symbol) for symbol, _ in fitting or options)
    is_doubtful = not fitting or _may_be_builtin(frame, callee, arguments, node)
    if is_doubtful and not callee.is_sure:
        frame.unit.calls[node] = Outcome.unresolved
        return join(result, UNKNOWN)
    distinct = {symbol.full_name: each for symbol, each in reversed(fitting or options)}
    frame.record(kind, node, [*reversed(distinct.values())], arguments)
    frame.unit.calls[node] = Outcome.library
    if len(fitting) == 1:
        _forward(frame, fitting[0][1], arguments, node)
    return result


def _forward(frame: Frame, called: Candidate, arguments: Arguments, node: ast.Call) -> None:
    """A keyword that a constructor's **kwargs takes is meant for the base class that names it."""
    extra = {e.keyword for e in called.passed if e.is_extra and e.passed_by == "keyword"}
    if not extra:
        return
    library = frame.library
    for base in library.scopes.mro.get(library.scopes.resolve(called.name).full_name, [])[1:]:
        public_name = library.described_as(base, base)
        if public_name is None or public_name == called.public_name:
            continue
        overload, signature = next(iter(library.signatures(public_name).items()))
        named = {k: v for k, v in arguments.keywords.items() if k in extra & {*signature.keywords}}
        if passed := signature.bind(Arguments([], named), is_whole=False):
            candidate = Candidate(called.name, public_name, overload, False, tuple(passed))
            frame.record("forwarded", node, [candidate])
            extra -= named.keys()


def _may_be_builtin(frame: Frame, callee: Method, arguments: Arguments, node: ast.Call) -> bool:
    """Whether the call would also make sense on a list, a string or a dictionary."""
    name = last_part(callee.options[0].name)
    if name in _RETURN_NONE and frame.discarded is not node:
        return False
    return name in BUILTIN_METHODS and (not arguments.keywords or name in ("update", "format"))


def _candidate(frame: Frame, symbol: Symbol, arguments: Arguments, kind: Kind) -> Candidate:
    library = frame.library
    name, full_name, is_lookup = symbol.name, symbol.full_name, not symbol.is_recorded
    if symbol.receiver is None and library.kinds.get(full_name) == "method":
        arguments = replace(arguments, positional=arguments.positional[1:])
    if last_part(name) == "__init__":  # `api` shows a constructor under its class's name
        name, is_lookup = parent_of(name), False
        full_name = library.scopes.resolve(name).full_name
    if (public_name := library.described_as(name, full_name)) is None:
        return Candidate(name, is_lookup=is_lookup)
    for overload, signature in library.signatures(public_name).items():
        if (passed := signature.bind(arguments, is_whole=kind == "call")) is not None:
            return Candidate(name, public_name, overload, is_lookup, tuple(passed))
    return Candidate(name, public_name, None, is_lookup)


def _result(frame: Frame, symbol: Symbol) -> Value:
    if symbol.kind == "class":
        return Instance((symbol.full_name,))
    return frame.library.result(symbol.full_name, symbol.receiver)


def _construct(frame: Frame, cls: Class, arguments: Arguments, node: ast.Call, kind: Kind) -> None:
    constructor = attribute(frame, Object(cls), "__init__", node, True)
    own = [each for each in cls.ancestry if isinstance(each, Class)]
    # A decorator, as for a dataclass, may write a constructor, and __new__ may take the arguments.
    is_hidden = any(e.is_decorated or e.attributes["__new__"].writes for e in own)
    if isinstance(constructor, Bound) or (isinstance(constructor, Symbol) and not is_hidden):
        invoke(frame, constructor, arguments, node, kind)


def call_function(
    frame: Frame, function: Function, arguments: Arguments, node: ast.Call, supplied: int
) -> Value:
    given = dict(zip(function.positional[supplied:], arguments.positional, strict=False))
    for name, (value, _) in (given | arguments.keywords).items():
        function.given[name].write(frame.program, node, generalised(value))
    if function.node.args.kwarg:
        function.given[EXTRA_KEYWORDS].write(
            frame.program, node, _extra_keywords(frame, function, arguments)
        )
    return returned(frame, function)


def _extra_keywords(frame: Frame, function: Function, arguments: Arguments) -> Mapping:
    """What the function's **kwargs gets. It stays open, since there may be unseen callers."""
    own = function.node.args
    named = {each.arg for each in own.args + own.kwonlyargs}
    entries = {
        name: Argument(generalised(each.value))
        for name, each in arguments.keywords.items()
        if name not in named
    }
    maybe = arguments.maybe - named
    if frame.guards:  # the caller may be ready for the keyword's loss
        entries, maybe = {}, maybe.union(entries)
    return Mapping(frame.program.dictionaries[own.kwarg or own], entries, maybe, is_open=True)


def _call_foreign(frame: Frame, name: str, arguments: Arguments, node: ast.Call) -> Value:
    values = [each.value for each in arguments.positional]
    if name.startswith("builtins."):
        return _call_builtin(frame, name[9:], values, arguments, node)
    rest = replace(arguments, positional=arguments.positional[1:])
    if name == "functools.partial" and values:
        # Recorded in case that no call of it is seen, as when it is handed to other code.
        invoke(frame, values[0], rest, node, "partial")
        return Partial(values[0], rest, node)
    if name in ("copy.copy", "copy.deepcopy") and values and isinstance(values[0], Instance):
        return values[0]
    return RELEASE if name.endswith(_RELEASE_PROBES) else UNKNOWN


def _call_builtin(
    frame: Frame, name: str, values: list[Value], arguments: Arguments, node: ast.Call
) -> Value:
    match name, values:
        case "super", [Class() as cls, _]:
            return Super(cls)
        case "super", [] if isinstance(frame.unit, Function) and frame.unit.cls:
            return Super(frame.unit.cls)
        case "dict", _:
            return dictionaries.new_mapping(frame, node, dictionaries.content_of(frame, arguments))
        case "list" | "tuple" | "sorted" | "reversed" | "iter", _:
            return Items((element(frame, values[0]) if values else NOTHING,), False)
        case "next", [iterator, *_]:
            return element(frame, iterator)
        case "enumerate", [iterable, *_]:
            return Items((Items((OTHER, element(frame, iterable)), True),), False)
        case "zip", _ if not arguments.more_positional:
            return Items((Items(tuple(element(frame, each) for each in values), True),), False)
        case "map", [callee, *iterables] if not isinstance(callee, Foreign):
            given = [Argument(element(frame, each)) for each in iterables]
            mapped = Arguments(given, more_positional=arguments.more_positional)
            return Items((invoke(frame, callee, mapped, node),), False)
        case "hasattr", [Symbol() | Instance(), _]:
            return RELEASE
        case "hasattr", [Object(), member] if text_of(member) in frame.library.member_names:
            return RELEASE
    return OTHER if name in _PLAIN_BUILTINS else UNKNOWN
