"""The value that an annotation in the project's code promises."""

import ast

from sigmart_pipelines.impact.model.values import (
    MIXED,
    NOTHING,
    UNKNOWN,
    Foreign,
    Instance,
    Items,
    Mapping,
    Value,
    join,
    join_all,
)
from sigmart_pipelines.impact.scanner.conditions import instance_of
from sigmart_pipelines.impact.scanner.expressions import evaluate
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import parse_expression

_WRAPPERS = {"annotated", "final", "classvar"}
_COLLECTIONS = {
    *("list", "set", "frozenset", "deque", "sequence", "mutablesequence", "collection"),
    *("iterable", "iterator", "generator", "asynciterable", "asynciterator"),
}
_MAPPINGS = {"dict", "defaultdict", "ordereddict", "mapping", "mutablemapping"}


def annotated(frame: Frame, node: ast.expr | None) -> Value:
    if node is None:
        return UNKNOWN
    # An annotation need not be evaluated when the program runs, so it is no use of the library.
    was_recording, frame.is_recording = frame.is_recording, False
    value = _promised(frame, node)
    frame.is_recording = was_recording
    return UNKNOWN if value is NOTHING else value


def _promised(frame: Frame, node: ast.expr) -> Value:
    match node:
        case ast.Constant(None):
            return NOTHING
        case ast.Constant(str(text)):
            parsed = parse_expression(text)
            return _promised(frame, parsed) if parsed else UNKNOWN
        case ast.BinOp(left, ast.BitOr(), right):
            return _union([_promised(frame, left), _promised(frame, right)])
        case ast.Subscript(generic, inside):
            return _generic(frame, generic, inside)
        case ast.Name() | ast.Attribute():
            return instance_of(evaluate(frame, node))
    return UNKNOWN


def _generic(frame: Frame, generic: ast.expr, inside: ast.expr) -> Value:
    head = evaluate(frame, generic)
    name = last_part(head.name).lower() if isinstance(head, Foreign) else None
    nodes = inside.elts if isinstance(inside, ast.Tuple) and inside.elts else [inside]
    if name in _WRAPPERS:
        return _promised(frame, nodes[0])
    if name in ("optional", "union"):
        return _union([_promised(frame, each) for each in nodes])
    is_endless = isinstance(nodes[-1], ast.Constant) and nodes[-1].value is Ellipsis
    if name in _COLLECTIONS or (name == "tuple" and is_endless):
        return Items((_promised(frame, nodes[0]),), False)
    if name == "tuple":
        return Items(tuple(_promised(frame, each) for each in nodes), True)
    if name in _MAPPINGS:
        changed = frame.program.dictionaries[generic]
        return Mapping(changed, {}, is_open=True, rest=_promised(frame, nodes[-1]))
    return instance_of(head)


def _union(values: list[Value]) -> Value:
    """With another type among the alternatives, the library's classes are only a possibility."""
    value = join_all(values)
    instances = [each for each in values if isinstance(each, Instance)]
    return join(join_all(instances), UNKNOWN) if value is MIXED and instances else value
