"""Infers the results of attribute access, indexing and iteration."""

import ast
from dataclasses import replace

from sigmart_impact.model.sites import REASSIGNED, Candidate, Node, SiteKind
from sigmart_impact.model.units import (
    BoundFunction,
    ProjectClass,
    ProjectFunction,
    ProjectInstance,
    ProjectModule,
    Super,
)
from sigmart_impact.model.values import (
    MIXED,
    NOTHING,
    OTHER,
    UNKNOWN,
    VERSION_DEPENDENT,
    BoundMethod,
    DictValue,
    External,
    Instance,
    SequenceValue,
    Symbol,
    Value,
    VersionDependent,
    constant_string,
    join,
    join_all,
)
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.versions import look_up_version
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.transform.scopes import Definition

_VERSION_NAMES = ("__version__", "__version_info__", "version_info", "VERSION")
# The scanner knows what these mean, which it must not forget when Python itself is upgraded.
_INTERPRETED = (
    *("typing.", "functools.partial", "copy.copy", "copy.deepcopy", "unittest.mock.patch"),
    *("importlib.import_module", "importlib.metadata.version", "pkgutil.resolve_name"),
    *("logging.getLogger", "collections.abc."),
)
_SELECTIONS = (ast.Slice, ast.Compare, ast.List, ast.ListComp)


def get_attribute(
    frame: Frame, owner: Value, name: str, node: Node, is_called: bool = False
) -> Value:
    """Infer the value of `owner.name`, and record the access if it uses the library.

    If `is_called`, a callable is not recorded here, because its call will be.
    """
    if name == "__version__" and (owner is UNKNOWN or owner is MIXED):
        return VERSION_DEPENDENT  # as in a helper that gets any module
    if owner is UNKNOWN:
        return owner
    match owner:
        case ProjectInstance(cls):
            return _class_attribute(frame, owner, cls.mro, name, node, is_called)
        case VersionDependent():
            return VERSION_DEPENDENT
        case External():
            return External(f"{owner.name}.{name}")
        case Symbol():
            return get_symbol_attribute(
                frame, owner, name, node, "call" if is_called else "reference"
            )
        case Instance():
            return _instance_attribute(frame, owner, name, node, is_called)
        case ProjectModule():
            return get_module_attribute(frame, owner, name)
        case ProjectClass():
            return _class_attribute(frame, owner, owner.mro, name, node, is_called)
        case Super(cls):
            return _class_attribute(frame, ProjectInstance(cls), cls.mro[1:], name, node, is_called)
        case SequenceValue() | DictValue() | ast.expr():
            return OTHER
    return OTHER if owner is OTHER else UNKNOWN


def get_module_attribute(frame: Frame, module: ProjectModule, name: str) -> Value:
    """Look up a name in one of the project's modules."""
    frame.program.ensure_walked(module)
    value = module.variables[name].read(frame.unit)
    if value in (NOTHING, UNKNOWN) and module.path.name == "__init__.py":
        if submodule := frame.program.find_module(module, name, 1):
            frame.reach(submodule)
        return submodule or UNKNOWN
    return UNKNOWN if value is NOTHING else value


def get_symbol_attribute(
    frame: Frame, owner: Symbol, name: str, node: Node, use: SiteKind | None
) -> Value:
    """Look up a name in a library module or class. `use` is the kind of site to record."""
    access_path = f"{owner.name}.{name}"
    found = frame.library.scopes.resolve(f"{owner.full_name}.{name}")
    if owner.kind == "module" and name in _VERSION_NAMES:
        if use and found.kind:
            frame.record("reference" if use == "call" else use, node, [Candidate(access_path)])
        return look_up_version(frame, library_of(owner.name), name)
    if found.kind is None and found.full_name == f"{owner.full_name}.{name}":
        return UNKNOWN
    value = _definition_value(frame, access_path, found, None, use not in (None, "call"))
    if use and not (use == "call" and isinstance(value, Symbol)):
        frame.record("reference" if use == "call" else use, node, [Candidate(access_path)])
    if isinstance(value, Symbol) and frame.library.kinds.get(value.full_name) == "classmethod":
        return replace(value, receiver=Instance((owner.full_name,)))
    return value


def _definition_value(
    frame: Frame, access_path: str, found: Definition, receiver: "Value | None", is_recorded: bool
) -> Value:
    library = frame.library
    if found.kind is None:
        return UNKNOWN
    if access_path.startswith(_INTERPRETED):
        return External(access_path)
    if found.kind == "variable" or library.kinds.get(found.full_name) == "property":
        value = library.result(found.full_name, receiver)
        if isinstance(value, Instance) and isinstance(receiver, Instance):
            is_accessor = found.full_name in library.scopes.accessors
            parent = Instance(receiver.classes)
            return replace(value, parent=parent, access_path=access_path if is_accessor else None)
        return value
    return Symbol(access_path, found.kind, found.full_name, receiver, is_recorded)


def _instance_attribute(
    frame: Frame, owner: Instance, name: str, node: Node, is_called: bool
) -> Value:
    """Look up an attribute in those of the owner's possible classes that have it."""
    library = frame.library
    found: dict[str, Value] = {}
    for cls in owner.classes:
        if definition := library.member(cls, name):
            access_path = f"{owner.access_path or library.preferred(cls)}.{name}"
            receiver = (
                owner
                if len(owner.classes) == 1
                else Instance((cls,), owner.is_certain, is_assumed=owner.is_assumed)
            )
            found[access_path] = _definition_value(
                frame, access_path, definition, receiver, not is_called
            )
    if not found:
        is_dynamic = any(library.member(cls, "__getattr__") for cls in owner.classes)
        return _sibling_instance(frame, owner) if is_dynamic and not is_called else UNKNOWN
    guards = frame.guards | {REASSIGNED} if owner.is_assumed else frame.guards
    if owner.later_classes:
        frame.record("result", node, [Candidate(next(iter(found)))], details=owner.later_classes)
    methods = tuple(member for member in found.values() if isinstance(member, Symbol))
    if not (methods and is_called) and (owner.is_certain or not methods):
        frame.record(
            "reference", node, [Candidate(access_path) for access_path in found], guards=guards
        )
    return (
        BoundMethod(methods, owner.is_certain, owner.is_assumed)
        if len(methods) == len(found)
        else join_all(found.values())
    )


def _class_attribute(
    frame: Frame,
    owner: ProjectInstance | ProjectClass,
    mro: list[Value],
    name: str,
    node: Node,
    is_called: bool,
) -> Value:
    for base in mro:
        if isinstance(base, ProjectClass):
            fact = base.attributes[name]
            if (value := fact.read(frame.unit)) is not NOTHING:
                return _bind_descriptor(frame, owner, value)
        elif not isinstance(base, Symbol):
            break  # an unknown base may supply it
        elif definition := frame.library.member(base.full_name, name):
            access_path = f"{base.name}.{name}"
            receiver = owner if isinstance(owner, ProjectInstance) else None
            value = _definition_value(frame, access_path, definition, receiver, not is_called)
            if not (is_called and isinstance(value, Symbol)):
                frame.record("reference", node, [Candidate(access_path)])
            return value
    return UNKNOWN


def _bind_descriptor(frame: Frame, owner: ProjectInstance | ProjectClass, value: Value) -> Value:
    """Apply descriptor rules to a class attribute: bind methods and evaluate properties."""
    if not isinstance(value, ProjectFunction) or value.cls is None or value.role == "staticmethod":
        return value
    if value.role == "property":
        return infer_return(frame, value)
    return (
        BoundFunction(value)
        if isinstance(owner, ProjectInstance) or value.role == "classmethod"
        else value
    )


def infer_return(frame: Frame, function: ProjectFunction) -> Value:
    """Infer what one of the project's functions returns."""
    frame.program.ensure_walked(function)
    value = function.returned.read(frame.unit)
    declared = function.declared_result
    if declared and not (isinstance(declared, DictValue) and isinstance(value, DictValue)):
        return declared
    return UNKNOWN if value is NOTHING else value


def call_special_method(frame: Frame, owner: Instance, name: str) -> "Value | None":
    """Infer what a special method returns. None if no class of the owner has the method."""
    results = [
        frame.library.result(method.full_name, Instance((cls,), owner.is_certain))
        for cls in owner.classes
        if (method := frame.library.member(cls, name))
    ]
    return join_all(results) if results else None


def apply_operator(frame: Frame, owner: Instance, name: str) -> Value:
    """Infer the result of an operator or `with`. If undeclared, assume the owner's class."""
    value = call_special_method(frame, owner, name)
    return Instance(owner.classes, is_certain=False) if value is UNKNOWN else value or UNKNOWN


def get_item(frame: Frame, owner: Value, key: Value, node: ast.expr) -> Value:
    """Infer the value of `owner[key]`."""
    match owner:
        case Instance():
            return _index_instance(frame, owner, key, node)
        case DictValue():
            if frame.is_invalidated(owner):
                return UNKNOWN
            if (text := constant_string(key)) is None:
                return join_dict_values(owner)
            return owner.entries[text].value if text in owner.entries else owner.rest
        case SequenceValue() if isinstance(node, ast.Slice):
            return SequenceValue(owner.values, is_exact=False)
        case SequenceValue(values, True) if (
            isinstance(key, ast.Constant) and type(key.value) is int
        ):
            return values[key.value] if key.value < len(values) else UNKNOWN
        case SequenceValue():
            return infer_element(frame, owner)
        case ProjectClass() | Symbol(kind="class") | External("typing.Generic" | "typing.Protocol"):
            return owner  # a generic class with its type arguments
    return VERSION_DEPENDENT if isinstance(owner, VersionDependent) else UNKNOWN


def _index_instance(frame: Frame, owner: Instance, key: Value, node: ast.expr) -> Value:
    library = frame.library
    classes = tuple(cls for cls in owner.classes if library.member(cls, "__getitem__"))
    if not classes:
        return UNKNOWN
    declared = call_special_method(frame, owner, "__getitem__")
    if declared and declared is not UNKNOWN:
        return declared
    source = Instance(classes)
    if owner.parent and not library.is_public(library.preferred(classes[0])):
        source = owner.parent  # a private helper, such as `.loc`, indexes its parent object
    is_selection = isinstance(node, _SELECTIONS) or (
        isinstance(key, Instance | SequenceValue) and not isinstance(node, ast.Tuple)
    )
    return (
        Instance(source.classes, is_certain=False)
        if is_selection
        else _sibling_instance(frame, source)
    )


def _sibling_instance(frame: Frame, owner: Instance) -> Value:
    classes = dict.fromkeys(
        sibling for cls in owner.classes for sibling in frame.library.sibling_classes(cls)
    )
    return Instance(tuple(classes), is_certain=False) if classes else UNKNOWN


def join_dict_values(mapping: DictValue) -> Value:
    """Join all the values of a dictionary."""
    values = [entry.value for entry in mapping.entries.values()]
    value = join_all([*values, mapping.rest] if mapping.is_open else values)
    return UNKNOWN if value is NOTHING or isinstance(value, ast.expr) else value


def infer_element(frame: Frame, owner: Value) -> Value:
    """Infer the items that a loop over the value yields."""
    if isinstance(owner, SequenceValue):
        value = join_all(owner.values)
        return UNKNOWN if value is NOTHING or isinstance(value, ast.expr) else value
    if isinstance(owner, Instance):
        iterator = call_special_method(frame, owner, "__iter__")
        if isinstance(iterator, SequenceValue):
            value = infer_element(frame, iterator)
        else:
            value = call_special_method(frame, owner, "__next__") or UNKNOWN
        return value if len(owner.classes) == 1 else join(value, UNKNOWN)
    return VERSION_DEPENDENT if isinstance(owner, VersionDependent) else UNKNOWN
