"""What a body does that may give an object attributes. Order and nesting are ignored."""

import ast
from dataclasses import dataclass, field

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.model import Function, short_name
from sigmart_pipelines.readers.syntax.values import dotted_name

ANY_NAME = ast.Constant("*")


@dataclass
class Effects:
    # Each is the object written to, and the name written.
    attributes: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)
    items: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)
    subclassed: list[ast.expr] = field(default_factory=list)
    values: dict[str, list[ast.expr]] = field(default_factory=dict)  # what a variable is set to
    loops: dict[str, list[ast.expr]] = field(default_factory=dict)  # what a variable runs over


@cached_for_library
def effects_of(function: Function) -> Effects:
    found = Effects()
    for node in (node for statement in function.statements() for node in ast.walk(statement)):
        match node:
            case ast.Attribute(holder, name, ast.Store()):
                found.attributes.append((holder, ast.Constant(name)))
            case ast.Subscript(holder, key, ast.Store()):
                found.items.append((holder, key))
            case ast.Call():
                _add_call(found, node)
            case ast.ClassDef(_, bases):
                found.subclassed += bases
            case ast.For(target, source) | ast.comprehension(target, source):
                _add_loop(found, target, source)
            case ast.Assign(targets, value):
                for assigned in targets:
                    _note(found.values, assigned, value if type(assigned) is ast.Name else ANY_NAME)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                _note(found.values, target, value)
            case ast.AugAssign(target):
                _note(found.values, target, ANY_NAME)
    return found


def _add_loop(found: Effects, target: ast.expr, source: ast.expr) -> None:
    """A part of a pair runs over its own column, if that can be told; else over a starred whole."""
    if not isinstance(target, ast.Tuple):
        _note(found.loops, target, source)
        return
    for index, part in enumerate(target.elts):
        column: ast.expr = ast.Starred(source)
        match source:
            case ast.Call(ast.Attribute(table, "items"), []) if index == 0:
                column = ast.Call(ast.Attribute(table, "keys"), [], [])
            case ast.List(rows) | ast.Tuple(rows):
                cells = [
                    row.elts[index] for row in rows if type(row) is ast.Tuple and row.elts[index:]
                ]
                column = ast.List(cells) if len(cells) == len(rows) else column
        _note(found.loops, part, column)


def _add_call(found: Effects, call: ast.Call) -> None:
    match call:
        case ast.Call(ast.Name("setattr") | ast.Attribute(_, "__setattr__"), [holder, name, _]):
            found.attributes.append((holder, name))
        case ast.Call(ast.Attribute(holder, "setdefault"), [key, *_]):
            found.items.append((holder, key))
        case ast.Call(ast.Attribute(holder, "update"), given, keywords):
            keys = [ast.Constant(keyword.arg or "*") for keyword in keywords] + [ANY_NAME] * len(
                given
            )
            found.items += [(holder, key) for key in keys]
        case ast.Call(maker, [_, ast.Tuple(bases), _]) if short_name(maker) == "type":
            found.subclassed += bases
        case _:
            found.calls.append(call)


def _note(table: dict[str, list[ast.expr]], target: ast.expr, value: ast.expr) -> None:
    for node in ast.walk(target):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            table.setdefault(node.id, []).append(value)


def names_in(node: ast.AST) -> list[str]:
    """The dotted names in an expression, and their beginnings."""
    parts = (child for child in ast.walk(node) if isinstance(child, ast.expr))
    return list(filter(None, map(dotted_name, parts)))
