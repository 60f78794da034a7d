"""`def` and `class`, and the walk of one module or function."""

import ast
from dataclasses import replace

from sigmart_pipelines.impact.model.sites import RELEASE_CHECK
from sigmart_pipelines.impact.model.units import EXTRA_KEYWORDS, Class, Function, Unit
from sigmart_pipelines.impact.model.values import (
    NOTHING,
    OTHER,
    UNKNOWN,
    Instance,
    Items,
    Mapping,
    Object,
    Partial,
    Symbol,
    Value,
    is_informative,
)
from sigmart_pipelines.impact.scanner.annotations import annotated
from sigmart_pipelines.impact.scanner.expressions import evaluate, parameters
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.impact.scanner.program import Program
from sigmart_pipelines.impact.scanner.statements import HANDLERS, walk_block
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_NOT_THE_DEFINITION = {"overload", "setter", "deleter"}


def walk_unit(program: Program, unit: Unit) -> None:
    frame = Frame(program, unit, dict.fromkeys(unit.late_locals, UNKNOWN))
    if not isinstance(unit, Function):
        frame.share()
        walk_block(frame, unit.document.body)
        return
    frame.guards = unit.guards
    frame.names.update(_parameters(frame, unit))
    if is_informative(declared := annotated(frame, unit.node.returns)) or declared is OTHER:
        unit.declared_result = declared
    walk_block(frame, unit.node.body)
    if late := frame.late_locals():
        unit.late_locals |= late
        program.pending[unit] = None


def _parameters(frame: Frame, function: Function) -> dict[str, Value]:
    """Each is what its annotation says, or else what the project's calls give it."""
    arguments = function.node.args
    values: dict[str, Value] = {}
    for each in parameters(arguments):
        value = annotated(frame, each.annotation)
        if isinstance(value, Instance):
            frame.declared[each.arg] = value
        elif each is arguments.vararg:
            value = Items((value,), False)
        elif each is arguments.kwarg:
            given = function.given[EXTRA_KEYWORDS].read(function)
            if not isinstance(given, Mapping):
                given = Mapping(frame.program.dictionaries[each], {}, is_open=True)
            value = replace(given, rest=value)
        elif value is UNKNOWN or isinstance(value, Mapping):
            given = function.given[each.arg].read(function)
            value = value if given is NOTHING else given
        values[each.arg] = value
    if function.cls and function.positional and function.role != "staticmethod":
        is_of_class = function.role == "classmethod" or function.node.name == "__new__"
        values[function.positional[0]] = function.cls if is_of_class else Object(function.cls)
    return values


def _function(frame: Frame, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    program = frame.program
    if (function := program.functions.get(node)) is None:
        function = program.functions[node] = Function(node, frame.unit, frame.cls)
        program.pending[function] = None
    function.guards = frame.guards & {RELEASE_CHECK}
    _defaults(frame, function)
    decorators = {_decorator(frame, each) for each in node.decorator_list}
    if "staticmethod" in decorators:
        function.role = "staticmethod"
    elif "classmethod" in decorators:
        function.role = "classmethod"
    elif any(name.endswith("property") for name in decorators):
        function.role = "property"
    frame.share()
    if decorators.isdisjoint(_NOT_THE_DEFINITION):
        frame.store(node.name, function, node)


def _defaults(frame: Frame, function: Function) -> None:
    arguments = function.node.args
    keywords = [each.arg for each in arguments.kwonlyargs]
    for name, default in [
        *zip(reversed(function.positional), reversed(arguments.defaults), strict=False),
        *zip(keywords, arguments.kw_defaults, strict=True),
    ]:
        if default and isinstance(value := evaluate(frame, default), Symbol | Instance | Partial):
            function.given[name].write(frame.program, default, value)


def _decorator(frame: Frame, node: ast.expr) -> str:
    evaluate(frame, node)
    return last_part(dotted_name(node) or "")


def _class(frame: Frame, node: ast.ClassDef) -> None:
    cls = frame.program.classes.setdefault(node, Class(bool(node.decorator_list)))
    for each in [*node.decorator_list, *(keyword.value for keyword in node.keywords)]:
        evaluate(frame, each)
    cls.derive_from([evaluate(frame, base) for base in node.bases])
    frame.share()
    body = frame.inner()
    body.cls, body.shared = cls, cls.attributes
    walk_block(body, node.body)
    frame.store(node.name, cls, node)


HANDLERS.update({ast.FunctionDef: _function, ast.AsyncFunctionDef: _function, ast.ClassDef: _class})
