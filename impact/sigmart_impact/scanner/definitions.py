"""Walks one module or function, and handles the `def` and `class` statements in it."""

import ast
from dataclasses import replace

from sigmart_impact.model.sites import VERSION_CHECK
from sigmart_impact.model.units import (
    EXTRA_KEYWORDS,
    ProjectClass,
    ProjectFunction,
    ProjectInstance,
    Unit,
)
from sigmart_impact.model.values import (
    NOTHING,
    OTHER,
    UNKNOWN,
    Argument,
    Arguments,
    BoundMethod,
    DictValue,
    Instance,
    Partial,
    SequenceValue,
    Symbol,
    Value,
    VersionDependent,
    is_informative,
)
from sigmart_impact.scanner.annotations import evaluate_annotation
from sigmart_impact.scanner.expressions import evaluate, list_parameters
from sigmart_impact.scanner.fixtures import infer_fixture, register_fixture
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.indirect_uses import record_subclass
from sigmart_impact.scanner.invocation import invoke
from sigmart_impact.scanner.program import Program
from sigmart_impact.scanner.statements import HANDLERS, walk_block
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_NOT_THE_DEFINITION = {"overload", "setter", "deleter"}


def walk_unit(program: Program, unit: Unit) -> None:
    """Walk a module or function once, recording its sites and the facts that it writes."""
    frame = Frame(program, unit, dict.fromkeys(unit.late_locals, UNKNOWN))
    if not isinstance(unit, ProjectFunction):
        frame.share()
        walk_block(frame, unit.document.body)
        return
    frame.guards = unit.guards
    frame.names.update(_infer_parameters(frame, unit))
    if (
        is_informative(declared := evaluate_annotation(frame, unit.node.returns))
        or declared is OTHER
    ):
        unit.declared_result = declared
    walk_block(frame, unit.node.body)
    if late := frame.late_locals():
        unit.late_locals |= late
        program.pending[unit] = None


def _infer_parameters(frame: Frame, function: ProjectFunction) -> dict[str, Value]:
    """Infer each parameter's value from its annotation, or else from the project's calls."""
    arguments = function.node.args
    values: dict[str, Value] = {}
    for param in list_parameters(arguments):
        value = evaluate_annotation(frame, param.annotation)
        if isinstance(value, Instance):
            frame.declared[param.arg] = value
        elif param is arguments.vararg:
            value = SequenceValue((value,), is_exact=False)
        elif param is arguments.kwarg:
            given = function.arguments[EXTRA_KEYWORDS].read(function)
            if not isinstance(given, DictValue):
                given = DictValue(param, {}, is_open=True)
            value = replace(given, rest=value)
        elif value is UNKNOWN or isinstance(value, DictValue):
            given = function.arguments[param.arg].read(function)
            if given is NOTHING and value is UNKNOWN:
                given = infer_fixture(frame, function, param.arg)
            value = value if given is NOTHING else given
        values[param.arg] = value
    if function.cls and function.positional and function.role != "staticmethod":
        is_of_class = function.role == "classmethod" or function.node.name == "__new__"
        values[function.positional[0]] = (
            function.cls if is_of_class else ProjectInstance(function.cls)
        )
    return values


def _define_function(frame: Frame, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    program = frame.program
    if (function := program.functions.get(node)) is None:
        function = program.functions[node] = ProjectFunction(node, frame.unit, frame.cls)
        program.pending[function] = None
    _record_defaults(frame, function)
    guards = frame.guards
    decorators = {_evaluate_decorator(frame, decorator) for decorator in node.decorator_list}
    if (own_guards := frame.guards & {VERSION_CHECK}) != function.guards:
        function.guards, program.pending[function] = own_guards, None
    frame.guards = guards
    if "staticmethod" in decorators:
        function.role = "staticmethod"
    elif "classmethod" in decorators:
        function.role = "classmethod"
    elif any(name.endswith("property") for name in decorators):
        function.role = "property"
    frame.share()
    register_fixture(frame, function)
    if decorators.isdisjoint(_NOT_THE_DEFINITION):
        frame.store(node.name, function, node)


def _record_defaults(frame: Frame, function: ProjectFunction) -> None:
    arguments = function.node.args
    keywords = [arg.arg for arg in arguments.kwonlyargs]
    for name, default in [
        *zip(reversed(function.positional), reversed(arguments.defaults), strict=False),
        *zip(keywords, arguments.kw_defaults, strict=True),
    ]:
        if default and isinstance(value := evaluate(frame, default), Symbol | Instance | Partial):
            function.arguments[name].write(frame.program, default, value)


def _evaluate_decorator(frame: Frame, node: ast.expr) -> str:
    """Evaluate a decorator. One such as `skipif(is_old)` adds a guard to the frame."""
    decorator = evaluate(frame, node)
    if isinstance(decorator, VersionDependent):
        frame.guards |= {VERSION_CHECK}
    if isinstance(
        decorator, Symbol | BoundMethod
    ):  # a bare decorator is called with the definition
        call = ast.copy_location(ast.Call(node, [], []), node)
        invoke(frame, decorator, Arguments([Argument(OTHER)]), call)
    return last_part(dotted_name(node) or "")


def _define_class(frame: Frame, node: ast.ClassDef) -> None:
    cls = frame.program.classes.setdefault(node, ProjectClass(bool(node.decorator_list)))
    guards = frame.guards
    for decorator in node.decorator_list:
        _evaluate_decorator(frame, decorator)
    for keyword in node.keywords:
        evaluate(frame, keyword.value)
    cls.set_bases([evaluate(frame, base) for base in node.bases])
    frame.share()
    body = frame.inner()
    body.cls, body.shared = cls, cls.attributes
    walk_block(body, node.body)
    record_subclass(frame, cls, node)
    frame.guards = guards
    frame.store(node.name, cls, node)


HANDLERS.update(
    {
        ast.FunctionDef: _define_function,
        ast.AsyncFunctionDef: _define_function,
        ast.ClassDef: _define_class,
    }
)
