"""Decides the conditions of a module that depend on the Python version or on the platform."""

import ast
from collections.abc import Mapping
from typing import Any, NamedTuple

from sigmart_pipelines.readers.source.expressions import parse_cached, short_name
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Certainty,
    Import,
    Outline,
    Scope,
)
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_LAST_PATCH = 99
_MAX_DEPTH = 8
_FLAGS = {"PY2": False, "PY3": True}  # as in six
_LINUX_FACTS = {
    "sys.platform": "linux",
    "os.name": "posix",
    "os.sep": "/",
    "os.path.sep": "/",
    "platform.system()": "Linux",
    "platform.python_implementation()": "CPython",
    "sys.implementation.name": "cpython",
}


class _VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: int = _LAST_PATCH
    releaselevel: str = "final"
    serial: int = 0


class Decision(NamedTuple):
    """The truth of a condition on every platform, and on Linux. Either is None if unknown."""

    anywhere: bool | None
    on_linux: bool | None


def is_type_checking(test: ast.expr) -> bool:
    """Return whether the condition is true only for a type checker."""
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(map(is_type_checking, test.values))
    return short_name(test).lstrip("_") in ("TYPE_CHECKING", "MYPY")


class Conditions:
    """Decides conditions for one Python version. Constants are followed into `modules`."""

    def __init__(self, python: tuple[int, int], modules: Mapping[str, Outline]) -> None:
        self._anywhere = _Environment(python, False, modules)
        self._on_linux = _Environment(python, True, modules)

    def decide(self, test: ast.expr, scope: Scope) -> Decision:
        """Decide a condition, given the bindings that the scope has so far."""
        truth = _ScopeEvaluator(self._anywhere, scope, None, 0).decide(test)
        if truth is not None:
            return Decision(truth, truth)
        return Decision(None, _ScopeEvaluator(self._on_linux, scope, None, 0).decide(test))

    def decides_more(self, outline: Outline) -> bool:
        """Return whether the other modules decide a condition that the outline left open."""
        return any(
            (test := parse_cached(text)) and self.decide(test, scope) != (None, on_linux)
            for scope, text, on_linux in outline.open_conditions
        )


class _Environment:
    """What is known about the interpreter, and about the constants of other modules."""

    def __init__(
        self,
        python: tuple[int, int],
        is_linux: bool,
        modules: Mapping[str, Outline],
    ) -> None:
        major, minor = python
        self.is_linux = is_linux  # otherwise a result holds on every platform
        self.modules = modules
        self.constants: dict[Assignment, Any] = {}
        self.facts: dict[str, Any] = {  # by full name
            "sys.version_info": _VersionInfo(major, minor),
            "sys.hexversion": major << 24 | minor << 16 | _LAST_PATCH << 8 | 0xF0,
            "sys.version": f"{major}.{minor}.{_LAST_PATCH}",
            "platform.python_version()": f"{major}.{minor}.{_LAST_PATCH}",
            "platform.python_version_tuple()": (str(major), str(minor), str(_LAST_PATCH)),
            **(_LINUX_FACTS if is_linux else {}),
        }


class _ScopeEvaluator(Evaluator):
    """Follows names through imports and constants to the facts of the environment."""

    def __init__(
        self, environment: _Environment, scope: Scope, before: Binding | None, depth: int
    ) -> None:
        self.environment = environment
        self.scope = scope
        self.before = before  # the assignment whose value is evaluated
        self.depth = depth

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        """Return the value of a dotted name, or of a call of one without arguments."""
        if isinstance(node, ast.Call):
            name = None if node.args or node.keywords else dotted_name(node.func)
            return self._look_up_name(name, "()") if name else UNKNOWN
        if (name := dotted_name(node)) == "__name__":
            return self.scope.outline.full_name
        value = self._look_up_name(name, "") if name else UNKNOWN
        return _FLAGS.get(last_part(name or ""), UNKNOWN) if value is UNKNOWN else value

    def _look_up_name(self, name: str, call: str) -> Any:
        first, dot, rest = name.partition(".")
        module = self.scope.outline
        bindings = self.scope.bindings.get(first) or module.bindings.get(first)
        if self.depth > _MAX_DEPTH or first in module.global_names:
            return UNKNOWN
        if not bindings:
            names = [name.lstrip("_"), *(f"{star.module}.{name}" for star in module.stars)]
            values = (self._look_up_full_name(full_name, call) for full_name in names)
            return next((value for value in values if value is not UNKNOWN), UNKNOWN)
        binding = self._choose(bindings)
        if isinstance(binding, Import):
            target = ".".join(filter(None, [binding.module, binding.attribute]))
            return self._look_up_full_name(f"{target}{dot}{rest}", call)
        if isinstance(binding, Assignment) and not (rest or call):
            constants = self.environment.constants
            if binding not in constants:
                constants[binding] = self._evaluate_constant(binding)
            return constants[binding]
        return UNKNOWN

    def _choose(self, bindings: list[Binding]) -> Binding | None:
        """Return the binding that is known to be the last one to run."""
        is_linux = self.environment.is_linux
        for binding in reversed(bindings):
            before = self.before
            if before and before.scope is binding.scope and binding.line >= before.line:
                continue
            is_skipped = is_linux and binding.runs_on_linux is False
            if binding.certainty < Certainty.TYPE_CHECKING and not is_skipped:
                is_certain = binding.certainty is Certainty.UNCONDITIONAL
                is_only_import = len(bindings) == 1 and isinstance(binding, Import)
                runs = is_certain or is_only_import or (is_linux and binding.runs_on_linux)
                return binding if runs else None
        return None

    def _evaluate_constant(self, constant: Assignment) -> Any:
        node = parse_cached(constant.value) if constant.value and not constant.is_mutated else None
        # Other code may switch a plain flag, so it chooses a branch but does not rule one out.
        if node is None or (isinstance(node, ast.Constant) and not self.environment.is_linux):
            return UNKNOWN
        inner = _ScopeEvaluator(self.environment, constant.scope, constant, self.depth + 1)
        truth = inner.decide(node) if isinstance(node, ast.BoolOp) else None
        value = inner.evaluate(node)
        if value is UNKNOWN and truth is not None:  # as for `unknown and PY2`
            return truth
        return UNKNOWN if isinstance(value, list | dict | set) else value

    def _look_up_full_name(self, full_name: str, call: str) -> Any:
        facts, key, parts = self.environment.facts, f"{full_name}{call}", full_name.split(".")
        if key not in facts:
            facts[key] = UNKNOWN  # also stops circular imports
            for end in range(len(parts) - 1, 0, -1):
                if module := self.environment.modules.get(".".join(parts[:end])):
                    inner = _ScopeEvaluator(self.environment, module, None, self.depth + 1)
                    facts[key] = inner._look_up_name(".".join(parts[end:]), call)
                    break
        return facts[key]
