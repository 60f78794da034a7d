"""Detects code that changes a module's namespace other than by plain statements."""

import ast
import re
from collections.abc import Sequence

from sigmart_pipelines.readers.source.expressions import (
    called_name,
    keyword_arguments,
    walk,
    word_of,
)
from sigmart_pipelines.readers.source.model import FunctionBinding, Outline
from sigmart_pipelines.readers.syntax.values import dotted_name

# Code without one of these words, or an alias of the namespace, is not searched.
_IN_FUNCTIONS = ("globals", "modules", "import_module", "__all__")
_AT_TOP_LEVEL = (*_IN_FUNCTIONS, "__name__", "locals", "vars", "exec", "global_enum")
_RELEVANT = {ast.Call, ast.Attribute, ast.Subscript, ast.Assign, ast.AnnAssign, ast.NamedExpr}
# These functions of importlib.metadata and pkg_resources take `__name__` as a distribution's name.
_METADATA_LOOKUPS = {"version", "metadata", "distribution", "get_distribution"}


def may_use_namespace(outline: Outline, code: str, is_function: bool = False) -> bool:
    """Return False if the text of a statement or a body cannot concern the namespace."""
    words = (*(_IN_FUNCTIONS if is_function else _AT_TOP_LEVEL), *outline.namespace_aliases)
    for word in words:
        if word in code and re.search(rf"{word}\b(?<!\w{word})", code):
            return True
    return not is_function and ":=" in code


def record_namespace_use(code: FunctionBinding, module: ast.Module) -> None:
    """Set the outline's facts about `globals()`, `sys.modules` and the like in a piece of code."""
    outline, is_function = code.outline, bool(code.name)
    nodes = [node for node in code.search() if _may_matter(node, outline)]
    outline.shares_namespace |= not is_function and code.mentions("global_enum")
    for node in nodes:
        _record_anywhere(outline, node)
        if not is_function:
            _record_at_top_level(outline, node)
        elif _appends_to_all(node):
            outline.all_edits.append(("+", "..."))
    if not outline.is_dynamic and any(map(_is_own_module, nodes)):
        outline.is_dynamic = "setattr" in map(word_of, walk(module))
    if _shares_module(code, nodes):
        outline.namespace_users.append(code)


def _may_matter(node: ast.AST, outline: Outline) -> bool:
    return type(node) in _RELEVANT or (
        type(node) is ast.Name and node.id in outline.namespace_aliases
    )


def _record_at_top_level(outline: Outline, node: ast.AST) -> None:
    match node:
        case ast.NamedExpr(ast.Name(name)):
            outline.indirect_names.add(name)
        case ast.Assign(targets, value) if _is_own_namespace(value, True):
            outline.namespace_aliases.update(filter(None, map(dotted_name, targets)))
        case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
            outline.namespace_aliases.update([name] if _is_own_namespace(value, True) else [])
        case ast.Call(ast.Name("exec")):
            outline.is_dynamic = True
        case ast.Call(ast.Name("locals" | "vars"), []):
            outline.shares_namespace = True
        case ast.Call() if not called_name(node).lower().endswith("logger"):
            outline.shares_namespace |= _passes_own_name(node)
    outline.is_dynamic |= _written_namespace(node) in ("locals", "vars")


def _record_anywhere(outline: Outline, node: ast.AST) -> None:
    match node:
        case ast.Call(ast.Name("globals"), []):
            outline.shares_namespace = True
        case ast.Subscript(table, _, context) if word_of(table) == "modules":
            outline.shares_namespace = True
            outline.is_dynamic |= isinstance(context, ast.Store) and _is_own_module(node)
        case ast.Attribute(holder, "__class__", ast.Store()) | ast.Attribute(holder, "__dict__"):
            outline.is_dynamic |= _is_own_module(holder)
    outline.is_dynamic |= _written_namespace(node) == "globals"


def _shares_module(code: FunctionBinding, nodes: Sequence[ast.AST]) -> bool:
    """Return whether the code uses the module as an object, or tells other code its name."""
    is_top_level = not code.name and code.scope is code.outline
    return any(
        _is_own_namespace(node, is_top_level)
        or (type(node) is ast.Name and node.id in code.outline.namespace_aliases)
        or (type(node) is ast.Call and not code.name and _passes_own_name(node))
        for node in nodes
    )


def find_module_key(node: ast.AST) -> ast.expr | None:
    """Return `name` for `sys.modules[name]`, `sys.modules.get(name)` or `import_module(name)`."""
    match node:
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            return key if word_of(table) == "modules" else None
        case ast.Call(_, [key]) if called_name(node) == "import_module":
            return key
    return None


def _is_own_namespace(node: ast.AST, is_top_level: bool) -> bool:
    match node:
        case ast.Call(ast.Name(name), []):
            return name == "globals" or (is_top_level and name in ("locals", "vars"))
    return _is_own_module(node)


def _is_own_module(node: ast.AST) -> bool:
    return _is_own_name(find_module_key(node))


def _passes_own_name(call: ast.Call) -> bool:
    arguments = [*call.args, *keyword_arguments(call).values()]
    return any(map(_is_own_name, arguments)) and called_name(call) not in _METADATA_LOOKUPS


def _is_own_name(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Name) and node.id == "__name__"


def _written_namespace(node: ast.AST) -> str | None:
    """Return `globals` for `globals()[key] = value` or `globals().update`."""
    match node:
        case ast.Subscript(ast.Call(ast.Name(name), []), _, ast.Store()):
            return name
        case ast.Attribute(ast.Call(ast.Name(name), []), "update" | "setdefault"):
            return name
    return None


def _appends_to_all(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(holder, "append" | "extend"):
            return word_of(holder) == "__all__"
    return False
