"""Evaluates expressions in a function body, assuming that one argument was omitted."""

import ast
from typing import Any

from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder
from sigmart_pipelines.readers.source.model import FunctionBinding
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator, Named, parse_value
from sigmart_pipelines.readers.syntax.values import dotted_name

FALSE_VALUES = ("None", "''", "0", "()", "[]", "{}")


class Assumption(Evaluator):
    """Tracks the variables that hold an omitted argument's sentinel, and evaluates tests."""

    def __init__(
        self, constants: ConstantFolder, function: FunctionBinding, name: str, sentinel: str
    ) -> None:
        self.constants = constants
        self.function = function
        self.sentinel = sentinel  # a literal, or the full name of a sentinel object
        self.aliases = {name}  # the variables and attributes that hold the sentinel

    def decide(self, test: ast.expr) -> bool | None:
        """Decide a condition. None if it depends on something other than the argument."""
        match test:
            case ast.BoolOp():
                truth = super().decide(test)
                return True if truth is None and self.find_omitted_together(test) else truth
            case ast.UnaryOp(ast.Not()):
                return super().decide(test)
            case ast.Compare(subject) | ast.Call(ast.Name(), [subject, *_]):
                pass
            case subject:
                pass
        # Even a constant may be a setting that users change.
        return super().decide(test) if dotted_name(subject) in self.aliases else None

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        """Return the sentinel for a name that holds it, and otherwise a constant's value."""
        if dotted_name(node) not in self.aliases:
            target = self.constants.resolve_name(node)
            if not target or self.constants.linker.public_name(target) != self.sentinel:
                return self.constants.evaluate(node)
        value = parse_value(self.sentinel)
        return Named(self.sentinel) if value is UNKNOWN else value

    def find_omitted_together(self, test: ast.expr) -> set[str]:
        """Find the optional parameters in a test such as `a is None and b is None`.

        Such parameters are alternatives to each other, so all of them are assumed to be omitted.
        """
        if not isinstance(test, ast.BoolOp) or isinstance(test.op, ast.Or):
            return set()
        names = set(map(self._find_omitted, test.values))
        return names if "" not in names and names & self.aliases else set()

    def _find_omitted(self, test: ast.expr) -> str:
        match test:
            case ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]):
                arg = self.function.params.get(name)
                return name if arg and arg.default == "None" else ""
        return ""

    def select_branch(self, value: ast.expr) -> ast.expr:
        """Return the part of `a if test else b`, or of `a or b`, that becomes its value."""
        match value:
            case ast.IfExp(test, first, second) if (truth := self.decide(test)) is not None:
                return self.select_branch(first if truth else second)
            case ast.BoolOp(ast.Or(), [first, second]) if self.decide(first) is False:
                return self.select_branch(second)
        return value

    def falls_back(self, value: ast.expr) -> bool:
        """Return whether the expression gives the argument if passed, and a fallback if not."""
        match value:
            case ast.IfExp(_, first, second) | ast.BoolOp(ast.Or(), [first, second]):
                uses_argument = bool({dotted_name(first), dotted_name(second)} & self.aliases)
                return uses_argument and self.select_branch(value) is not value
        return False
