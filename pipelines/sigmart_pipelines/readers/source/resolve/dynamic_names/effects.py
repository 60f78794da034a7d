"""Collects the operations in a function body that may add attributes to an object."""

import ast
from dataclasses import dataclass, field

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.expressions import short_name
from sigmart_pipelines.readers.source.model import FunctionBinding
from sigmart_pipelines.readers.syntax.values import dotted_name

ANY_NAME = ast.Constant("*")


@dataclass
class Effects:
    """The writes, calls and assignments in a body, regardless of their order and nesting."""

    # Each pair is the object that is written to, and the attribute name or key.
    attributes: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)
    items: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)
    subclassed: list[ast.expr] = field(default_factory=list)
    values: dict[str, list[ast.expr]] = field(default_factory=dict)  # by variable
    loops: dict[str, list[ast.expr]] = field(default_factory=dict)  # iterables, by variable


@cached_for_library
def collect_effects(function: FunctionBinding) -> Effects:
    """Collect the effects of a function's body."""
    found = Effects()
    for node in function.walk():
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
                    _record_source(
                        found.values, assigned, value if type(assigned) is ast.Name else ANY_NAME
                    )
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                _record_source(found.values, target, value)
            case ast.AugAssign(target):
                _record_source(found.values, target, ANY_NAME)
    return found


def _add_loop(found: Effects, target: ast.expr, source: ast.expr) -> None:
    """Record what each loop variable iterates over.

    An unpacked variable gets its own column of the source if that is known, and otherwise the whole
    source, starred.
    """
    if not isinstance(target, ast.Tuple):
        _record_source(found.loops, target, source)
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
        _record_source(found.loops, part, column)


def _add_call(found: Effects, call: ast.Call) -> None:
    match call:
        case ast.Call(ast.Name("setattr") | ast.Attribute(_, "__setattr__"), [holder, name, _]):
            found.attributes.append((holder, name))
        case ast.Call(ast.Attribute(holder, "setdefault"), [key, *_]):
            found.items.append((holder, key))
        case ast.Call(ast.Attribute(holder, "update"), arguments, keywords):
            keys = [ast.Constant(keyword.arg or "*") for keyword in keywords] + [ANY_NAME] * len(
                arguments
            )
            found.items += [(holder, key) for key in keys]
        case ast.Call(maker, [_, ast.Tuple(bases), _]) if short_name(maker) == "type":
            found.subclassed += bases
        case _:
            found.calls.append(call)


def _record_source(table: dict[str, list[ast.expr]], target: ast.expr, value: ast.expr) -> None:
    for node in ast.walk(target):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            table.setdefault(node.id, []).append(value)


def find_dotted_names(node: ast.AST) -> list[str]:
    """List the dotted names in an expression, and all their prefixes."""
    parts = (child for child in ast.walk(node) if isinstance(child, ast.expr))
    return list(filter(None, map(dotted_name, parts)))
