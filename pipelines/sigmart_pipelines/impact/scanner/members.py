"""What an attribute, an index or an iteration gives."""

import ast
from dataclasses import replace

from sigmart_pipelines.impact.model.sites import Candidate, Kind
from sigmart_pipelines.impact.model.units import Class, Function, Module
from sigmart_pipelines.impact.model.values import (
    NOTHING,
    OTHER,
    RELEASE,
    UNKNOWN,
    Bound,
    Foreign,
    Instance,
    Items,
    Mapping,
    Method,
    Object,
    Super,
    Symbol,
    Value,
    join,
    join_all,
    text_of,
)
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.transform.scopes import Definition

_VERSION_NAMES = ("__version__", "__version_info__", "version_info", "VERSION")
_SELECTIONS = (ast.Slice, ast.Compare, ast.List, ast.ListComp)
Node = ast.expr | ast.alias | ast.stmt


def attribute(frame: Frame, owner: Value, name: str, node: Node, is_called: bool = False) -> Value:
    """A callable that `is_called` is not recorded here: its call is."""
    if owner is UNKNOWN and not is_called and name in frame.library.lost_members:
        frame.record("unresolved", node, [Candidate(name)])
    if owner is UNKNOWN or owner is RELEASE:
        return owner
    match owner:
        case Object(cls):
            return _of_class(frame, owner, cls.ancestry, name, node, is_called)
        case Foreign():
            return Foreign(f"{owner.name}.{name}")
        case Symbol():
            return of_symbol(frame, owner, name, node, "call" if is_called else "reference")
        case Instance():
            return _of_instance(frame, owner, name, node, is_called)
        case Module():
            return of_module(frame, owner, name)
        case Class():
            return _of_class(frame, owner, owner.ancestry, name, node, is_called)
        case Super(cls):
            return _of_class(frame, Object(cls), cls.ancestry[1:], name, node, is_called)
        case Items() | Mapping() | ast.expr():
            return OTHER
    return OTHER if owner is OTHER else UNKNOWN


def of_module(frame: Frame, module: Module, name: str) -> Value:
    frame.program.need(module)
    value = module.variables[name].read(frame.unit)
    if value in (NOTHING, UNKNOWN) and module.path.name == "__init__.py":
        return frame.program.find_module(module, name, 1) or UNKNOWN
    return UNKNOWN if value is NOTHING else value


def of_symbol(frame: Frame, owner: Symbol, name: str, node: Node, use: Kind | None) -> Value:
    if owner.kind == "module" and name in _VERSION_NAMES:
        return RELEASE
    found = frame.library.scopes.resolve(f"{owner.full_name}.{name}")
    route = f"{owner.name}.{name}"
    if found.kind is None and found.full_name == f"{owner.full_name}.{name}":
        return UNKNOWN
    value = _defined(frame, route, found, None, use not in (None, "call"))
    if use and not (use == "call" and isinstance(value, Symbol)):
        frame.record("reference" if use == "call" else use, node, [Candidate(route)])
    if isinstance(value, Symbol) and frame.library.kinds.get(value.full_name) == "classmethod":
        return replace(value, receiver=Instance((owner.full_name,)))
    return value


def _defined(
    frame: Frame, route: str, found: Definition, receiver: "Value | None", is_recorded: bool
) -> Value:
    library = frame.library
    if found.kind is None:
        return UNKNOWN
    if found.kind == "variable" or library.kinds.get(found.full_name) == "property":
        value = library.result(found.full_name, receiver)
        if isinstance(value, Instance) and isinstance(receiver, Instance):
            is_accessor = found.full_name in library.scopes.accessors
            holder = Instance(receiver.classes)
            return replace(value, holder=holder, route=route if is_accessor else None)
        return value
    return Symbol(route, found.kind, found.full_name, receiver, is_recorded)


def _of_instance(frame: Frame, owner: Instance, name: str, node: Node, is_called: bool) -> Value:
    """Of the classes that the owner may have, only those with this attribute can be meant."""
    library = frame.library
    found: dict[str, Value] = {}
    for cls in owner.classes:
        if definition := library.member(cls, name):
            route = f"{owner.route or library.preferred(cls)}.{name}"
            receiver = owner if len(owner.classes) == 1 else Instance((cls,), owner.is_sure)
            found[route] = _defined(frame, route, definition, receiver, not is_called)
    if not found:
        is_dynamic = any(library.member(cls, "__getattr__") for cls in owner.classes)
        return _sibling(frame, owner) if is_dynamic and not is_called else UNKNOWN
    methods = tuple(each for each in found.values() if isinstance(each, Symbol))
    if not (methods and is_called) and (owner.is_sure or not methods):
        frame.record("reference", node, [Candidate(route) for route in found])
    return (
        Method(methods, owner.is_sure) if len(methods) == len(found) else join_all(found.values())
    )


def _of_class(
    frame: Frame, owner: Object | Class, line: list[Value], name: str, node: Node, is_called: bool
) -> Value:
    for base in line:
        if isinstance(base, Class):
            fact = base.attributes[name]
            if (value := fact.read(frame.unit)) is not NOTHING:
                return _through(frame, owner, value)
        elif not isinstance(base, Symbol):
            break  # an unknown base may supply it
        elif definition := frame.library.member(base.full_name, name):
            route = f"{base.name}.{name}"
            receiver = owner if isinstance(owner, Object) else None
            value = _defined(frame, route, definition, receiver, not is_called)
            if not (is_called and isinstance(value, Symbol)):
                frame.record("reference", node, [Candidate(route)])
            return value
    return UNKNOWN


def _through(frame: Frame, owner: Object | Class, value: Value) -> Value:
    """A class's attribute as it is when reached through the class or an instance."""
    if not isinstance(value, Function) or value.cls is None or value.role == "staticmethod":
        return value
    if value.role == "property":
        return returned(frame, value)
    return Bound(value) if isinstance(owner, Object) or value.role == "classmethod" else value


def returned(frame: Frame, function: Function) -> Value:
    frame.program.need(function)
    value = function.returned.read(frame.unit)
    declared = function.declared_result
    if declared and not (isinstance(declared, Mapping) and isinstance(value, Mapping)):
        return declared
    return UNKNOWN if value is NOTHING else value


def special(frame: Frame, owner: Instance, name: str) -> "Value | None":
    """What a special method returns. None if no class of the owner has it."""
    results = [
        frame.library.result(method.full_name, Instance((cls,), owner.is_sure))
        for cls in owner.classes
        if (method := frame.library.member(cls, name))
    ]
    return join_all(results) if results else None


def operated(frame: Frame, owner: Instance, name: str) -> Value:
    """An operator or `with` that does not say what it gives is likely to keep the class."""
    value = special(frame, owner, name)
    return Instance(owner.classes, False) if value is UNKNOWN else value or UNKNOWN


def indexed(frame: Frame, owner: Value, key: Value, node: ast.expr) -> Value:
    match owner:
        case Instance():
            return _indexed_instance(frame, owner, key, node)
        case Mapping():
            if owner.changed.read(frame.unit) is not NOTHING:
                return UNKNOWN
            if (text := text_of(key)) is None:
                return values_of(owner)
            return owner.entries[text].value if text in owner.entries else owner.rest
        case Items() if isinstance(node, ast.Slice):
            return Items(owner.values, False)
        case Items(values, True) if isinstance(key, ast.Constant) and type(key.value) is int:
            return values[key.value] if key.value < len(values) else UNKNOWN
        case Items():
            return element(frame, owner)
        case Class() | Symbol(kind="class") | Foreign("typing.Generic" | "typing.Protocol"):
            return owner  # a generic class with its type arguments
    return RELEASE if owner is RELEASE else UNKNOWN


def _indexed_instance(frame: Frame, owner: Instance, key: Value, node: ast.expr) -> Value:
    library = frame.library
    classes = tuple(cls for cls in owner.classes if library.member(cls, "__getitem__"))
    if not classes:
        return UNKNOWN
    declared = special(frame, owner, "__getitem__")
    if declared and declared is not UNKNOWN:
        return declared
    source = Instance(classes)
    if owner.holder and library.preferred(classes[0]) not in library.public:
        source = owner.holder  # a private helper that indexes what it is an attribute of
    is_selection = isinstance(node, _SELECTIONS) or (
        isinstance(key, Instance | Items) and not isinstance(node, ast.Tuple)
    )
    return Instance(source.classes, False) if is_selection else _sibling(frame, source)


def _sibling(frame: Frame, owner: Instance) -> Value:
    classes = dict.fromkeys(each for cls in owner.classes for each in frame.library.family(cls))
    return Instance(tuple(classes), False) if classes else UNKNOWN


def values_of(mapping: Mapping) -> Value:
    values = [entry.value for entry in mapping.entries.values()]
    value = join_all([*values, mapping.rest] if mapping.is_open else values)
    return UNKNOWN if value is NOTHING or isinstance(value, ast.expr) else value


def element(frame: Frame, owner: Value) -> Value:
    """What a loop over the value gets."""
    if isinstance(owner, Items):
        value = join_all(owner.values)
        return UNKNOWN if value is NOTHING or isinstance(value, ast.expr) else value
    if isinstance(owner, Instance):
        iterator = special(frame, owner, "__iter__")
        if isinstance(iterator, Items):
            value = element(frame, iterator)
        else:
            value = special(frame, owner, "__next__") or UNKNOWN
        return value if len(owner.classes) == 1 else join(value, UNKNOWN)
    return RELEASE if owner is RELEASE else UNKNOWN
