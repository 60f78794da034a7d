"""Checks settings that a library looks up by name: in a nested class, or in a dictionary."""

import ast
from collections.abc import Iterator

from sigmart_impact.checks.subclasses import find_class_pair
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Cause, Site
from sigmart_impact.model.values import Instance, constant_string
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of


def check_option(library: Library, site: Site) -> Iterator[Cause]:
    """Check an attribute of a nested class such as `Config`."""
    full, (base, options), later = site.candidates[0].name, site.details, library.later
    if not (pair := find_class_pair(library, base)):
        return
    # The option may have moved to the class of any attribute of the base, such as `model_config`.
    holders = [later.scopes.resolve(options).full_name]
    for owner in later.scopes.mro[pair[1]]:
        for name, member in later.scopes.of_class.get(owner, {}).items():
            found = later.scopes.follow(member)
            value = later.result(found.full_name, None) if found.kind == "variable" else None
            if isinstance(value, Instance):
                holders += value.classes
            elif name == last_part(parent_of(full)):
                holders.append(found.full_name)
    if not any(later.member(holder, last_part(full)) for holder in holders):
        message = f"{full} is gone, so the library no longer reads this value."
        yield Cause("silent", "name_removed", full, message)


def check_key(library: Library, site: Site) -> Iterator[Cause]:
    """Check a key that is set in a dictionary of settings, which the old release declared."""
    table, [key] = site.candidates[0].name, site.details
    if not (pair := find_class_pair(library, parent_of(table))):
        return
    if not library.code.contains(key, library.modules_of(pair[0]), _declares):
        return
    code = library.later.code
    modules = code.readable_modules(library_of(table))
    if modules and code.contains(key, modules, _mentions) is False:
        message = f"{table}: the key {key} is gone, so the library no longer reads this value."
        yield Cause("silent", "name_removed", table, message, key)


def _declares(node: ast.AST, key: str) -> bool:
    match node:
        case ast.Dict(keys):
            return any(constant_string(written) == key for written in keys if written)
        case ast.Call(ast.Name("dict"), _, keywords):
            return any(keyword.arg == key for keyword in keywords)
    return False


def _mentions(node: ast.AST, key: str) -> bool:
    match node:
        case ast.Constant(str(text)) | ast.keyword(str(text)) | ast.Attribute(_, text):
            return text == key
    return False
