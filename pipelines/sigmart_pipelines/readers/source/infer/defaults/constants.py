"""Folds expressions into constants, by following names and doing simple arithmetic."""

import ast
import math
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from sigmart_pipelines.readers.records import Default, Origin
from sigmart_pipelines.readers.source.expressions import callee_text, parse_cached, parse_call
from sigmart_pipelines.readers.source.infer.defaults.class_constants import find_class_constant
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    ClassBinding,
    External,
    FunctionBinding,
    Target,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows, to_snake_case
from sigmart_pipelines.readers.syntax.evaluation import (
    MAX_LENGTH,
    UNKNOWN,
    Evaluator,
    Named,
    format_value,
)
from sigmart_pipelines.readers.syntax.naming import STDLIB_MODULES, last_part, library_of
from sigmart_pipelines.readers.syntax.values import dotted_name, read_number

# Constants of other libraries whose value is the same on every machine.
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
_CAST = External("typing.cast")
_VALUE_MAKERS = {
    *("datetime.timedelta", "datetime.date", "datetime.time", "datetime.datetime", "re.compile"),
    *("builtins.frozenset", "builtins.range", "builtins.slice"),
}
_OWN_ATTRIBUTE = re.compile(r"(?:self|cls|self\.__class__|type\(self\))\.(\w+)")
# These read flags and tables, which may change after the import.
_READS_STATE = (ast.Subscript, ast.Compare, ast.BoolOp, ast.IfExp)
_MAX_DEPTH = 12
_MAX_SOURCE_LENGTH = 4 * MAX_LENGTH  # generous, so that spacing does not decide


class EffectiveValue(NamedTuple):
    """A constant, with the kind of evidence for it and the place where it was found."""

    text: str  # canonical Python
    origin: Origin | None
    file: str | None
    line: int | None
    when: tuple[str, ...] = ()  # the conditions under which it applies


class ResolvedDefault(NamedTuple):
    """What a written default refers to: a constant, a named object or a sentinel."""

    value: EffectiveValue | None = None
    resolved: str | None = None  # the full name of the object that the default names
    is_sentinel: bool = False


def resolve_default(linker: Linker, written: Default, site: Binding) -> ResolvedDefault:
    """Resolve the names in a written default, as they are bound at `site`."""
    here = (site.outline.file, site.line)
    if written.effective or written.value_type == "str":
        return ResolvedDefault(EffectiveValue(written.value or "", "signature", *here))
    node = parse_cached(written.value) if written.value else None
    if node is None:
        return ResolvedDefault()
    folder = ConstantFolder(linker, site)
    text = folder.fold_to_text(node) or folder.fold_call(node)
    target = linker.resolve_at(site, written.value or "") if dotted_name(node) else None
    if target is None:
        return ResolvedDefault(EffectiveValue(text, "constant", *here) if text else None)
    resolved = linker.public_name(target)
    if text is None:
        return ResolvedDefault(None, resolved, is_sentinel(target))
    if isinstance(target, Assignment) and text != resolved:
        return ResolvedDefault(
            EffectiveValue(text, "constant", target.outline.file, target.line), resolved
        )
    return ResolvedDefault(EffectiveValue(text, "signature", *here), resolved)


def evaluate_variable(linker: Linker, variable: Assignment) -> str | None:
    """Return the value of a module or class attribute, if it is a short constant."""
    if (
        not variable.value
        or len(variable.value) > _MAX_SOURCE_LENGTH
        or not linker.has_fixed_value(variable)
    ):
        return None
    if (
        variable.value.endswith(")")
        and variable.value[0] != "("
        and callee_text(variable.value) != "float"
    ):
        return None
    return ConstantFolder(linker, variable).fold_to_text(parse_cached(variable.value))


def is_sentinel(target: Target) -> bool:
    """Return whether the object exists only to signal that no argument was passed."""
    if isinstance(target, Assignment) and target.value:
        maker = last_part(callee_text(target.value)) if target.value.endswith(")") else ""
        if maker == "object" or _has_sentinel_name(maker):
            return True
    name = last_part(target.full_name)
    return _has_sentinel_name(name) or target.full_name.endswith("Parameter.empty")


def _has_sentinel_name(name: str) -> bool:
    # In a class's name only the ending counts: `PydanticUndefined`, but not `MarkerStyle`.
    ending = "_".join(to_snake_case(name).removesuffix("_type").split("_")[-2:])
    is_ending = follows("sentinel_name", ending) and not follows(
        "sentinel_name", ending.split("_")[0]
    )
    return follows("sentinel_name", name.lower()) or is_ending


class ConstantFolder(Evaluator):
    """Folds expressions as seen from one statement, or from inside one function."""

    def __init__(
        self,
        linker: Linker,
        site: Binding,
        local_names: Collection[str] | None = None,
        depth: int = 0,
    ) -> None:
        self.linker = linker
        self.site = site
        self.local_names = local_names  # given only inside a function
        self.depth = depth

    def fold_to_text(self, node: ast.expr | None) -> str | None:
        """Return the expression's value as canonical Python. None if it is not a constant."""
        return format_value(self.evaluate(node)) if node else None

    def fold_call(self, node: ast.expr, is_constant: bool = False) -> str | None:
        """Spell an object that a call makes from constants, as `Timeout(timeout=5.0)`.

        A call without arguments may make a registry or a sentinel. What a function or another
        library makes counts only if it is kept under a name which says that it `is_constant`.
        """
        target = self.resolve_name(node)
        if isinstance(target, Assignment) and not is_sentinel(target) and self.depth < _MAX_DEPTH:
            is_fixed = self.linker.has_fixed_value(target)
            call = parse_call(target.value) if is_fixed else None
            if call is None or target.name in target.outline.global_names:
                return None
            folder = ConstantFolder(self.linker, target, depth=self.depth + 1)
            return folder.fold_call(call, target.name.isupper())
        if not isinstance(node, ast.Call) or not (node.args or node.keywords):
            return None
        if not _makes_values(self.resolve_name(node.func), is_constant):
            return None
        arguments = [("", value) for value in node.args]
        arguments += [(f"{item.arg}=" if item.arg else "**", item.value) for item in node.keywords]
        parts = []
        for label, value in arguments:
            if (text := self.fold_to_text(value) or self.fold_call(value)) is None:
                return None
            parts.append(label + text)
        text = f"{dotted_name(node.func)}({', '.join(parts)})"
        return text if len(text) <= MAX_LENGTH else None

    def resolve_name(self, node: ast.expr) -> Target | None:
        """Resolve a dotted name. None for a local variable or any other kind of expression."""
        name = dotted_name(node)
        if name is None or self.local_names is None:
            return self.linker.resolve_at(self.site, name) if name else None
        is_local = name.partition(".")[0] in self.local_names
        return None if is_local else self.linker.resolve(self.site.outline, name)

    def evaluate(self, node: ast.expr) -> Any:
        """Return the value of an expression that has only constants, names and arithmetic."""
        if (number := read_number(node)) is not None:
            return number
        match node:
            case ast.Name() | ast.Attribute():
                target = self.resolve_name(node) or self._resolve_class_constant(node)
                return self._evaluate_target(target)
            case ast.Call(callee, [_, value]) if self.resolve_name(callee) == _CAST:
                return self.evaluate(value)
            case ast.Call(_, [_, *_]) | ast.UnaryOp(ast.Not()):
                return UNKNOWN
        return UNKNOWN if isinstance(node, _READS_STATE) else super().evaluate(node)

    def _resolve_class_constant(self, node: ast.expr) -> Target | None:
        """Resolve `self.LIMIT` or `cls.LIMIT` in a method."""
        class_ = self.site.scope
        if not self.local_names or not isinstance(class_, ClassBinding):
            return None
        found = isinstance(node, ast.Attribute) and _OWN_ATTRIBUTE.fullmatch(ast.unparse(node))
        return find_class_constant(self.linker, class_, found[1]) if found else None

    def _evaluate_target(self, target: Target | None) -> Any:
        if target is None or self.depth > _MAX_DEPTH:
            return UNKNOWN
        if isinstance(target, Assignment) and not self._is_named_object(target):
            is_rebound = self.local_names is not None and target.name in target.outline.global_names
            if not target.value or len(target.value) > _MAX_SOURCE_LENGTH or is_rebound:
                return UNKNOWN
            node = parse_cached(target.value) if self.linker.has_fixed_value(target) else None
            if node is None or _is_filled_later(node):
                return UNKNOWN
            return ConstantFolder(self.linker, target, depth=self.depth + 1).evaluate(node)
        if isinstance(target, External) and target.full_name in _KNOWN_VALUES:
            return _KNOWN_VALUES[target.full_name]
        if target.full_name in _OS_ERRORS:
            return Named("OSError")
        # The value of another library's constant is unknown.
        is_constant = isinstance(target, External) and last_part(target.full_name).isupper()
        if is_constant or is_sentinel(target):
            return UNKNOWN
        return Named(self.linker.public_name(target))

    def _is_named_object(self, variable: Assignment) -> bool:
        """Return whether it is an enum member, or a compiled object that a stub declares."""
        if isinstance(variable.scope, ClassBinding):
            bases = (base.full_name for base in self.linker.mro(variable.scope))
            return any(base.startswith("enum.") for base in bases)
        if variable.outline.is_stub and variable.annotation and variable.value in (None, "..."):
            return isinstance(
                self.linker.resolve(variable.outline, variable.annotation), ClassBinding
            )
        return False


def _makes_values(maker: Target | None, is_constant: bool) -> bool:
    """Return whether a call's result depends only on its arguments, as far as its name shows."""
    if isinstance(maker, External):
        is_class = last_part(maker.full_name)[:1].isupper() or maker.full_name in _VALUE_MAKERS
        return is_class and (is_constant or library_of(maker.full_name) in STDLIB_MODULES)
    if isinstance(maker, FunctionBinding):
        return is_constant and not follows("gets_setting", maker.name)
    return isinstance(maker, ClassBinding) and not is_sentinel(maker)


def _is_filled_later(node: ast.expr) -> bool:
    """Return whether it is an empty container, which at module level is usually a registry."""
    return ast.unparse(node) in ("[]", "{}", "list()", "dict()", "set()")
