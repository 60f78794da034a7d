"""Converts type annotations in the project's code to abstract values."""

import ast

from sigmart_impact.model.units import ProjectClass, ProjectInstance
from sigmart_impact.model.values import (
    MIXED,
    NOTHING,
    UNKNOWN,
    DictValue,
    External,
    Instance,
    SequenceValue,
    Symbol,
    Value,
    join,
    join_all,
)
from sigmart_impact.scanner.conditions import instance_of
from sigmart_impact.scanner.expressions import evaluate
from sigmart_impact.scanner.frame import Frame
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import parse_expression

_WRAPPERS = {"annotated", "final", "classvar"}
_COLLECTIONS = {
    *("list", "set", "frozenset", "deque", "sequence", "mutablesequence", "collection"),
    *("iterable", "iterator", "generator", "asynciterable", "asynciterator"),
}
_MAPPINGS = {"dict", "defaultdict", "ordereddict", "mapping", "mutablemapping"}


def evaluate_annotation(frame: Frame, node: ast.expr | None) -> Value:
    """Infer the value that an annotation declares, without recording any sites."""
    if node is None:
        return UNKNOWN
    # Annotations may never be evaluated at run time, so they do not count as uses.
    was_recording, frame.is_recording = frame.is_recording, False
    value = _evaluate_type(frame, node)
    frame.is_recording = was_recording
    return UNKNOWN if value is NOTHING else value


def _evaluate_type(frame: Frame, node: ast.expr) -> Value:
    match node:
        case ast.Constant(None):
            return NOTHING
        case ast.Constant(str(text)):
            parsed = parse_expression(text)
            return _evaluate_type(frame, parsed) if parsed else UNKNOWN
        case ast.BinOp(left, ast.BitOr(), right):
            return _join_union([_evaluate_type(frame, left), _evaluate_type(frame, right)])
        case ast.Subscript(generic, inside):
            return _evaluate_generic(frame, generic, inside)
        case ast.Name() | ast.Attribute():
            return instance_of(evaluate(frame, node))
    return UNKNOWN


def _evaluate_generic(frame: Frame, generic: ast.expr, inside: ast.expr) -> Value:
    head = evaluate(frame, generic)
    name = last_part(head.name).lower() if isinstance(head, External) else None
    nodes = inside.elts if isinstance(inside, ast.Tuple) and inside.elts else [inside]
    if name in _WRAPPERS:
        return _evaluate_type(frame, nodes[0])
    if name == "type":
        return _subclass_of(frame, _evaluate_type(frame, nodes[0]))
    if name in ("optional", "union"):
        return _join_union([_evaluate_type(frame, argument) for argument in nodes])
    is_variable_length = isinstance(nodes[-1], ast.Constant) and nodes[-1].value is Ellipsis
    if name in _COLLECTIONS or (name == "tuple" and is_variable_length):
        return SequenceValue((_evaluate_type(frame, nodes[0]),), is_exact=False)
    if name == "tuple":
        return SequenceValue(
            tuple(_evaluate_type(frame, argument) for argument in nodes), is_exact=True
        )
    if name in _MAPPINGS:
        return DictValue(generic, {}, is_open=True, rest=_evaluate_type(frame, nodes[-1]))
    return instance_of(head)


def _subclass_of(frame: Frame, instance: Value) -> Value:
    """Build the value of `type[Base]`: a subclass, whose constructor is unknown."""
    if isinstance(instance, ProjectInstance):
        return instance.cls
    if not isinstance(instance, Instance) or len(instance.classes) > 1:
        return UNKNOWN
    [base] = instance.classes
    cls = frame.program.subclass_types.setdefault(base, ProjectClass(is_decorated=True))
    cls.set_bases([Symbol(frame.library.preferred(base), "class", base, is_recorded=True)])
    return cls


def _join_union(values: list[Value]) -> Value:
    """Join alternatives. Library classes become uncertain if other types are among them."""
    value = join_all(values)
    instances = [alternative for alternative in values if isinstance(alternative, Instance)]
    return join(join_all(instances), UNKNOWN) if value is MIXED and instances else value
