"""Finds the unproven removals for which the new release still has code, so they are not likely."""

import ast

from sigmart_pipelines.impact.model.library import Library
from sigmart_pipelines.impact.model.source_code import is_string
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of
from sigmart_warehouse.analysis.findings import ImpactFinding


def is_still_handled(library: Library, finding: ImpactFinding) -> bool:
    """Check whether the new release redirects a removed name, or looks for a removed keyword."""
    later, name = library.later, finding.name
    if finding.change in ("param_removed", "param_renamed", "keyword_removed") and finding.param:
        rows = later.params(name)
        function = later.code.definition(rows[-1]["full_name"]) if rows else None
        return any(is_string(node, finding.param) for node in ast.walk(function or ast.Pass()))
    if finding.change != "name_removed" or parent_of(name) not in later.scopes.is_read:
        return False
    # As when a module copies the members of an enum into its own namespace.
    if later.code.contains(last_part(name), [parent_of(name)], _assigns):
        return True
    modules = later.code.readable_modules(library_of(name))
    spellings = (name, f"{parent_of(name)}:{last_part(name)}")
    return any(later.code.contains(text, modules, _redirects) for text in spellings)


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
