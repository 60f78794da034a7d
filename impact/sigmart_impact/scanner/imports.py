"""Resolves import statements to the project's modules, the library, or external code."""

import ast
from itertools import accumulate

from sigmart_impact.model.sites import Candidate
from sigmart_impact.model.units import ProjectModule
from sigmart_impact.model.values import UNKNOWN, External, Symbol, Value
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.members import (
    get_attribute,
    get_module_attribute,
    get_symbol_attribute,
)
from sigmart_pipelines.readers.syntax.naming import library_of


def bind_import(frame: Frame, node: ast.Import) -> None:
    """Bind the names of an `import` statement."""
    for alias in node.names:
        module = _resolve_module(frame, alias.name, 0, alias)
        root = library_of(alias.name)
        if not alias.asname and root != alias.name:
            module = _resolve_module(frame, root, 0, None)
        frame.store(alias.asname or root, module, alias)


def bind_from_import(frame: Frame, node: ast.ImportFrom) -> None:
    """Bind the names of a `from ... import` statement."""
    module = _resolve_module(frame, node.module or "", node.level, node)
    for alias in node.names:
        if alias.name == "*":
            for name, value in _resolve_star(frame, module, alias).items():
                frame.store(name, value, alias)
            continue
        if isinstance(module, Symbol):
            value = get_symbol_attribute(frame, module, alias.name, alias, "import")
        elif module is UNKNOWN:
            value = UNKNOWN
        else:
            value = get_attribute(frame, module, alias.name, alias)
        frame.store(alias.asname or alias.name, value, alias)


def _resolve_module(
    frame: Frame, name: str, level: int, node: ast.alias | ast.stmt | None
) -> Value:
    if project_module := frame.program.find_module(frame.unit.module, name, level):
        frame.reach(project_module)
        return project_module
    if level:
        return UNKNOWN
    if library_of(name) not in frame.library.roots:
        return External(name)
    scopes = frame.library.scopes
    # A package may bind a function under the name of its submodule; an import takes the module.
    full_name = name if name in scopes.is_read else scopes.resolve(name).full_name
    if full_name not in scopes.is_read:
        return UNKNOWN
    if node:  # importing a.b also imports a, and either may have been removed
        for step in accumulate(name.split("."), "{}.{}".format):
            frame.record("import", node, [Candidate(step)], details=(step,))
    return Symbol(name, "module", full_name)


def _resolve_star(frame: Frame, module: Value, node: ast.alias) -> dict[str, Value]:
    if isinstance(module, Symbol):
        names = frame.library.star_exports(module.full_name)
        return {name: get_symbol_attribute(frame, module, name, node, None) for name in names}
    if isinstance(module, ProjectModule):
        frame.program.ensure_walked(module)
        names = [name for name, fact in module.variables.items() if fact.writes and name[0] != "_"]
        return {name: get_module_attribute(frame, module, name) for name in names}
    return {}


def is_probe(frame: Frame, statement: ast.stmt) -> bool:
    """Check for the import of a name that only one of the two releases has."""
    match statement:
        case ast.Import(aliases):
            names = [alias.name for alias in aliases]
        case ast.ImportFrom(module, aliases, 0):
            names = [f"{module}.{alias.name}" for alias in aliases]
        case _:
            return False
    sides = (frame.library, frame.library.later)
    return any(len({not side.scopes.resolve(name).kind for side in sides}) > 1 for name in names)
