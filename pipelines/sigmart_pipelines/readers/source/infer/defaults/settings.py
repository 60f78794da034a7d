"""Recognizes a value that comes from a setting, such as an environment variable."""

import ast
from collections.abc import Callable
from typing import Any

from sigmart_pipelines.readers.source.expressions import parse_cached, walk, word_of
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder
from sigmart_pipelines.readers.source.model import Assignment
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.values import dotted_name


def find_setting(
    constants: ConstantFolder, node: ast.expr, evaluate: Callable[[ast.expr], Any] | None = None
) -> str | None:
    """Return the part of an expression, or of a constant that it names, that reads a setting.

    `evaluate` gives the value of a key that is held in a variable.
    """
    target = constants.resolve_name(node)
    if isinstance(target, Assignment) and (value := parse_cached(target.value or "")):
        own = _find_read(constants, node, constants.evaluate)
        constants = ConstantFolder(constants.linker, target)
        return own or _find_read(constants, value, constants.evaluate)
    return _find_read(constants, node, evaluate or constants.evaluate)


def _find_read(
    constants: ConstantFolder, root: ast.expr, evaluate: Callable[[ast.expr], Any]
) -> str | None:
    def is_store(node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            return is_getter(node.func)
        return follows("settings", word_of(node) or "") and is_global(node)

    def is_getter(node: ast.expr) -> bool:
        if isinstance(node, ast.Attribute) and node.attr == "get":
            return is_store(node.value)
        return follows("gets_setting", word_of(node) or "") and is_global(node)

    def is_global(node: ast.expr) -> bool:
        name = dotted_name(node)
        return bool(name) and (name or "").partition(".")[0] not in (constants.local_names or ())

    def spell(key: ast.expr) -> str:
        return repr(value) if isinstance(value := evaluate(key), str) else ast.unparse(key)

    for node in walk(root):
        match node:
            case ast.Subscript(store, key) if is_store(store):
                return f"{ast.unparse(store)}[{spell(key)}]"
            case ast.Call(getter, keys) if is_getter(getter):
                return f"{ast.unparse(getter)}({', '.join(map(spell, keys))})"
            case ast.Call(ast.Attribute(store)) | ast.Attribute(store) if is_store(store):
                return ast.unparse(node)
    return None
