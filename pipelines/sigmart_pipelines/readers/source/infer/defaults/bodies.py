"""Finds the constant with which a function's body replaces a sentinel such as None.

The body is read from the top, assuming that the argument was omitted. The sentinel is followed into
other variables, into attributes of `self`, and into calls of the library's own functions.
"""

import ast
import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import cast

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.infer.defaults.announcements import find_announced_default
from sigmart_pipelines.readers.source.infer.defaults.assumption import Assumption
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder, EffectiveValue
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding, Target
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

_MAX_CALLS = 5
_TEST_AFTER = re.compile(r" +(?:is|or|[=!]=|in|not in)\b| [=!]= ")
_COMPARISON = re.compile(r" (?:is|[=!]=|in|not in) ")
_ASSIGNED = re.compile(r"(?:^[ \t]*+|for )([\w., ]+?)(?:(?::[^=\n]+)? *[-+*/|]?= | in )", re.M)


class _Unresolved(Enum):
    COMPUTED = "the sentinel is replaced by a value that is not a single constant"


Outcome = EffectiveValue | _Unresolved | None  # None means that the sentinel is never replaced


def find_replacement(
    linker: Linker, definition: FunctionBinding | ClassBinding, param: str, sentinel: str
) -> EffectiveValue | None:
    """Find the constant that replaces the sentinel, which is a literal or an object's full name."""
    outcome = trace_sentinel(linker, definition, param, sentinel)
    return outcome if isinstance(outcome, EffectiveValue) else None


def trace_sentinel(
    linker: Linker, definition: FunctionBinding | ClassBinding, param: str, sentinel: str
) -> Outcome:
    """Find whether the sentinel is replaced by a constant, by a computed value, or not at all."""
    if isinstance(definition, ClassBinding):  # a generated constructor stores each of its arguments
        return _trace_in_methods(linker, definition, f"self.{param}", sentinel)
    owner = definition.scope if isinstance(definition.scope, ClassBinding) else None
    return _trace_in_function(linker, definition, param, sentinel, owner, 0)


def is_forwarded(function: FunctionBinding, param: str) -> bool:
    """Return whether the body forwards the argument or tests its truth, but never for None."""
    code = function.code
    rests = [code[start + len(param) :][:16] for start in _find_mentions(code, param)]
    if any(_COMPARISON.match(rest) for rest in rests):
        return False
    return any(rest.startswith((",", ")")) for rest in rests) or _is_tested(code, param)


def is_stored_or_skipped(function: FunctionBinding, param: str) -> bool:
    """Return whether the body only stores the argument, or skips a step when it is None."""
    code = function.code
    sides = [
        (code[:start][-3:], code[start + len(param) :][:12])
        for start in _find_mentions(code, param)
    ]
    if any(after.startswith((" is None", " == None", " in ")) for _, after in sides):
        return False
    return any(before == " = " or after == " is not None" for before, after in sides)


def _trace_in_function(
    linker: Linker,
    function: FunctionBinding,
    name: str,
    sentinel: str,
    owner: ClassBinding | None,
    depth: int,
) -> Outcome:
    if depth > _MAX_CALLS or not _is_worth_parsing(function, name, sentinel):
        return None
    tracer = _BodyTracer(linker, function, name, sentinel, owner, depth)
    outcome = tracer.trace_block(function.statements()) or tracer.interim_none
    if not isinstance(outcome, EffectiveValue) and _is_tested(function.code, name):
        announced = find_announced_default(function, name.removeprefix("self."))
        outcome = announced if announced and announced.text != sentinel else outcome
    # A constructor that one of the methods calls is not followed into its own methods.
    is_stored = function.name == "__init__" and name[:5] != "self." and depth < _MAX_CALLS
    if outcome is None and owner and is_stored:
        for stored in sorted(alias for alias in tracer.assumption.aliases if alias[:5] == "self."):
            outcome = outcome or _trace_in_methods(linker, owner, stored, sentinel)
    return outcome


def _trace_in_methods(
    linker: Linker, class_: ClassBinding, attribute: str, sentinel: str
) -> Outcome:
    """Find what the class's methods use in place of a stored sentinel, if they all agree."""
    users = [method for method in _iter_methods(linker, class_) if attribute in method.body.text]
    users = [method for method in users if _find_mentions(method.code, attribute)]
    depth = _MAX_CALLS - 1
    if sentinel == "None" and len(users) > 1:  # follow calls only if None goes nowhere else
        users, depth = (
            [method for method in users if _is_tested(method.code, attribute)],
            _MAX_CALLS,
        )
    found = [
        _trace_in_function(linker, method, attribute, sentinel, class_, depth) for method in users
    ]
    values = [outcome for outcome in found if isinstance(outcome, EffectiveValue)]
    if _Unresolved.COMPUTED in found or len({value.text for value in values}) > 1:
        return _Unresolved.COMPUTED
    return values[0] if values else None


def _iter_methods(linker: Linker, class_: ClassBinding) -> Iterator[FunctionBinding]:
    for base in linker.mro(class_):
        for name, bindings in base.bindings.items() if isinstance(base, ClassBinding) else ():
            if isinstance(bindings[-1], FunctionBinding) and name not in (
                "__init__",
                "__setstate__",
            ):
                yield bindings[-1]


def _find_mentions(code: str, name: str) -> list[int]:
    """Find where the variable is used. A keyword or attribute of the same name does not count."""
    found, start = [], code.find(name)
    while start >= 0:
        end = start + len(name)
        before, after = code[start - 1 : start], code[end : end + 1]
        is_keyword = after == "=" and not code.startswith("==", end)
        if not (
            is_keyword
            or before == "."
            or any(char.isalnum() or char == "_" for char in before + after)
        ):
            found.append(start)
        start = code.find(name, end)
    return found


def _is_tested(code: str, name: str) -> bool:
    return any(
        _TEST_AFTER.match(code, start + len(name)) or code.endswith(("if ", "not "), 0, start)
        for start in _find_mentions(code, name)
    )


def _is_worth_parsing(function: FunctionBinding, name: str, sentinel: str) -> bool:
    """Return False if the text alone shows that nothing replaces the sentinel, as is usual."""
    code = function.code
    uses = len(_find_mentions(code, name))
    if uses < 2 or sentinel != "None" or function.name == "__init__":
        return uses > 0
    return _is_tested(code, name) or f"{name} = " in code or f" = {name}\n" in code


class _BodyTracer:
    """Follows a sentinel through one function body."""

    def __init__(
        self,
        linker: Linker,
        function: FunctionBinding,
        name: str,
        sentinel: str,
        owner: ClassBinding | None,
        depth: int,
    ) -> None:
        self.linker = linker
        self.function = function
        self.name = name
        self.owner = owner  # the class of `self`, which may be a subclass
        self.depth = depth
        self.params = {arg.name for arg in function.args}
        self.constants = ConstantFolder(linker, function, self.params)
        self.assumption = Assumption(self.constants, function, name, sentinel)
        # A None that replaced the sentinel, and may itself be replaced.
        self.interim_none: EffectiveValue | None = None

    def trace_block(self, statements: list[ast.stmt]) -> Outcome:
        """Follow the sentinel through the statements, until one of them replaces it."""
        for node in statements:
            if self._may_concern(node) and (outcome := self._trace_statement(node)):
                return outcome
        return None

    def _text(self, node: ast.stmt) -> str:
        return "\n".join(_lines(self.function)[node.lineno - 1 : node.end_lineno])

    def _may_concern(self, node: ast.stmt) -> bool:
        text = self._text(node)
        return any(alias in text for alias in self.assumption.aliases)

    def _trace_statement(self, node: ast.stmt) -> Outcome:
        match node:
            case ast.If():
                return self._trace_if(node)
            case ast.With(_, body) | ast.Try(body):
                return self.trace_block(body)
            case ast.Assign() | ast.AnnAssign():
                for target, value in _iter_assignments(node):
                    if outcome := self._trace_assignment(
                        target, value
                    ) or self._trace_inline_fallback(value):
                        return outcome
            case ast.Return(ast.expr() as value) | ast.Expr(value):
                return self._trace_inline_fallback(value) or self._trace_call(
                    value, is_rebound=False
                )
            case ast.For() | ast.While() | ast.AugAssign() if self._rebinds(node):
                return _Unresolved.COMPUTED
        return None

    def _trace_if(self, node: ast.If) -> Outcome:
        truth = self.assumption.evaluate_test(node.test)
        if truth is None:
            return _Unresolved.COMPUTED if self._rebinds(node) else None
        taken, other = (node.body, node.orelse) if truth else (node.orelse, node.body)
        assigned = {target for statement in taken for target, _ in _iter_assignments(statement)}
        if assigned & self.params - self.assumption.aliases - self.assumption.find_omitted_together(
            node.test
        ):
            # `if axis is None: x, axis = x.ravel(), 0` does more than choose a default.
            return _Unresolved.COMPUTED
        # `if n is None: size = 3` gives a default for `n` only together with `else: size = n`.
        for statement in _branch_statements(other) if assigned else ():
            for target, value in _iter_assignments(statement):
                if target in assigned and dotted_name(value) in self.assumption.aliases:
                    self.assumption.aliases.add(target)
        outcome = self.trace_block(taken)
        ends = taken and isinstance(taken[-1], ast.Return | ast.Raise)
        return outcome or (_Unresolved.COMPUTED if ends else None)

    def _trace_assignment(self, target: str, value: ast.expr) -> Outcome:
        chosen = self.assumption.select_branch(value)
        if dotted_name(chosen) in self.assumption.aliases:
            self.assumption.aliases.add(target)
            return None
        if target not in self.assumption.aliases and not self.assumption.falls_back(value):
            return self._trace_call(value, is_rebound=False)
        text = self.constants.fold_to_text(chosen)
        if text is None or self._uses_locals(chosen):
            return self._trace_call(chosen, is_rebound=True) or _Unresolved.COMPUTED
        if text == self.assumption.sentinel:
            return None
        found = EffectiveValue(
            text, "body", self.function.outline.file, self.function.line_of(chosen)
        )
        if text != "None":
            return found
        self.interim_none, self.assumption.sentinel, self.assumption.aliases = found, text, {target}
        return None

    def _trace_inline_fallback(self, value: ast.expr) -> Outcome:
        """Find the fallback in `run(n or 3)`, if that is the argument's only use."""
        uses = len(_find_mentions(self.function.code, self.name))
        for node in ast.walk(value) if uses <= 2 else ():
            is_choice = isinstance(node, ast.IfExp | ast.BoolOp) and self.assumption.falls_back(
                node
            )
            if is_choice and len(_find_mentions(ast.unparse(node), self.name)) == uses:
                return self._trace_assignment(self.name, cast(ast.expr, node))
        return None

    def _uses_locals(self, node: ast.expr) -> bool:
        """Return whether the expression uses a local variable, which may shadow a constant."""
        names = {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}
        return bool(names and names & _assigned_in(self.function.code))

    def _rebinds(self, node: ast.stmt) -> bool:
        return bool(self.assumption.aliases & _assigned_in(self._text(node)))

    def _trace_call(self, node: ast.expr, is_rebound: bool) -> Outcome:
        """Follow the sentinel into the function to which a call forwards it."""
        if not isinstance(node, ast.Call):
            return None
        # None has many meanings, so a callee's replacement counts only if this is the only use.
        must_be_only = self.assumption.sentinel == "None" and not is_rebound
        if must_be_only and len(_find_mentions(self.function.code, self.name)) > 1:
            return None
        aliases = self.assumption.aliases
        keys: list[int | str | None] = [
            *(
                index
                for index, argument in enumerate(node.args)
                if dotted_name(argument) in aliases
            ),
            *(keyword.arg for keyword in node.keywords if dotted_name(keyword.value) in aliases),
        ]
        if len(keys) != 1 or any(isinstance(argument, ast.Starred) for argument in node.args):
            return None
        callee, skipped, owner = self._resolve_callee(node.func)
        if not isinstance(callee, FunctionBinding):
            return None
        for position, arg in enumerate(callee.args, start=-skipped):
            if keys[0] in (position, arg.name) and not arg.kind.startswith("var"):
                sentinel, depth = self.assumption.sentinel, self.depth + 1
                return _trace_in_function(self.linker, callee, arg.name, sentinel, owner, depth)
        return None

    def _resolve_callee(self, node: ast.expr) -> tuple[Target | None, int, ClassBinding | None]:
        """Return the callee, the number of its bound parameters, and the class of `self`."""
        own = self.function.scope
        match node:
            case ast.Attribute(ast.Call(ast.Name("super")), name) if isinstance(own, ClassBinding):
                for base in self.linker.mro(own)[1:]:
                    if isinstance(base, ClassBinding) and name in base.bindings:
                        return self.linker.resolve_member(base, name), 1, self.owner
            case ast.Attribute(ast.Name("self" | "cls"), name) if self.owner:
                method = self.linker.resolve_member(self.owner, name)
                return method, "staticmethod" not in getattr(method, "decorators", ()), self.owner
        target = self.constants.resolve_name(node)
        if isinstance(target, ClassBinding):
            return self.linker.resolve_member(target, "__init__"), 1, target
        is_method = isinstance(target, FunctionBinding) and isinstance(target.scope, ClassBinding)
        is_bound = "classmethod" in getattr(target, "decorators", ())
        return target, is_bound, self.owner if is_method else None


@cached_for_library
def _lines(function: FunctionBinding) -> list[str]:
    return function.body.text.split("\n")


@lru_cache(maxsize=256)
def _assigned_in(code: str) -> set[str]:
    return {name.strip() for names in _ASSIGNED.findall(code) for name in names.split(",")}


def _branch_statements(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in statements:
        yield from _branch_statements(node.body + node.orelse) if type(node) is ast.If else [node]


def _iter_assignments(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Yield each name that the statement assigns, with its value."""
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return
    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
        names = target.elts if isinstance(target, ast.Tuple) else [target]
        values = [node.value] * len(names)
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            values = node.value.elts
        elif isinstance(target, ast.Tuple) and not isinstance(node.value, ast.Call):
            values = [ast.Starred(node.value)] * len(names)
        for name_node, value in zip(names, values, strict=False):
            if name := dotted_name(name_node):
                yield name, value
