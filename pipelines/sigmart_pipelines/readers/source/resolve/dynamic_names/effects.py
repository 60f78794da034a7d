"""Collects the operations in a function body that may add attributes to an object."""

import ast
from dataclasses import dataclass, field

from sigmart_pipelines.readers.source.expressions import short_name
from sigmart_pipelines.readers.source.model import FunctionBinding, memoized
from sigmart_pipelines.readers.syntax.values import dotted_name

ANY_NAME = ast.Constant("*")


@dataclass
class Effects:
    """The writes, calls and assignments in a body, regardless of their order and nesting."""

    # Each pair is the object that is written to, and the attribute name or key.
    attributes: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)
    items: list[tuple[ast.expr, ast.expr]] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)
    # Each base of a class that the body makes, with the statement if there is one.
    subclassed: list[tuple[ast.expr, ast.ClassDef | None]] = field(default_factory=list)
    values: dict[str, list[ast.expr]] = field(default_factory=dict)  # by variable
    loops: dict[str, list[ast.expr]] = field(default_factory=dict)  # iterables, by variable


@memoized
def collect_effects(function: FunctionBinding) -> Effects:
    """Collect the effects of a function's body."""
    found = Effects()
    for node in function.search():
        match node:
            case ast.Attribute(holder, name, ast.Store()):
                found.attributes.append((holder, ast.Constant(name)))
            case ast.Subscript(holder, key, ast.Store()):
                found.items.append((holder, key))
            case ast.Call():
                _add_call(found, node)
            case ast.ClassDef(_, bases):
                found.subclassed += [(base, node) for base in bases]
            case ast.For(target, source) | ast.comprehension(target, source):
                _add_loop(found, target, source)
            case ast.Assign(targets, value):
                for assigned in targets:
                    _record_source(
                        found.values, assigned, value if type(assigned) is ast.Name else ANY_NAME
                    )
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                _record_source(found.values, target, value)
            case ast.AugAssign(target, op):
                found.items += [(target, ANY_NAME)] if isinstance(op, ast.BitOr) else []
                _record_source(found.values, target, ANY_NAME)
    return found


@memoized
def list_escaped(function: FunctionBinding) -> list[ast.expr]:
    """List the values that go where they are not followed: returned, stored or in a container."""
    return [value for node in function.search() for value in _find_escaped(node, not function.name)]


def _find_escaped(node: ast.AST, is_top_level: bool) -> list[ast.expr]:
    match node:
        case (
            ast.Return(ast.expr() as value) | ast.Yield(ast.expr() as value) | ast.Lambda(_, value)
        ):
            return [value]
        case ast.Assign(_, value) | ast.AnnAssign(_, _, ast.expr() as value):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            is_followed = all(type(target) is ast.Name for target in targets)
            is_second_alias = is_top_level and type(value) is ast.Name
            return [] if is_followed and not is_second_alias else [value]
        case ast.Tuple(values) | ast.List(values) | ast.arguments(defaults=values):
            return values
        case ast.Dict(keys, values):
            return [value for key, value in zip(keys, values, strict=True) if key]
        case ast.Attribute(holder, "__setitem__"):
            return [holder]
    return []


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
            case ast.Call(ast.Attribute(table, "items"), []):
                column = ast.Call(ast.Attribute(table, "values" if index else "keys"), [], [])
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
        case ast.Call(
            ast.Attribute(ast.Subscript(holder, ast.Constant("__all__")), "append" | "extend")
            | ast.Attribute(ast.Attribute(holder, "__all__"), "append" | "extend")
        ):
            found.attributes.append((holder, ast.Constant("__all__")))
        case ast.Call(maker, [_, ast.Tuple(bases), _]) if short_name(maker) == "type":
            found.subclassed += [(base, None) for base in bases]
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
