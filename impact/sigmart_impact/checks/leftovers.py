"""Settles unproven removals by what the new release's code still says about the removed name."""

import ast

from sigmart_impact.model.library import Library
from sigmart_impact.model.source_code import is_string
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of
from sigmart_warehouse.analysis.findings import ImpactFinding


def is_still_handled(library: Library, finding: ImpactFinding) -> bool:
    """Check whether the new release may still provide a removed name, or looks for the keyword."""
    later, name = library.later, finding.name
    if finding.change in ("param_removed", "param_renamed", "keyword_removed") and finding.param:
        rows = later.params(name)
        function = later.code.definition(rows[-1]["full_name"]) if rows else None
        return any(is_string(node, finding.param) for node in ast.walk(function or ast.Pass()))
    if finding.change != "name_removed":
        return False
    if parent_of(name) not in later.scopes.is_read:
        return _has_same_unread_base(library, name)
    # As when a module copies the members of an enum into its own namespace.
    if later.code.contains(last_part(name), [parent_of(name)], _assigns):
        return True
    modules = later.code.readable_modules(library_of(name))
    return any(later.code.contains(text, modules, _redirects) for text in _spellings(name))


def _has_same_unread_base(library: Library, name: str) -> bool:
    """Check whether a member came from a base that its class still has, but that was not read."""
    owner, scopes = parent_of(library.scopes.resolve(name).full_name), library.later.scopes
    bases = scopes.mro.get(scopes.resolve(parent_of(name)).full_name, ())
    return owner in bases and owner not in scopes.mro


def is_refused(library: Library, finding: ImpactFinding) -> bool:
    """Check whether the new release looks for a removed name's whole path, to raise an error."""
    later, name = library.later, finding.name
    if finding.change != "name_removed" or parent_of(name) not in later.scopes.is_read:
        return False
    return any(
        later.code.contains(text, [module], is_string) and _refuses(later.code.module(module), text)
        for module in later.code.readable_modules(library_of(name))
        for text in _spellings(name)
    )


def _spellings(name: str) -> tuple[str, str]:
    return name, f"{parent_of(name)}:{last_part(name)}"


def _refuses(module: ast.Module | None, text: str) -> bool:
    """Check for `if path == TEXT: raise`, or `if path in NAMES: raise` where NAMES has the text."""
    tables = set()
    for node in ast.walk(module or ast.Pass()):  # breadth first, so the module's tables come first
        match node:
            case ast.Assign([ast.Name(table)], ast.Set(items) | ast.Tuple(items) | ast.List(items)):
                if any(is_string(item, text) for item in items):
                    tables.add(table)
            case ast.If(ast.Compare(ast.Name(), [ast.Eq() | ast.In()], [other]), [ast.Raise()]):
                if is_string(other, text) or (isinstance(other, ast.Name) and other.id in tables):
                    return True
    return False


def _assigns(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def _redirects(node: ast.AST, text: str) -> bool:
    """Check for a table that maps the dotted name to another one."""
    return isinstance(node, ast.Dict) and any(
        key
        and is_string(key, text)
        and isinstance(value, ast.Constant)
        and " " not in str(value.value)
        for key, value in zip(node.keys, node.values, strict=True)
    )
