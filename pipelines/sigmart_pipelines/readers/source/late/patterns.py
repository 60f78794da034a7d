"""The names that an expression in a body may spell, with `*` for any text."""

import ast
import re
from itertools import product

from sigmart_pipelines.readers.source.late.effects import effects_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Assignment, Function, expression
from sigmart_pipelines.readers.syntax.values import dotted_name

Patterns = frozenset[str]
ANYTHING = frozenset("*")
_FIELD = re.compile(r"%(?:\(\w+\))?[sdr]|\{[^{}]*\}")
_MOST = 200
_MAX_DEPTH = 8


class Spelling:
    """A collection stands for its items, so a loop's variable has the patterns of its source."""

    def __init__(self, linker: Linker, function: Function, given: dict[str, Patterns]) -> None:
        self.linker = linker
        self.function = function
        self.given = given  # by parameter
        self.effects = effects_of(function)

    def of(self, node: ast.expr | None, depth: int = 0) -> Patterns:
        found = self._of(node, depth + 1) if depth < _MAX_DEPTH else ANYTHING
        return ANYTHING if "*" in found or len(found) > _MOST else found

    def _of(self, node: ast.expr | None, depth: int) -> Patterns:
        match node:
            case ast.Constant(value):
                return frozenset([value]) if isinstance(value, str) else ANYTHING
            case ast.List([_, *_] as items) | ast.Tuple(items) | ast.Set(items):
                return frozenset().union(*(self.of(item, depth) for item in items))
            case ast.Dict([_, *_] as keys):
                return frozenset().union(*(self.of(key, depth) for key in keys))
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
                return frozenset(text.split())
            case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(target), source)]):
                return self.of(source, depth) if item == target else ANYTHING
            case ast.FormattedValue(value, -1, None):
                return self.of(value, depth)
            case ast.JoinedStr(parts):
                return self._joined(parts, depth)
            case ast.BinOp(left, ast.Add(), right):
                if self._is_text(node):
                    return self._joined([left, right], depth)
                return self.of(left, depth) | self.of(right, depth)
            case ast.Call(ast.Attribute(table, "keys"), []):
                return self.of(table, depth)
            case ast.BinOp(ast.Constant(str(text)), ast.Mod()) | ast.Call(
                ast.Attribute(ast.Constant(str(text)), "format")
            ):
                return frozenset([_FIELD.sub("*", text)])
            case ast.Name() | ast.Attribute():
                return self._named(dotted_name(node) or "", depth)
        return ANYTHING

    def _is_text(self, node: ast.expr) -> bool:
        """Whether a sum joins strings rather than lists."""
        if isinstance(node, ast.BinOp):
            return self._is_text(node.left) or self._is_text(node.right)
        is_item = isinstance(node, ast.Name) and node.id in self.effects.loops
        return is_item or isinstance(node, ast.Constant | ast.JoinedStr)

    def _joined(self, parts: list[ast.expr], depth: int) -> Patterns:
        found = frozenset([""])
        for part in parts:
            pairs = product(found, self.of(part, depth))
            found = frozenset((left + right).replace("**", "*") for left, right in pairs)
            if len(found) > _MOST:
                return ANYTHING
        return found

    def _grows(self, name: str) -> bool:
        adders = {f"{name}.{method}" for method in ("append", "extend", "add", "insert")}
        return any(dotted_name(table) == name for table, _ in self.effects.items) or any(
            dotted_name(call.func) in adders for call in self.effects.calls
        )

    def _named(self, name: str, depth: int) -> Patterns:
        if self._grows(name):
            return ANYTHING
        sources = self.effects.values.get(name, []) + self.effects.loops.get(name, [])
        is_param = any(arg.name == name for arg in self.function.args)
        if sources or is_param:
            passed = self.given.get(name, ANYTHING) if is_param else frozenset()
            return passed.union(*(self.of(source, depth) for source in sources))
        found = self.linker.resolve(self.function.scope, name) if name else None
        if not isinstance(found, Assignment) or not found.value:
            return ANYTHING
        if not self.linker.is_settled(found):
            return ANYTHING
        place = Function("", found.line, found.scope, found.standing, [])
        return Spelling(self.linker, place, {}).of(expression(found.value), depth)
