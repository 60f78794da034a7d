"""Finds the pytest fixture that supplies a parameter of a test."""

import ast

from sigmart_impact.model.units import Fact, ProjectClass, ProjectFunction
from sigmart_impact.model.values import UNKNOWN, SequenceValue, Value
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.members import infer_element, infer_return
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_PREFIX = "_fixture "  # fixtures share their scope's facts, under keys that no variable can have


def register_fixture(frame: Frame, function: ProjectFunction) -> None:
    """Publish the function under its fixture name, if it is decorated as a fixture."""
    for decorator in function.node.decorator_list:
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        if last_part(dotted_name(callee) or "") != "fixture" or frame.shared is None:
            continue
        name = function.node.name
        for keyword in decorator.keywords if isinstance(decorator, ast.Call) else ():
            if keyword.arg == "name" and isinstance(keyword.value, ast.Constant):
                name = str(keyword.value.value)
        function.is_fixture = True
        frame.shared[_PREFIX + name].write(frame.program, function.node, function)


def infer_fixture(frame: Frame, function: ProjectFunction, name: str) -> Value:
    """Infer what pytest passes for a parameter of a test or of another fixture."""
    if not (function.is_fixture or function.node.name.startswith("test")):
        return UNKNOWN
    if _is_parametrized(function, name):
        return UNKNOWN
    for scope in _visible_scopes(frame, function):
        fixture = scope[_PREFIX + name].read(function)
        if isinstance(fixture, ProjectFunction) and fixture is not function:
            value = infer_return(frame, fixture)
            is_yielded = isinstance(value, SequenceValue) and any(
                isinstance(location, ast.Yield) for location in fixture.returned.writes
            )
            return infer_element(frame, value) if is_yielded else value
    return UNKNOWN


def _is_parametrized(function: ProjectFunction, name: str) -> bool:
    for decorator in function.node.decorator_list:
        match decorator:
            case ast.Call(ast.Attribute(attr="parametrize"), [names, *_]):
                texts = [
                    str(node.value) for node in ast.walk(names) if isinstance(node, ast.Constant)
                ]
                if name in " ".join(texts).replace(",", " ").split():
                    return True
    return False


def _visible_scopes(frame: Frame, function: ProjectFunction) -> list[dict[str, Fact]]:
    """List the test's classes, its module and the conftest.py files above it, nearest first."""
    classes = function.cls.mro if function.cls else []
    scopes = [cls.attributes for cls in classes if isinstance(cls, ProjectClass)]
    module = function.module
    scopes.append(module.variables)
    for level in range(1, len(module.path.parents) + 1):
        if conftest := frame.program.find_module(module, "conftest", level):
            frame.program.ensure_walked(conftest)
            scopes.append(conftest.variables)
    return scopes
