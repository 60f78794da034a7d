"""Evaluates string expressions to glob patterns, in which `*` marks the unknown parts."""

import ast
import re
from itertools import product

from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.model import Assignment, FunctionBinding
from sigmart_pipelines.readers.source.resolve.dynamic_names.effects import collect_effects
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

Patterns = frozenset[str]
ANY_PATTERN = frozenset("*")
_FIELD = re.compile(r"%(?:\(\w+\))?[sdr]|\{[^{}]*\}")
_MAX_PATTERNS = 200
_MAX_DEPTH = 8


class PatternEvaluator:
    """Evaluates expressions in one function body to the patterns that they may match.

    A collection evaluates to its items, so a loop variable has the patterns of its iterable.
    """

    def __init__(
        self, linker: Linker, function: FunctionBinding, known_arguments: dict[str, Patterns]
    ) -> None:
        self.linker = linker
        self.function = function
        self.known_arguments = known_arguments  # by parameter
        self.effects = collect_effects(function)

    def evaluate_patterns(self, node: ast.expr | None, depth: int = 0) -> Patterns:
        """Return patterns that cover every string the expression may produce."""
        found = self._evaluate_node(node, depth + 1) if depth < _MAX_DEPTH else ANY_PATTERN
        return ANY_PATTERN if "*" in found or len(found) > _MAX_PATTERNS else found

    def _evaluate_node(self, node: ast.expr | None, depth: int) -> Patterns:
        match node:
            case ast.Constant(value):
                return frozenset([value]) if isinstance(value, str) else ANY_PATTERN
            case ast.List([_, *_] as items) | ast.Tuple(items) | ast.Set(items):
                return frozenset().union(*(self.evaluate_patterns(item, depth) for item in items))
            case ast.Dict([_, *_] as keys):
                return frozenset().union(*(self.evaluate_patterns(key, depth) for key in keys))
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
                return frozenset(text.split())
            case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(target), source)]):
                return self.evaluate_patterns(source, depth) if item == target else ANY_PATTERN
            case ast.FormattedValue(value, -1, None):
                return self.evaluate_patterns(value, depth)
            case ast.JoinedStr(parts):
                return self._concatenate(parts, depth)
            case ast.BinOp(left, ast.Add(), right):
                if self._is_text(node):
                    return self._concatenate([left, right], depth)
                return self.evaluate_patterns(left, depth) | self.evaluate_patterns(right, depth)
            case ast.Call(ast.Attribute(table, "keys"), []):
                return self.evaluate_patterns(table, depth)
            case ast.Call(ast.Attribute(ast.Name(name), "values"), []):
                return self._evaluate_name(name, depth, takes_values=True)
            case ast.BinOp(ast.Constant(str(text)), ast.Mod()) | ast.Call(
                ast.Attribute(ast.Constant(str(text)), "format")
            ):
                return frozenset([_FIELD.sub("*", text)])
            case ast.Name("__name__"):
                return frozenset([self.function.outline.full_name])
            case ast.Name() | ast.Attribute():
                return self._evaluate_name(dotted_name(node) or "", depth)
        return ANY_PATTERN

    def _is_text(self, node: ast.expr) -> bool:
        """Return whether a `+` joins strings rather than lists."""
        if isinstance(node, ast.BinOp):
            return self._is_text(node.left) or self._is_text(node.right)
        is_item = isinstance(node, ast.Name) and node.id in self.effects.loops
        return is_item or isinstance(node, ast.Constant | ast.JoinedStr)

    def _concatenate(self, parts: list[ast.expr], depth: int) -> Patterns:
        found = frozenset([""])
        for part in parts:
            pairs = product(found, self.evaluate_patterns(part, depth))
            found = frozenset((left + right).replace("**", "*") for left, right in pairs)
            if len(found) > _MAX_PATTERNS:
                return ANY_PATTERN
        return found

    def _is_extended(self, name: str) -> bool:
        adders = {f"{name}.{method}" for method in ("append", "extend", "add", "insert")}
        return any(dotted_name(table) == name for table, _ in self.effects.items) or any(
            dotted_name(call.func) in adders for call in self.effects.calls
        )

    def _evaluate_name(self, name: str, depth: int, takes_values: bool = False) -> Patterns:
        if self._is_extended(name):
            return ANY_PATTERN
        sources = self.effects.values.get(name, []) + self.effects.loops.get(name, [])
        is_param = any(arg.name == name for arg in self.function.args)
        if sources or is_param:
            if takes_values:
                return ANY_PATTERN
            passed = self.known_arguments.get(name, ANY_PATTERN) if is_param else frozenset()
            return passed.union(*(self.evaluate_patterns(source, depth) for source in sources))
        found = self.linker.resolve(self.function.scope, name) if name else None
        if not isinstance(found, Assignment) or not found.value:
            return ANY_PATTERN
        if not self.linker.has_fixed_value(found):
            return ANY_PATTERN
        site = FunctionBinding("", found.line, found.scope, found.certainty, [])
        node = parse_cached(found.value)
        if takes_values:
            node = ast.List(node.values) if isinstance(node, ast.Dict) else None
        return PatternEvaluator(self.linker, site, {}).evaluate_patterns(node, depth)
