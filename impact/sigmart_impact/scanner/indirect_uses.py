"""Records the uses that are not calls or lookups: subclasses, assignments and names in strings."""

import ast
import re
from itertools import accumulate

from sigmart_impact.model.sites import Candidate, Function, SiteKind
from sigmart_impact.model.units import ProjectClass, ProjectInstance
from sigmart_impact.model.values import Arguments, Instance, Symbol, Value, constant_string
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.members import get_attribute

_DOTTED_NAME = re.compile(r"\w+(?:[.:]\w+)+")
# The functions that import a string, and those that take an object and the name of its attribute.
_IMPORTERS = (
    "mock.patch",
    "importlib.import_module",
    "builtins.__import__",
    "pkgutil.resolve_name",
)
_PATCHERS = ("patch.object", "builtins.getattr")
NAMING_FUNCTIONS = (*_IMPORTERS, *_PATCHERS, ".getLogger")


def record_string(frame: Frame, node: ast.Constant, kind: SiteKind = "string") -> None:
    """Record a string that spells one of the library's names, as in a settings file."""
    text = str(node.value)
    if not (text.startswith(frame.library.prefixes) and _DOTTED_NAME.fullmatch(text)):
        return
    steps = list(accumulate(text.replace(":", ".").split("."), "{}.{}".format))
    if frame.library.scopes.resolve(steps[-1]).kind:
        for step in steps[1:]:
            frame.unit.sites.pop((node, "string", step), None)
            frame.record(kind, node, [Candidate(step)])


def record_named_target(frame: Frame, callee: str, arguments: Arguments, node: ast.Call) -> None:
    """Record the target of a call such as `mock.patch("lib.name")` or `getattr(lib, "name")`."""
    values = [argument.value for argument in arguments.positional]
    may_be_absent = not arguments.keywords.keys().isdisjoint(("create", "raising"))
    if callee.endswith("builtins.getattr") and len(values) > 2:
        return
    match values:
        case [ast.Constant() as target, *_] if may_be_absent or callee.endswith(".getLogger"):
            for key in [key for key in frame.unit.sites if key[0] is target]:
                del frame.unit.sites[key]
        case [ast.Constant() as target, *_] if callee.endswith(_IMPORTERS):
            record_string(frame, target, "reference")
        case [Symbol() | Instance() as owner, name, *_] if callee.endswith(_PATCHERS):
            if (text := constant_string(name)) and not may_be_absent:
                get_attribute(frame, owner, text, node)


def patcher_of(node: ast.Call) -> str | None:
    """Name the function of unittest.mock that a method of a pytest fixture is equivalent to."""
    match node.func:
        case ast.Attribute(ast.Name("mocker"), "patch"):
            return "mock.patch"
        case ast.Attribute(ast.Attribute(ast.Name("mocker"), "patch"), "object"):
            return "patch.object"
        case ast.Attribute(ast.Name("monkeypatch"), "setattr" | "delattr") if node.args:
            return "mock.patch" if isinstance(node.args[0], ast.Constant) else "patch.object"
    return None


def record_assignment(frame: Frame, owner: Value, node: ast.Attribute) -> None:
    """Record an assignment to an attribute that the library defines."""
    library, name = frame.library, node.attr
    frame.unit.assigned[node] = (owner, name)
    if isinstance(owner, Symbol) and library.scopes.resolve(f"{owner.full_name}.{name}").kind:
        frame.record("assignment", node, [Candidate(f"{owner.name}.{name}")])
    elif isinstance(owner, Instance):
        classes = [cls for cls in owner.classes if library.member(cls, name)]
        if names := [Candidate(f"{library.preferred(cls)}.{name}") for cls in classes]:
            frame.record("assignment", node, names)
    elif isinstance(owner, ProjectInstance):
        _record_member(frame, owner.cls, name, node)


def record_protocol(frame: Frame, owner: Value, name: str, node: ast.expr) -> None:
    """Record a loop, an index or a `len` on an object whose class loses that special method."""
    library = frame.library
    if not (isinstance(owner, Instance) and owner.is_certain and library.is_upgraded):
        return
    names = [f"{library.preferred(cls)}.{name}" for cls in owner.classes]
    # Python also loops over an object that has only `__getitem__`.
    needed = [*names, *(one.replace("__iter__", "__getitem__") for one in names)]
    if not any(library.later.scopes.resolve(one).kind for one in needed) and all(
        library.member(cls, name) for cls in owner.classes
    ):
        frame.record("reference", node, list(map(Candidate, names)))


def record_subclass(frame: Frame, cls: ProjectClass, node: ast.ClassDef) -> None:
    """Record a subclass of a library's class, and the members that it overrides."""
    bases = [base for base in cls.mro if isinstance(base, Symbol) and base.kind == "class"]
    if not (bases and frame.library.is_upgraded):
        return
    for base in bases:
        frame.record("subclass", node, [Candidate(base.name)], cls=cls)
    for statement in node.body:
        for name in _bound_names(statement):
            _record_member(frame, cls, name, statement)


def _record_member(frame: Frame, cls: ProjectClass, name: str, node: ast.expr | ast.stmt) -> None:
    library = frame.library
    for base in cls.mro if library.is_upgraded else ():
        if isinstance(base, Symbol) and library.member(base.full_name, name):
            frame.record("member", node, [Candidate(f"{base.name}.{name}")], cls=cls)
            return


def _bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, Function | ast.ClassDef):
        return [statement.name]
    match statement:
        case ast.Assign(targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.AnnAssign(ast.Name(name), value=ast.expr()):
            return [name]
    return []
