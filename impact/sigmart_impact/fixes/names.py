"""Updates a name that has moved, in an import or in a dotted expression."""

import ast
import re

from sigmart_impact.advice import Successor, find_new_name
from sigmart_impact.fixes.edits import Code, Edit, NotFixable
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Site
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of

_FROM = re.compile(r"from[\s\\]+([\w.]+)")
_NO_EDIT = "no edit is known to keep the behaviour"


def fix_import(
    library: Library, code: Code, statement: ast.ImportFrom, gone: set[ast.AST]
) -> list[Edit]:
    """Import names from their new modules. `gone` has their aliases, or the whole statement."""
    module = statement.module or ""
    if not (written := _FROM.match(code.text, code.start(statement))) or written[1] != module:
        raise NotFixable("the import is written in an unusual way")
    groups: dict[str, dict[ast.alias, str]] = {}
    doubts = []
    for alias in statement.names:
        name = f"{module}.{alias.name}"
        if alias in gone or statement in gone:
            name, doubt = _require_new_name(library, name)
            doubts.append(doubt)
        bound = alias.asname or alias.name
        is_bare = last_part(name) == bound and not alias.asname
        groups.setdefault(parent_of(name), {})[alias] = (
            bound if is_bare else f"{last_part(name)} as {bound}"
        )
    if "" in groups:
        raise NotFixable("the new name is a top-level module")
    kept_module = module if module in groups else next(iter(groups))
    kept = groups.pop(kept_module)
    edits = [Edit(*written.span(1), kept_module)] * (kept_module != module)
    for position, alias in enumerate(statement.names):
        if alias not in kept:
            is_followed = any(later in kept for later in statement.names[position:])
            edits.append(_remove_alias(code, statement, position, is_followed))
        elif kept[alias].split()[0] != alias.name:
            edits.append(Edit(code.start(alias), code.end(alias), kept[alias]))
    start = code.start(statement)
    indent = code.indent_before(start)
    separator = "; " if indent is None else f"\n{indent}"
    added = [
        f"from {new} import {', '.join(aliases.values())}{separator}"
        for new, aliases in groups.items()
    ]
    edits += [Edit(start, start, "".join(added))] * bool(added)
    return [edit._replace(doubt=max(doubts, default="")) for edit in edits]


def _require_new_name(library: Library, name: str) -> Successor:
    if successor := find_new_name(library, name):
        return successor
    raise NotFixable("no name in the new release is known to replace it")


def _remove_alias(code: Code, statement: ast.ImportFrom, position: int, is_followed: bool) -> Edit:
    """Remove one name with the comma after it, or with the one before if no name remains after."""
    aliases = statement.names
    start, end = code.start(aliases[position]), code.end(aliases[position])
    if is_followed:
        removal = Edit(start, code.start(aliases[position + 1]), "")
    else:
        removal = Edit(code.end(aliases[position - 1]), end, "")
    if "#" not in code.text[removal.start : removal.end]:
        return removal
    comma = re.compile(r" *, *").match(code.text, end)
    return Edit(start, comma.end() if comma else end, "")


def fix_dotted_name(library: Library, code: Code, site: Site) -> list[Edit]:
    """Replace a member's name, or the end of `lib.old.load` if that needs no further import."""
    node = site.node.func if isinstance(site.node, ast.Call) else site.node
    name = site.candidates[0].name
    if not isinstance(node, ast.Attribute) or site.kind not in ("call", "reference"):
        raise NotFixable(_NO_EDIT)
    if any(isinstance(parent, ast.JoinedStr) for parent in code.ancestors(node)):
        raise NotFixable("the name is inside an f-string")
    # If a whole module is gone, it is the name taken from it that has moved.
    while library.scopes.resolve(name).kind == "module":
        if not isinstance(parent := code.parents[node], ast.Attribute):
            raise NotFixable(_NO_EDIT)
        node, name = parent, f"{name}.{parent.attr}"
    if not isinstance(node.ctx, ast.Load):
        raise NotFixable(_NO_EDIT)
    if library.scopes.resolve(parent_of(name)).kind == "class":
        return [_rename_member(library, code, site, node)]
    new_name, doubt = _require_new_name(library, name)
    owner: ast.expr = node
    while isinstance(owner, ast.Attribute):
        owner, name = owner.value, parent_of(name)
        replaced = code.text[code.end(owner) : code.end(node)]
        if name == parent_of(new_name) and replaced.startswith(".") and "#" not in replaced:
            return [Edit(code.end(owner), code.end(node), f".{last_part(new_name)}", doubt)]
    raise NotFixable(f"it is now {new_name}, which needs another import")


def _rename_member(library: Library, code: Code, site: Site, node: ast.Attribute) -> Edit:
    """Rename a member, if each class that the object may belong to has the new one."""
    new_name, doubt = _require_new_name(library, site.candidates[0].name)
    member, resolve = last_part(new_name), library.later.scopes.resolve
    found = [resolve(f"{parent_of(other.name)}.{member}") for other in site.candidates]
    if found[0] != resolve(new_name) or not all(definition.kind for definition in found):
        raise NotFixable(f"{new_name} is not a member of the same object")
    return Edit(code.end(node) - len(node.attr), code.end(node), member, doubt)
