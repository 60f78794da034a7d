"""Works out what an expression stands for, from constants alone. Nothing is run."""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from sigmart_pipelines.readers.records import Default, Origin
from sigmart_pipelines.readers.source.defaults.class_constants import class_constant
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Class,
    Outside,
    Target,
    expression,
    head,
)
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name

_SENTINEL_NAME = re.compile(
    r"(^|_)(no_?(default|value|arg|change)|not_?(set|given|provided|specified|passed)|sentinel"
    r"|un(set|defined|specified|changed)|missing|nothing|omit(ted)?|marker)(_?type)?(_|$)",
    re.IGNORECASE,
)
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
}
_EMPTY = {"list": "[]", "dict": "{}", "tuple": "()", "set": "set()", "frozenset": "frozenset()"}
# Names from outside whose value is the same on every machine.
_KNOWN_VALUES: dict[str, float] = {
    **{f"math.{name}": getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")},
    "numpy.pi": math.pi,
    "numpy.e": math.e,
    "numpy.NINF": -math.inf,
    **{f"numpy.{name}": math.nan for name in ("nan", "NaN", "NAN")},
    **{f"numpy.{name}": math.inf for name in ("inf", "Inf", "Infinity", "infty", "PINF")},
}
_OS_ERRORS = {
    *("builtins.IOError", "builtins.EnvironmentError", "os.error", "select.error", "socket.error")
}
_OWN_ATTRIBUTE = re.compile(r"(?:self|cls|self\.__class__|type\(self\))\.(\w+)")
_MAX_DEPTH = 12
_LONGEST = 400  # characters of a constant; also keeps `9**9**9` from being worked out


class Value(NamedTuple):
    text: str  # canonical Python
    origin: Origin | None
    file: str | None
    line: int | None


class Meaning(NamedTuple):
    value: Value | None = None
    resolved: str | None = None  # the object behind a name
    is_sentinel: bool = False


def meaning_of(linker: Linker, written: Default, place: Binding) -> Meaning:
    here = (place.outline.file, place.line)
    if written.effective or written.value_type == "str":
        return Meaning(Value(written.value or "", "signature", *here))
    node = expression(written.value) if written.value else None
    if node is None:
        return Meaning()
    text = Constants(linker, place).text_of(node)
    target = linker.resolve_at(place, written.value or "") if dotted_name(node) else None
    if target is None:
        return Meaning(Value(text, "constant", *here) if text else None)
    resolved = linker.public_name(target)
    if text is None:
        return Meaning(None, resolved, is_sentinel(target))
    if isinstance(target, Assignment) and text != resolved:
        return Meaning(Value(text, "constant", target.outline.file, target.line), resolved)
    return Meaning(Value(text, "signature", *here), resolved)


def constant_of(linker: Linker, variable: Assignment) -> str | None:
    """The value of a module or class attribute, if it is a short constant."""
    if not variable.value or len(variable.value) > _LONGEST or not linker.is_settled(variable):
        return None
    if (
        variable.value.endswith(")")
        and variable.value[0] != "("
        and head(variable.value) != "float"
    ):
        return None
    return Constants(linker, variable).text_of(expression(variable.value))


def is_sentinel(target: Target) -> bool:
    """Whether it is an object whose only use is to say that no argument was given."""
    if isinstance(target, Assignment) and target.value:
        maker = last_part(head(target.value)) if target.value.endswith(")") else ""
        if maker == "object" or _SENTINEL_NAME.search(maker):
            return True
    name = last_part(target.full_name)
    return bool(_SENTINEL_NAME.search(name)) or target.full_name.endswith("Parameter.empty")


class Constants:
    """Evaluates at one place: in a statement, or inside a function of the module."""

    def __init__(
        self, linker: Linker, place: Binding, local_names: set[str] | None = None, depth: int = 0
    ) -> None:
        self.linker = linker
        self.place = place
        self.local_names = local_names  # given only inside a function
        self.depth = depth

    def text_of(self, node: ast.expr | None) -> str | None:
        folded = self._fold(node) if node else None
        if folded is None:
            return None
        text = default_from_node(folded).value
        return text if text and len(text) <= _LONGEST else None

    def target_of(self, node: ast.expr) -> Target | None:
        name = dotted_name(node)
        if name is None or self.local_names is None:
            return self.linker.resolve_at(self.place, name) if name else None
        is_local = name.partition(".")[0] in self.local_names
        return None if is_local else self.linker.resolve(self.place.outline, name)

    def _fold(self, node: ast.expr) -> ast.expr | None:
        """The expression with only literals and the full names of definitions left in it."""
        match node:
            case ast.Constant():
                return node
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                parts = self._fold_all(items)
                if parts and isinstance(node, ast.Set):
                    parts.sort(key=ast.unparse)
                return None if parts is None else type(node)(parts)
            case ast.Dict(keys, values):
                new_keys, new_values = self._fold_all(keys), self._fold_all(values)
                if new_keys is None or new_values is None:
                    return None
                pairs = sorted(zip(new_keys, new_values, strict=True), key=_key_text)
                return ast.Dict([key for key, _ in pairs], [value for _, value in pairs])
            case ast.UnaryOp(ast.USub(), operand):
                return _calculated(ast.Mult(), ast.Constant(-1), self._fold(operand))
            case ast.BinOp(left, op, right):
                return _calculated(op, self._fold(left), self._fold(right))
            case ast.Call(ast.Name(name), [], []) if name in _EMPTY:
                return expression(_EMPTY[name])
            case ast.Call(ast.Lambda(_, result), [], []):
                return self._fold(result)
        if (number := default_from_node(node).number) is not None:  # inf and nan
            return ast.Constant(number)
        return self._named(self.target_of(node) or self._own_attribute(node))

    def _own_attribute(self, node: ast.expr) -> Target | None:
        """`self.LIMIT` or `cls.LIMIT`, in a method."""
        class_ = self.place.scope
        if not self.local_names or not isinstance(class_, Class):
            return None
        found = isinstance(node, ast.Attribute) and _OWN_ATTRIBUTE.fullmatch(ast.unparse(node))
        return class_constant(self.linker, class_, found[1]) if found else None

    def _fold_all(self, nodes: list[ast.expr] | list[ast.expr | None]) -> list[ast.expr] | None:
        parts = [part for node in nodes if node and (part := self._fold(node))]
        return parts if len(parts) == len(nodes) else None

    def _named(self, target: Target | None) -> ast.expr | None:
        if target is None or self.depth > _MAX_DEPTH:
            return None
        if isinstance(target, Assignment) and not self._is_named_object(target):
            is_rebound = self.local_names is not None and target.name in target.outline.rebound
            if not target.value or len(target.value) > _LONGEST or is_rebound:
                return None
            node = expression(target.value) if self.linker.is_settled(target) else None
            if node is None or _is_filled_later(node):
                return None
            return Constants(self.linker, target, depth=self.depth + 1)._fold(node)
        if isinstance(target, Outside) and target.full_name in _KNOWN_VALUES:
            return ast.Constant(_KNOWN_VALUES[target.full_name])
        if target.full_name in _OS_ERRORS:
            return ast.Name("OSError")
        # Another library's constant has a value that could only be guessed.
        is_constant = isinstance(target, Outside) and last_part(target.full_name).isupper()
        if is_constant or is_sentinel(target):
            return None
        return ast.Name(self.linker.public_name(target))

    def _is_named_object(self, variable: Assignment) -> bool:
        """An enum's member, or a compiled object that a stub declares, such as a dtype."""
        if isinstance(variable.scope, Class):
            bases = (base.full_name for base in self.linker.mro(variable.scope))
            return any(base.startswith("enum.") for base in bases)
        if variable.outline.is_stub and variable.annotation and variable.value in (None, "..."):
            return isinstance(self.linker.resolve(variable.outline, variable.annotation), Class)
        return False


def _key_text(pair: tuple[ast.expr, ast.expr]) -> str:
    return ast.unparse(pair[0])


def _is_filled_later(node: ast.expr) -> bool:
    """An empty list or dict at module level is a registry, not a constant."""
    return ast.unparse(node) in ("[]", "{}", "list()", "dict()", "set()")


def _calculated(op: ast.operator, left: ast.expr | None, right: ast.expr | None) -> ast.expr | None:
    if isinstance(left, ast.Tuple) and isinstance(right, ast.Tuple) and isinstance(op, ast.Add):
        return ast.Tuple(left.elts + right.elts) if len(left.elts) < _LONGEST else None
    if not isinstance(left, ast.Constant) or not isinstance(right, ast.Constant):
        return None
    a: Any = left.value
    b: Any = right.value
    try:
        if isinstance(a, str | bytes) or isinstance(b, str | bytes):
            return ast.Constant((a + b)[: _LONGEST + 1]) if isinstance(op, ast.Add) else None
        if len(repr(a)) > _LONGEST or (isinstance(op, ast.Pow | ast.LShift) and abs(b) > _LONGEST):
            return None
        return ast.Constant(_OPERATORS[type(op)](a, b))
    except (ArithmeticError, KeyError, TypeError, ValueError):
        return None
