"""Checks what the diff does not list: that an import is still a module, and module dunders."""

import ast
from collections.abc import Iterator

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Cause, Site
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of


def check_imported_module(library: Library, site: Site) -> Iterator[Cause]:
    """Find `import a.b` where the new release has only an attribute `b`, which is no module."""
    name, scopes = site.candidates[0].name, library.later.scopes
    if not site.details or name not in library.scopes.is_read or name in scopes.is_read:
        return
    if scopes.resolve(name).kind not in (None, "module") and "ImportError" not in site.guards:
        is_source = library.later.code.snapshot_of(name).source == "source"
        doubt = None if is_source else "the new snapshot may not cover the whole package"
        yield Cause("breaking", "name_removed", name, f"The module {name} is gone.", doubt=doubt)


def check_dunder(library: Library, site: Site) -> Iterator[Cause]:
    """Find an attribute such as `__version__` or `__all__` that its module no longer sets."""
    full, [module] = site.candidates[0].name, site.details
    name, new_module = last_part(full), library.later.scopes.resolve(parent_of(full)).full_name
    if "AttributeError" in site.guards or new_module not in library.later.scopes.is_read:
        return
    code = library.later.code
    if not library.code.contains(name, [module], _binds) or code.has_string(name, [new_module]):
        return
    if code.contains(name, [new_module], _binds) is not False:
        return
    # A star import brings only those dunders that the other module lists in its `__all__`.
    providers = ("__getattr__",) if name == "__all__" else ("__getattr__", "*")
    is_open = any(code.contains(other, [new_module], _binds) for other in providers)
    doubt = f"{new_module} may provide it at run time" if is_open else None
    yield Cause("breaking", "name_removed", full, f"{full} is gone.", doubt=doubt)


def _binds(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Name(bound, ast.Store()) | ast.FunctionDef(bound):
            return bound == name
        case ast.alias(imported, alias):
            return (alias or imported) == name
    return False
