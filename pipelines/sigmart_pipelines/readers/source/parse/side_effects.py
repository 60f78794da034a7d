"""Recognizes statements that delete names, mutate values, or bind names as a side effect."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import string_value, walk
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Certainty,
    ClassBinding,
    FunctionBinding,
    Scope,
)
from sigmart_pipelines.readers.syntax.values import dotted_name

_MUTATORS = {
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("add", "discard", "update", "setdefault"),
}


def find_dynamic_deletions(node: ast.stmt, known: tuple[str, str] | None = None) -> Iterator[str]:
    """Yield the names that a module deletes from itself with `delattr` or `globals()`.

    `known` is a variable's name, and the string that an enclosing `if` has shown it to hold.
    """
    match node:
        case ast.For(_, _, body):
            for statement in body:
                yield from find_dynamic_deletions(statement)
            return
        case ast.If(test, body, orelse):
            match test:
                case ast.Compare(ast.Name(variable), [ast.Eq()], [ast.Constant(str(text))]):
                    for statement in body:
                        yield from filter(
                            text.__eq__, find_dynamic_deletions(statement, (variable, text))
                        )
            if len(orelse) == 1 and isinstance(orelse[0], ast.If):
                yield from find_dynamic_deletions(orelse[0])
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
    if name := known[1] if known and dotted_name(key) == known[0] else string_value(key):
        yield name


def find_deleted_names(statements: list[ast.stmt]) -> set[str]:
    """Find the names that `del` statements in the block delete."""
    targets = (target for node in statements if type(node) is ast.Delete for target in node.targets)
    return {target.id for target in targets if isinstance(target, ast.Name)}


def restore_definitions(scope: Scope, names: set[str]) -> None:
    """Undo the deletion of functions and classes that only one branch of an `if` deletes."""
    for name in names:
        last = scope.bindings.get(name, [None])[-1]
        if (
            isinstance(last, FunctionBinding | ClassBinding)
            and last.certainty is Certainty.UNCONDITIONAL
        ):
            scope.deleted.discard(name)


def mark_mutations(statement: ast.AST, scope: Scope) -> None:
    """Mark the variables that a statement mutates, as `names.append(x)` or `table[k] = x` do."""
    for node in walk(statement):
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
                binding.is_mutated = True


def find_bound_names(node: ast.AST) -> Iterator[str]:
    """Yield the names that a statement binds in its own scope. `*` means any name."""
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
                yield from find_bound_names(child)
