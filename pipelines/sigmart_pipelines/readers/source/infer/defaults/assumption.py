"""Evaluates expressions in a function body, assuming that one argument was omitted."""

import ast

from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder
from sigmart_pipelines.readers.source.model import FunctionBinding
from sigmart_pipelines.readers.syntax.values import dotted_name

FALSE_VALUES = ("None", "''", "0", "()", "[]", "{}")


class Assumption:
    """Tracks the variables that hold an omitted argument's sentinel, and evaluates tests."""

    def __init__(
        self, constants: ConstantFolder, function: FunctionBinding, name: str, sentinel: str
    ) -> None:
        self.constants = constants
        self.function = function
        self.sentinel = sentinel  # a literal, or the full name of a sentinel object
        self.aliases = {name}  # the variables and attributes that hold the sentinel

    def evaluate_test(self, test: ast.expr) -> bool | None:
        """Evaluate a condition. None if the result depends on something other than the argument."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                truth = self.evaluate_test(operand)
                return None if truth is None else not truth
            case ast.BoolOp(op, operands):
                decisive = isinstance(op, ast.Or)
                truths = {self.evaluate_test(operand) for operand in operands}
                if decisive in truths:
                    return decisive
                return (
                    not decisive if None not in truths or self.find_omitted_together(test) else None
                )
            case ast.Compare(left, [op], [right]) if dotted_name(left) in self.aliases:
                return self._evaluate_comparison(op, right)
        return (
            False if self.sentinel in FALSE_VALUES and dotted_name(test) in self.aliases else None
        )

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
            case ast.IfExp(test, first, second) if (truth := self.evaluate_test(test)) is not None:
                return self.select_branch(first if truth else second)
            case ast.BoolOp(ast.Or(), [first, second]) if self.evaluate_test(first) is False:
                return self.select_branch(second)
        return value

    def falls_back(self, value: ast.expr) -> bool:
        """Return whether the expression gives the argument if passed, and a fallback if not."""
        match value:
            case ast.IfExp(_, first, second) | ast.BoolOp(ast.Or(), [first, second]):
                uses_argument = bool({dotted_name(first), dotted_name(second)} & self.aliases)
                return uses_argument and self.select_branch(value) is not value
        return False

    def _evaluate_comparison(self, op: ast.cmpop, other: ast.expr) -> bool | None:
        if isinstance(op, ast.Is | ast.Eq | ast.IsNot | ast.NotEq):
            matches = {self._matches_sentinel(other)}
        elif isinstance(op, ast.In | ast.NotIn) and isinstance(
            other, ast.Tuple | ast.List | ast.Set
        ):
            matches = {self._matches_sentinel(element) for element in other.elts}
        else:
            return None
        if True not in matches and None in matches:
            return None
        return (True in matches) == isinstance(op, ast.Is | ast.Eq | ast.In)

    def _matches_sentinel(self, node: ast.expr) -> bool | None:
        target = self.constants.resolve_name(node)
        if target and self.constants.linker.public_name(target) == self.sentinel:
            return True
        text = self.constants.fold_to_text(node)
        return None if text is None else text == self.sentinel
