"""Decides checks of a library's version, for both the old and the new release."""

import ast
import operator
from collections.abc import Callable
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
from sigmart_pipelines.readers.syntax.naming import last_part, library_of

_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_CONVERSIONS: dict[str, Callable[..., Any]] = {
    **{convert.__name__: convert for convert in (int, float, str, tuple, list)},
    **dict.fromkeys(
        ("Version", "LooseVersion", "StrictVersion", "parse", "parse_version"), Version
    ),
}
_STRING_METHODS = ("split", "rsplit", "partition", "startswith")
_VERSION_FIELDS = ("major", "minor", "micro", "release", "base_version")


class _Undecided(Exception):
    """The expression is not one of the simple forms that version checks take."""


class _PythonVersion(NamedTuple):
    major: int
    minor: int
    micro: int


def look_up_version(frame: Frame, library: str, name: str = "__version__") -> VersionDependent:
    """Build the value of a library's `__version__`, or of `sys.version_info`."""
    is_python = (library, name) == ("sys", "version_info")
    if not (frame.library.is_upgraded and (is_python or name == "__version__")):
        return VERSION_DEPENDENT
    old, new = (side.code.version(library) for side in (frame.library, frame.library.later))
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
        old, new = (_Folder(frame, evaluate, side).fold(node) for side in (0, 1))
        return VersionDependent((old, new))
    except (_Undecided, AttributeError, TypeError, ValueError, LookupError, OverflowError):
        return VERSION_DEPENDENT
    finally:
        frame.is_recording = was_recording


class _Folder:
    """Folds constants and one release's version. No code of the project is run."""

    def __init__(self, frame: Frame, evaluate: Evaluate, side: int) -> None:
        self.frame, self.evaluate, self.side = frame, evaluate, side

    def fold(self, node: ast.expr | None) -> Any:
        """Compute an expression's value, or raise _Undecided."""
        match node:
            case None:
                return None
            case ast.Constant(value):
                return value
            case ast.Tuple(items):
                return tuple(map(self.fold, items))
            case ast.List(items):
                return list(map(self.fold, items))
            case ast.Slice(lower, upper, step):
                return slice(self.fold(lower), self.fold(upper), self.fold(step))
            case ast.Subscript(owner, index):
                return self.fold(owner)[self.fold(index)]
            case ast.UnaryOp(ast.Not(), operand):
                return not self.fold(operand)
            case ast.BoolOp(kind, operands):
                return (all if isinstance(kind, ast.And) else any)(map(self.fold, operands))
            case ast.Compare(left, operators, others):
                values = list(map(self.fold, [left, *others]))
                steps = zip(operators, values, values[1:], strict=False)
                return all(_COMPARISONS[type(kind)](one, other) for kind, one, other in steps)
            case ast.Call(callee, arguments, []):
                return self._fold_call(callee, arguments)
            case ast.GeneratorExp() | ast.ListComp():
                return self._fold_conversion_loop(node)
            case ast.Attribute(owner, field) if field in _VERSION_FIELDS:
                if isinstance(version := self.fold(owner), Version | _PythonVersion):
                    return getattr(version, field)
            case ast.Attribute(owner, "__version__" | "version_info" as name):
                if isinstance(module := self.evaluate(self.frame, owner), Symbol):
                    return self._select(look_up_version(self.frame, library_of(module.name), name))
            case ast.Name(name):
                return self._select(self.frame.look_up(name))
        raise _Undecided

    def _select(self, value: Value) -> Any:
        if isinstance(value, ast.Constant):
            return value.value
        if isinstance(value, VersionDependent) and value.outcomes:
            return value.outcomes[self.side]
        raise _Undecided

    def _find_conversion(self, node: ast.expr) -> Callable[..., Any]:
        callee = self.evaluate(self.frame, node)
        if not isinstance(callee, External | Symbol):
            raise _Undecided
        return _CONVERSIONS[last_part(callee.name)]

    def _fold_call(self, callee: ast.expr, arguments: list[ast.expr]) -> Any:
        match callee, arguments:
            case ast.Attribute(owner, method), _ if method in _STRING_METHODS:
                if isinstance(text := self.fold(owner), str):
                    return getattr(text, method)(*map(self.fold, arguments))
            case ast.Name("map"), [convert, items]:
                return list(map(self._find_conversion(convert), self.fold(items)))
            case ast.Name("hasattr"), [owner, name]:
                values = (self.evaluate(self.frame, argument) for argument in (owner, name))
                return self._select(decide_hasattr(self.frame, *values))
            case ((ast.Name("version") | ast.Attribute(attr="version")), [ast.Constant(str(name))]):
                return self._select(look_up_version(self.frame, name.replace("-", "_").lower()))
            case _, [argument]:
                return self._find_conversion(callee)(self.fold(argument))
        raise _Undecided

    def _fold_conversion_loop(self, node: ast.GeneratorExp | ast.ListComp) -> list[Any]:
        """Fold `int(part) for part in parts`."""
        match node.elt, node.generators:
            case ast.Call(convert, [ast.Name(used)], []), [
                ast.comprehension(ast.Name(bound), items, [])
            ] if used == bound:
                return list(map(self._find_conversion(convert), self.fold(items)))
        raise _Undecided
