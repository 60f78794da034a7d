"""Decides checks of a library's version, for both the old and the new release."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from packaging.version import Version

from sigmart_impact.model.values import (
    VERSION_DEPENDENT,
    External,
    Symbol,
    Value,
    VersionDependent,
    constant_string,
)
from sigmart_impact.scanner.conditions import Evaluate
from sigmart_impact.scanner.frame import Frame
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator
from sigmart_pipelines.readers.syntax.naming import last_part, library_of

_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    **{convert.__name__: convert for convert in (int, float, str)},
    **dict.fromkeys(
        ("Version", "LooseVersion", "StrictVersion", "parse", "parse_version"), Version
    ),
}
_VERSION_FIELDS = ("major", "minor", "micro", "release", "base_version")


class _PythonVersion(NamedTuple):
    major: int
    minor: int
    micro: int


def look_up_version(frame: Frame, library: str, name: str = "__version__") -> VersionDependent:
    """Build the value of a library's `__version__`, or of `sys.version_info`."""
    is_python = (library, name) == ("sys", "version_info")
    if not (frame.library.is_upgraded and (is_python or name == "__version__")):
        return VERSION_DEPENDENT
    old, new = (side.version(library) for side in (frame.library, frame.library.later))
    if not (old and new):
        return VERSION_DEPENDENT
    if is_python:
        return VersionDependent((_python_version(old), _python_version(new)))
    return VersionDependent((old, new))


def _python_version(text: str) -> _PythonVersion:
    version = Version(text)
    return _PythonVersion(version.major, version.minor, version.micro)


def decide_hasattr(frame: Frame, owner: Value, name: Value) -> VersionDependent:
    """Build the value of `hasattr`. It is decided only if both releases have the name."""
    text = constant_string(name)
    if text and isinstance(owner, Symbol) and frame.library.is_upgraded:
        sides = (frame.library, frame.library.later)
        if all(side.is_public(f"{owner.name}.{text}") for side in sides):
            return VersionDependent((True, True))
    return VERSION_DEPENDENT


def common_outcome(test: Value) -> bool | None:
    """Return the outcome of a version check if it is the same under both releases."""
    if not isinstance(test, VersionDependent) or test.outcomes is None:
        return None
    old, new = map(bool, test.outcomes)
    return new if old == new else None


def is_guard(test: Value, outcome: bool) -> bool:
    """Check whether the branch for this outcome of a test may run under one release only."""
    return isinstance(test, VersionDependent) and common_outcome(test) is not outcome


def unpack(value: VersionDependent, count: int) -> tuple[VersionDependent, ...]:
    """Split the value in an assignment such as `major, minor = parts`."""
    match value.outcomes:
        case ([*old], [*new]) if len(old) == len(new) == count:
            return tuple(map(VersionDependent, zip(old, new, strict=True)))
    return (VERSION_DEPENDENT,) * count


def decide(frame: Frame, node: ast.expr, evaluate: Evaluate) -> VersionDependent:
    """Compute a version-dependent expression for both releases, if it is simple enough."""
    was_recording, frame.is_recording = frame.is_recording, False
    try:
        old, new = (_ReleaseEvaluator(frame, evaluate, side).evaluate(node) for side in (0, 1))
    finally:
        frame.is_recording = was_recording
    return VERSION_DEPENDENT if old is UNKNOWN or new is UNKNOWN else VersionDependent((old, new))


class _ReleaseEvaluator(Evaluator):
    """Evaluates an expression with the version of the old release (side 0) or the new one."""

    def __init__(self, frame: Frame, infer: Evaluate, side: int) -> None:
        self._frame, self._infer, self._side = frame, infer, side

    def evaluate(self, node: ast.expr) -> Any:
        match node:  # such as `int(part) for part in parts`
            case ast.GeneratorExp(element, [loop]) | ast.ListComp(element, [loop]):
                match element, loop:
                    case ast.Call(convert, [ast.Name(used)], []), ast.comprehension(
                        ast.Name(bound), items, []
                    ) if used == bound:
                        return self._convert_all(convert, self.evaluate(items))
        return super().evaluate(node)

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        frame = self._frame
        match node:
            case ast.Name(name):
                return self._select(frame.look_up(name))
            case ast.Attribute(owner, field) if field in _VERSION_FIELDS:
                if isinstance(version := self.evaluate(owner), Version):
                    return getattr(version, field)
            case ast.Attribute(owner, "__version__" | "version_info" as name):
                if isinstance(module := self._infer(frame, owner), Symbol):
                    return self._select(look_up_version(frame, library_of(module.name), name))
            case ast.Call(ast.Name("map"), [convert, items], []):
                return self._convert_all(convert, self.evaluate(items))
            case ast.Call(ast.Name("hasattr"), [owner, member], []):
                values = (self._infer(frame, argument) for argument in (owner, member))
                return self._select(decide_hasattr(frame, *values))
            case ast.Call(
                ast.Name("version") | ast.Attribute(attr="version"), [ast.Constant(str(name))]
            ):
                return self._select(look_up_version(frame, name.replace("-", "_").lower()))
            case ast.Call(convert, [argument], []):
                converted = self._convert_all(convert, [self.evaluate(argument)])
                return UNKNOWN if converted is UNKNOWN else converted[0]
        return UNKNOWN

    def _select(self, value: Value) -> Any:
        if isinstance(value, ast.Constant):
            return value.value
        if isinstance(value, VersionDependent) and value.outcomes:
            return value.outcomes[self._side]
        return UNKNOWN

    def _convert_all(self, function: ast.expr, items: Any) -> Any:
        callee = self._infer(self._frame, function)
        if isinstance(callee, External | Symbol):
            with suppress(LookupError, TypeError, ValueError, OverflowError):
                if not any(item is UNKNOWN for item in items):
                    return list(map(_CONVERSIONS[last_part(callee.name)], items))
        return UNKNOWN
