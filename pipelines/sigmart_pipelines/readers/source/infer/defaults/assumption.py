"""Evaluates expressions in a function body, assuming that one argument was omitted."""

import ast
from typing import Any

from sigmart_pipelines.readers.source.infer.defaults.omitted import Variables, find_subject
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator, Named, parse_value
from sigmart_pipelines.readers.syntax.values import dotted_name

FALSE_VALUES = ("None", "''", "0", "()", "[]", "{}")


class Assumption(Evaluator):
    """Tracks the variables that hold an omitted argument's sentinel, and evaluates tests."""

    def __init__(self, variables: Variables, name: str, sentinel: str) -> None:
        self.variables = variables
        self.sentinel = sentinel  # a literal, or the full name of a sentinel object
        self.aliases = {name}  # the variables and attributes that hold the sentinel
        self._omits_others = False

    def decide(self, test: ast.expr) -> bool | None:
        """Decide a condition. None if it depends on something other than the argument."""
        subject = find_subject(test)
        if subject is None or dotted_name(subject) in self.aliases:
            return super().decide(test)
        return self.variables.decide(test) if self._omits_others else None

    def assume(self, test: ast.expr) -> bool | None:
        """Decide a condition, if necessary by assuming that the other arguments are omitted too.

        The premises of `variables` then say which of them it depends on.
        """
        if (truth := self.decide(test)) is not None:
            return truth
        before, self._omits_others = dict(self.variables.premises.conditions), True
        truth = self.decide(test)
        self._omits_others = False
        if truth is None:
            self.variables.premises.conditions = before
        return truth

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        """Return the sentinel for a name that holds it, and otherwise a known value."""
        if dotted_name(node) in self.aliases:
            value = parse_value(self.sentinel)
            return Named(self.sentinel) if value is UNKNOWN else value
        if not self.variables.is_variable(node) or self._omits_others:
            return self.variables.look_up(node)
        return self.variables.constants.evaluate(node) if "." in ast.unparse(node) else UNKNOWN

    def select_branch(self, value: ast.expr) -> ast.expr:
        """Return the part of `a if test else b`, or of `a or b`, that becomes its value."""
        match value:
            case ast.IfExp(test, first, second) if (truth := self.assume(test)) is not None:
                return self.select_branch(first if truth else second)
            case ast.BoolOp(ast.Or() as op, [first, *rest]) if self.assume(first) is False:
                return self.select_branch(ast.BoolOp(op, rest) if rest[1:] else rest[0])
        return value

    def falls_back(self, value: ast.expr) -> bool:
        """Return whether the expression gives the argument if passed, and a fallback if not."""
        match value:
            case ast.IfExp(test, first, second):
                uses_argument = bool({dotted_name(first), dotted_name(second)} & self.aliases)
                return uses_argument and self.decide(test) is not None
            case ast.BoolOp(ast.Or(), [first, *_]):
                return dotted_name(first) in self.aliases and self.decide(first) is False
        return False
