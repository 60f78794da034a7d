"""What follows in a function's body from one argument having been left out."""

import ast

from sigmart_pipelines.readers.source.defaults.constants import Constants
from sigmart_pipelines.readers.source.model import Function
from sigmart_pipelines.readers.syntax.values import dotted_name


class Assumption:
    def __init__(self, constants: Constants, function: Function, name: str, marker: str) -> None:
        self.constants = constants
        self.function = function
        self.marker = marker  # the stand-in: a literal, or the full name of a sentinel
        self.holders = {name}  # the variables and attributes that hold it

    def truth(self, test: ast.expr) -> bool | None:
        """What a test gives; None if it depends on something else."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                truth = self.truth(operand)
                return None if truth is None else not truth
            case ast.BoolOp(op, operands):
                decisive = isinstance(op, ast.Or)
                truths = {self.truth(operand) for operand in operands}
                if decisive in truths:
                    return decisive
                return not decisive if None not in truths or self.left_out(test) else None
            case ast.Compare(left, [op], [right]) if dotted_name(left) in self.holders:
                return self._compared(op, right)
        return False if self.marker == "None" and dotted_name(test) in self.holders else None

    def left_out(self, test: ast.expr) -> set[str]:
        """The parameters in `a is None and b is None`: alternatives, of which none was given."""
        if not isinstance(test, ast.BoolOp) or isinstance(test.op, ast.Or):
            return set()
        optional = {
            f"{arg.name} is None": arg.name for arg in self.function.args if arg.default == "None"
        }
        names = {optional.get(ast.unparse(operand), "") for operand in test.values}
        return names if "" not in names and names & self.holders else set()

    def chosen(self, value: ast.expr) -> ast.expr:
        """The part of `a if test else b`, or of `a or b`, that is evaluated last."""
        match value:
            case ast.IfExp(test, first, second) if (truth := self.truth(test)) is not None:
                return self.chosen(first if truth else second)
            case ast.BoolOp(ast.Or(), [first, second]) if self.truth(first) is False:
                return self.chosen(second)
        return value

    def falls_back(self, value: ast.expr) -> bool:
        """Whether the value is the argument if one was given, and something else if not."""
        match value:
            case ast.IfExp(_, first, second) | ast.BoolOp(ast.Or(), [first, second]):
                is_offered = bool({dotted_name(first), dotted_name(second)} & self.holders)
                return is_offered and self.chosen(value) is not value
        return False

    def _compared(self, op: ast.cmpop, other: ast.expr) -> bool | None:
        if isinstance(op, ast.Is | ast.Eq | ast.IsNot | ast.NotEq):
            matches = {self._is_marker(other)}
        elif isinstance(op, ast.In | ast.NotIn) and isinstance(
            other, ast.Tuple | ast.List | ast.Set
        ):
            matches = {self._is_marker(element) for element in other.elts}
        else:
            return None
        if True not in matches and None in matches:
            return None
        return (True in matches) == isinstance(op, ast.Is | ast.Eq | ast.In)

    def _is_marker(self, node: ast.expr) -> bool | None:
        target = self.constants.target_of(node)
        if target and self.constants.linker.public_name(target) == self.marker:
            return True
        text = self.constants.text_of(node)
        return None if text is None else text == self.marker
