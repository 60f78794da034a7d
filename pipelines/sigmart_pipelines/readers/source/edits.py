"""Statements that delete names, change values in place, or bind names in passing."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.model import (
    Assignment,
    Class,
    Function,
    Scope,
    Standing,
    string_in,
)
from sigmart_pipelines.readers.syntax.values import dotted_name

_MUTATORS = {
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("add", "discard", "update", "setdefault"),
}


def deleted_by_name(node: ast.stmt, known: tuple[str, str] | None = None) -> Iterator[str]:
    """By `delattr` on the module itself or through `globals()`, also from inside a loop.

    `known` is a variable, and the text that a test has shown it to be.
    """
    match node:
        case ast.For(_, _, body):
            for statement in body:
                yield from deleted_by_name(statement)
            return
        case ast.If(test, body, orelse):
            match test:
                case ast.Compare(ast.Name(variable), [ast.Eq()], [ast.Constant(str(text))]):
                    for statement in body:
                        yield from filter(text.__eq__, deleted_by_name(statement, (variable, text)))
            if len(orelse) == 1 and isinstance(orelse[0], ast.If):
                yield from deleted_by_name(orelse[0])
            return
        case ast.Expr(ast.Call(ast.Name("delattr"), [holder, key])):
            if not ast.unparse(holder).endswith("modules[__name__]"):
                return
        case ast.Delete([ast.Subscript(ast.Call(ast.Name("globals")), key)]) | ast.Expr(
            ast.Call(ast.Attribute(ast.Call(ast.Name("globals")), "pop"), [key, *_])
        ):
            pass
        case _:
            return
    if name := known[1] if known and dotted_name(key) == known[0] else string_in(key):
        yield name


def deleted_in(statements: list[ast.stmt]) -> set[str]:
    targets = (target for node in statements if type(node) is ast.Delete for target in node.targets)
    return {target.id for target in targets if isinstance(target, ast.Name)}


def keep_definitions(scope: Scope, names: set[str]) -> None:
    """A function or class that only one branch takes away is there wherever the other runs."""
    for name in names:
        last = scope.bindings.get(name, [None])[-1]
        if isinstance(last, Function | Class) and last.standing is Standing.FIRM:
            scope.deleted.discard(name)


def note_changes_in_place(statement: ast.AST, scope: Scope) -> None:
    """After `names.append(x)` or `table[key] = x`, the value is no longer the one written."""
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(holder, _, ast.Store() | ast.Del()):
                pass
            case ast.Call(ast.Attribute(holder, method)) if method in _MUTATORS:
                pass
            case _:
                continue
        while isinstance(holder, ast.Subscript):
            holder = holder.value
        for binding in scope.bindings.get(dotted_name(holder) or "", ()):
            if isinstance(binding, Assignment):
                binding.is_changed = True


def bound_in(node: ast.AST) -> Iterator[str]:
    """The names that a statement binds in its own scope."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            yield name
        case ast.ClassDef(name):
            yield name
        case ast.alias(name, alias):
            yield alias or name.partition(".")[0]
        case ast.Call(ast.Name("exec")):
            yield "*"
        case ast.comprehension() | ast.Lambda():
            pass
        case _:
            if isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
                yield node.name
            for child in ast.iter_child_nodes(node):
                yield from bound_in(child)
