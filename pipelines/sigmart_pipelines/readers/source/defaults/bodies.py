"""Finds the constant that a function's body puts in place of a stand-in such as None.

The body is read from the top, on the one assumption that the argument was left out. The stand-in
is followed into other variables, onto `self`, and into the library's own functions.
"""

import ast
import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import cast

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.defaults.announcements import announced
from sigmart_pipelines.readers.source.defaults.assumption import Assumption
from sigmart_pipelines.readers.source.defaults.constants import Constants, Value
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Class, Function, Target
from sigmart_pipelines.readers.syntax.values import dotted_name

_MAX_CALLS = 5
_TEST_AFTER = re.compile(r" +(?:is|or|[=!]=|in|not in)\b| [=!]= ")
_ASKS_FOR_NONE = re.compile(r" (?:is|[=!]=|in|not in) ")
_ASSIGNED = re.compile(r"(?:^[ \t]*+|for )([\w., ]+?)(?:(?::[^=\n]+)? *[-+*/|]?= | in )", re.M)


class _Ending(Enum):
    COMPUTED = "the stand-in gives way to something that is not one constant"


Outcome = Value | _Ending | None  # None: the stand-in is still in place


def replacement(
    linker: Linker, described: Function | Class, param: str, marker: str
) -> Value | None:
    """`marker` is the stand-in: a literal, or the full name of a sentinel."""
    outcome = outcome_of(linker, described, param, marker)
    return outcome if isinstance(outcome, Value) else None


def outcome_of(linker: Linker, described: Function | Class, param: str, marker: str) -> Outcome:
    if isinstance(described, Class):  # a generated constructor stores each of its arguments
        return _in_methods(linker, described, f"self.{param}", marker)
    owner = described.scope if isinstance(described.scope, Class) else None
    return _in_function(linker, described, param, marker, owner, 0)


def is_passed_on(function: Function, param: str) -> bool:
    """Whether the body never asks if the argument is None, but hands it on or tests its truth."""
    code = function.code
    rests = [code[start + len(param) :][:16] for start in _mentions(code, param)]
    if any(_ASKS_FOR_NONE.match(rest) for rest in rests):
        return False
    return any(rest.startswith((",", ")")) for rest in rests) or _is_tested(code, param)


def is_kept(function: Function, param: str) -> bool:
    """Whether the body stores the argument or skips a step for None, and does nothing for None."""
    code = function.code
    sides = [
        (code[:start][-3:], code[start + len(param) :][:12]) for start in _mentions(code, param)
    ]
    if any(after.startswith((" is None", " == None", " in ")) for _, after in sides):
        return False
    return any(before == " = " or after == " is not None" for before, after in sides)


def _in_function(
    linker: Linker, function: Function, name: str, marker: str, owner: Class | None, depth: int
) -> Outcome:
    if depth > _MAX_CALLS or not _is_worth_parsing(function, name, marker):
        return None
    reading = _Reading(linker, function, name, marker, owner, depth)
    outcome = reading.block(function.statements()) or reading.interim_none
    if not isinstance(outcome, Value) and _is_tested(function.code, name):
        said = announced(function, name.removeprefix("self."))
        outcome = said if said and said.text != marker else outcome
    # A constructor that one of the methods calls is not followed into its own methods.
    is_stored = function.name == "__init__" and name[:5] != "self." and depth < _MAX_CALLS
    if outcome is None and owner and is_stored:
        for stored in sorted(alias for alias in reading.assumed.holders if alias[:5] == "self."):
            outcome = outcome or _in_methods(linker, owner, stored, marker)
    return outcome


def _in_methods(linker: Linker, class_: Class, attribute: str, marker: str) -> Outcome:
    """What the methods that look at a stored argument put in its place, if they agree."""
    users = [method for method in _methods(linker, class_) if attribute in method.body.text]
    users = [method for method in users if _mentions(method.code, attribute)]
    depth = _MAX_CALLS - 1
    if marker == "None" and len(users) > 1:  # another function decides only if it alone gets None
        users, depth = (
            [method for method in users if _is_tested(method.code, attribute)],
            _MAX_CALLS,
        )
    found = [_in_function(linker, method, attribute, marker, class_, depth) for method in users]
    values = [outcome for outcome in found if isinstance(outcome, Value)]
    if _Ending.COMPUTED in found or len({value.text for value in values}) > 1:
        return _Ending.COMPUTED
    return values[0] if values else None


def _methods(linker: Linker, class_: Class) -> Iterator[Function]:
    for base in linker.mro(class_):
        for name, bindings in base.bindings.items() if isinstance(base, Class) else ():
            if isinstance(bindings[-1], Function) and name not in ("__init__", "__setstate__"):
                yield bindings[-1]


def _mentions(code: str, name: str) -> list[int]:
    """Where the variable is used; a keyword or an attribute of the same name does not count."""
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
        for start in _mentions(code, name)
    )


def _is_worth_parsing(function: Function, name: str, marker: str) -> bool:
    """False where the text alone shows that nothing replaces the stand-in. Most bodies end here."""
    code = function.code
    uses = len(_mentions(code, name))
    if uses < 2 or marker != "None" or function.name == "__init__":
        return uses > 0
    return _is_tested(code, name) or f"{name} = " in code or f" = {name}\n" in code


class _Reading:
    """One pass over one body."""

    def __init__(
        self,
        linker: Linker,
        function: Function,
        name: str,
        marker: str,
        owner: Class | None,
        depth: int,
    ) -> None:
        self.linker = linker
        self.function = function
        self.name = name
        self.owner = owner  # the class of `self`, which may be below the function's own
        self.depth = depth
        self.params = {arg.name for arg in function.args}
        self.constants = Constants(linker, function, self.params)
        self.assumed = Assumption(self.constants, function, name, marker)
        self.interim_none: Value | None = None  # put in the stand-in's place; may give way too

    def block(self, statements: list[ast.stmt]) -> Outcome:
        for node in statements:
            if self._may_concern(node) and (outcome := self._statement(node)):
                return outcome
        return None

    def _text(self, node: ast.stmt) -> str:
        return "\n".join(_lines(self.function)[node.lineno - 1 : node.end_lineno])

    def _may_concern(self, node: ast.stmt) -> bool:
        text = self._text(node)
        return any(alias in text for alias in self.assumed.holders)

    def _statement(self, node: ast.stmt) -> Outcome:
        match node:
            case ast.If():
                return self._if(node)
            case ast.With(_, body) | ast.Try(body):
                return self.block(body)
            case ast.Assign() | ast.AnnAssign():
                for target, value in _assignments(node):
                    if outcome := self._assign(target, value) or self._inline(value):
                        return outcome
            case ast.Return(ast.expr() as value) | ast.Expr(value):
                return self._inline(value) or self._passed_on(value, is_rebound=False)
            case ast.For() | ast.While() | ast.AugAssign() if self._rebinds(node):
                return _Ending.COMPUTED
        return None

    def _if(self, node: ast.If) -> Outcome:
        truth = self.assumed.truth(node.test)
        if truth is None:
            return _Ending.COMPUTED if self._rebinds(node) else None
        taken, other = (node.body, node.orelse) if truth else (node.orelse, node.body)
        assigned = {target for statement in taken for target, _ in _assignments(statement)}
        if assigned & self.params - self.assumed.holders - self.assumed.left_out(node.test):
            # `if axis is None: x, axis = x.ravel(), 0` does more than choose a default.
            return _Ending.COMPUTED
        # `if n is None: size = 3` stands for `n` only beside `else: size = n`.
        for statement in _branch_statements(other) if assigned else ():
            for target, value in _assignments(statement):
                if target in assigned and dotted_name(value) in self.assumed.holders:
                    self.assumed.holders.add(target)
        outcome = self.block(taken)
        ends = taken and isinstance(taken[-1], ast.Return | ast.Raise)
        return outcome or (_Ending.COMPUTED if ends else None)

    def _assign(self, target: str, value: ast.expr) -> Outcome:
        chosen = self.assumed.chosen(value)
        if dotted_name(chosen) in self.assumed.holders:
            self.assumed.holders.add(target)
            return None
        if target not in self.assumed.holders and not self.assumed.falls_back(value):
            return self._passed_on(value, is_rebound=False)
        text = self.constants.text_of(chosen)
        if text is None or self._uses_locals(chosen):
            return self._passed_on(chosen, is_rebound=True) or _Ending.COMPUTED
        if text == self.assumed.marker:
            return None
        found = Value(text, "body", self.function.outline.file, self.function.line_of(chosen))
        if text != "None":
            return found
        self.interim_none, self.assumed.marker, self.assumed.holders = found, text, {target}
        return None

    def _inline(self, value: ast.expr) -> Outcome:
        """The fallback in `run(n or 3)`, if the function has no other use for the argument."""
        uses = len(_mentions(self.function.code, self.name))
        for node in ast.walk(value) if uses <= 2 else ():
            is_choice = isinstance(node, ast.IfExp | ast.BoolOp) and self.assumed.falls_back(node)
            if is_choice and len(_mentions(ast.unparse(node), self.name)) == uses:
                return self._assign(self.name, cast(ast.expr, node))
        return None

    def _uses_locals(self, node: ast.expr) -> bool:
        """Whether a name in it, though the module has one like it, is a local variable."""
        names = {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}
        return bool(names and names & _assigned_in(self.function.code))

    def _rebinds(self, node: ast.stmt) -> bool:
        return bool(self.assumed.holders & _assigned_in(self._text(node)))

    def _passed_on(self, node: ast.expr, is_rebound: bool) -> Outcome:
        """What the function that gets the stand-in puts in its place."""
        if not isinstance(node, ast.Call):
            return None
        # None means many things, so another function decides only if it alone gets it.
        must_be_only = self.assumed.marker == "None" and not is_rebound
        if must_be_only and len(_mentions(self.function.code, self.name)) > 1:
            return None
        holders = self.assumed.holders
        keys: list[int | str | None] = [
            *(
                index
                for index, argument in enumerate(node.args)
                if dotted_name(argument) in holders
            ),
            *(keyword.arg for keyword in node.keywords if dotted_name(keyword.value) in holders),
        ]
        if len(keys) != 1 or any(isinstance(argument, ast.Starred) for argument in node.args):
            return None
        callee, skipped, owner = self._callee(node.func)
        if not isinstance(callee, Function):
            return None
        for position, arg in enumerate(callee.args, start=-skipped):
            if keys[0] in (position, arg.name) and not arg.kind.startswith("var"):
                marker, depth = self.assumed.marker, self.depth + 1
                return _in_function(self.linker, callee, arg.name, marker, owner, depth)
        return None

    def _callee(self, node: ast.expr) -> tuple[Target | None, int, Class | None]:
        """The function, how many of its parameters are bound already, and the class of `self`."""
        own = self.function.scope
        match node:
            case ast.Attribute(ast.Call(ast.Name("super")), name) if isinstance(own, Class):
                for base in self.linker.mro(own)[1:]:
                    if isinstance(base, Class) and name in base.bindings:
                        return self.linker.member(base, name), 1, self.owner
            case ast.Attribute(ast.Name("self" | "cls"), name) if self.owner:
                method = self.linker.member(self.owner, name)
                return method, "staticmethod" not in getattr(method, "decorators", ()), self.owner
        target = self.constants.target_of(node)
        if isinstance(target, Class):
            return self.linker.member(target, "__init__"), 1, target
        is_method = isinstance(target, Function) and isinstance(target.scope, Class)
        is_bound = "classmethod" in getattr(target, "decorators", ())
        return target, is_bound, self.owner if is_method else None


@cached_for_library
def _lines(function: Function) -> list[str]:
    return function.body.text.split("\n")


@lru_cache(maxsize=256)
def _assigned_in(code: str) -> set[str]:
    return {name.strip() for names in _ASSIGNED.findall(code) for name in names.split(",")}


def _branch_statements(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in statements:
        yield from _branch_statements(node.body + node.orelse) if type(node) is ast.If else [node]


def _assignments(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each name that the statement assigns, with its value."""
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
