"""Binds what an import statement names: the project's own module, the library, or neither."""

import ast
from itertools import accumulate

from sigmart_pipelines.impact.model.sites import Candidate
from sigmart_pipelines.impact.model.units import Module
from sigmart_pipelines.impact.model.values import UNKNOWN, Foreign, Symbol, Value
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.impact.scanner.members import attribute, of_module, of_symbol
from sigmart_pipelines.readers.syntax.naming import library_of


def plain_import(frame: Frame, node: ast.Import) -> None:
    for alias in node.names:
        module = _module(frame, alias.name, 0, alias)
        root = library_of(alias.name)
        if not alias.asname and root != alias.name:
            module = _module(frame, root, 0, None)
        frame.store(alias.asname or root, module, alias)


def from_import(frame: Frame, node: ast.ImportFrom) -> None:
    module = _module(frame, node.module or "", node.level, node)
    for alias in node.names:
        if alias.name == "*":
            for name, value in _starred(frame, module, alias).items():
                frame.store(name, value, alias)
            continue
        if isinstance(module, Symbol):
            value = of_symbol(frame, module, alias.name, alias, "import")
        elif module is UNKNOWN:
            value = UNKNOWN
        else:
            value = attribute(frame, module, alias.name, alias)
        frame.store(alias.asname or alias.name, value, alias)


def _module(frame: Frame, name: str, level: int, node: ast.alias | ast.stmt | None) -> Value:
    if own := frame.program.find_module(frame.unit.module, name, level):
        return own
    if level:
        return UNKNOWN
    if library_of(name) not in frame.library.roots:
        return Foreign(name)
    scopes = frame.library.scopes
    # A package may bind a function under the name of its submodule; an import takes the module.
    full_name = name if name in scopes.is_read else scopes.resolve(name).full_name
    if full_name not in scopes.is_read:
        return UNKNOWN
    if node:  # each package on the way is imported too, and may be the one that is gone
        for step in accumulate(name.split("."), "{}.{}".format):
            frame.record("import", node, [Candidate(step)])
    return Symbol(name, "module", full_name)


def _starred(frame: Frame, module: Value, node: ast.alias) -> dict[str, Value]:
    if isinstance(module, Symbol):
        names = frame.library.starred(module.full_name)
        return {name: of_symbol(frame, module, name, node, None) for name in names}
    if isinstance(module, Module):
        frame.program.need(module)
        names = [name for name, fact in module.variables.items() if fact.writes and name[0] != "_"]
        return {name: of_module(frame, module, name) for name in names}
    return {}
