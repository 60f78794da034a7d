"""Finds the constant with which a function's body replaces a sentinel such as None.

The body is read from the top, assuming that the argument was omitted. The sentinel is followed into
other variables, into attributes of `self`, and into calls of the library's own functions.
"""

import ast
from collections.abc import Iterator
from enum import Enum

from sigmart_pipelines.readers.records import Origin
from sigmart_pipelines.readers.source.expressions import short_name
from sigmart_pipelines.readers.source.infer.calls import find_forwardings, owner_of
from sigmart_pipelines.readers.source.infer.defaults.announcements import find_announced_default
from sigmart_pipelines.readers.source.infer.defaults.assumption import Assumption
from sigmart_pipelines.readers.source.infer.defaults.class_constants import find_initial_value
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder, EffectiveValue
from sigmart_pipelines.readers.source.infer.flow import Flow, find_uses, flow_of
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name, is_sentinel_string

_MAX_CALLS = 5
_MAX_OPT_IN_CALLS = 2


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
    return _trace_in_function(linker, definition, param, sentinel, owner_of(definition), 0)


def classify_none(function: FunctionBinding, param: str) -> Origin | None:
    """Say what the body does with a None that it does not replace, if it gives it no meaning."""
    if not find_uses(function, param):
        return None
    flow = flow_of(function)
    comparisons = [type(test.ops[0]) for test in flow.comparisons_of(param)]
    if not comparisons and (flow.is_passed(param) or flow.is_tested(param)):
        return "passed_on"
    only_skips = set(comparisons) <= {ast.IsNot, ast.NotEq, ast.NotIn}
    return "kept" if only_skips and (ast.IsNot in comparisons or flow.is_stored(param)) else None


def is_opt_in(linker: Linker, function: FunctionBinding, param: str, sentinel: str) -> bool:
    """Detect `if x is not MISSING: ...` with no `else`, here or in a function that gets `x`.

    Omitting such an argument differs from passing any value, whatever the docstring says.
    """
    places = {(function, param)}
    for _ in range(_MAX_OPT_IN_CALLS):
        places |= {
            (found.callee.function, found.param)
            for place, name in places
            for found in find_forwardings(linker, place, name, owner_of(place))
        }
    tests = [
        (flow_of(place), test)
        for place, name in places
        for test in flow_of(place).comparisons_of(name)
        if short_name(test.comparators[0]) == last_part(sentinel)
    ]
    return bool(tests) and all(_only_checks(flow, test) for flow, test in tests)


def _only_checks(flow: Flow, test: ast.Compare) -> bool:
    statement = flow.parent_of(test)
    if not isinstance(statement, ast.If) or statement.orelse or type(test.ops[0]) is not ast.IsNot:
        return False
    # A deprecated parameter warns when it is passed, and otherwise acts as documented.
    return not any(guard.test is test for _, step in flow.warnings for guard in step.guards)


def _may_replace(function: FunctionBinding, name: str, sentinel: str) -> bool:
    """Return False if the variable's uses show that nothing replaces the sentinel, as is usual."""
    uses = len(find_uses(function, name))
    if uses < 2 or sentinel != "None" or function.name == "__init__":
        return uses > 0
    flow = flow_of(function)
    return flow.is_tested(name) or bool(flow.writes_of(name)) or flow.is_stored(name)


def _trace_in_function(
    linker: Linker,
    function: FunctionBinding,
    name: str,
    sentinel: str,
    owner: ClassBinding | None,
    depth: int,
) -> Outcome:
    if depth > _MAX_CALLS or not _may_replace(function, name, sentinel):
        return None
    tracer = _BodyTracer(linker, function, name, sentinel, owner, depth)
    outcome = tracer.trace_block(tracer.flow.steps[0].block) or tracer.interim_none
    if not isinstance(outcome, EffectiveValue) and tracer.flow.is_tested(name):
        announced = find_announced_default(function, name.removeprefix("self."))
        outcome = announced if announced and announced.text != sentinel else outcome
    # A constructor that one of the methods calls is not followed into its own methods.
    is_stored = function.name == "__init__" and not name.startswith("self.") and depth < _MAX_CALLS
    if outcome is None and owner and is_stored:
        for stored in sorted(
            alias for alias in tracer.assumption.aliases if alias.startswith("self.")
        ):
            outcome = outcome or _trace_in_methods(linker, owner, stored, sentinel)
    return outcome


def _trace_in_methods(
    linker: Linker, class_: ClassBinding, attribute: str, sentinel: str
) -> Outcome:
    """Find what the class's methods use in place of a stored sentinel, if they all agree."""
    word = f".{last_part(attribute)}"
    candidates = [method for method in _iter_methods(linker, class_) if word in method.body.text]
    users = [method for method in candidates if flow_of(method).uses_of(attribute)]
    depth = _MAX_CALLS - 1
    if sentinel == "None" and len(users) > 1:  # follow calls only if None goes nowhere else
        users, depth = (
            [method for method in users if flow_of(method).is_tested(attribute)],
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
        self.flow = flow_of(function)
        self.params = function.params
        self.constants = ConstantFolder(linker, function, self.params)
        self.assumption = Assumption(self.constants, function, name, sentinel)
        # A None that replaced the sentinel, and may itself be replaced.
        self.interim_none: EffectiveValue | None = None

    def trace_block(self, statements: list[ast.stmt]) -> Outcome:
        """Follow the sentinel through the statements, until one of them replaces it."""
        position: int | None = -1
        while position is not None:
            if position >= 0 and (outcome := self._trace_statement(statements[position])):
                return outcome
            position = self.flow.next_mention(self.assumption.aliases, statements, position)
        return None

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
                    ) or self._trace_inline_fallback(node):
                        return outcome
            case ast.Return(ast.expr() as value) | ast.Expr(value):
                return self._trace_inline_fallback(node) or self._trace_call(
                    value, is_rebound=False
                )
            case ast.For() | ast.While() | ast.AugAssign() if self._rebinds(node):
                return _Unresolved.COMPUTED
        return None

    def _trace_if(self, node: ast.If) -> Outcome:
        truth = self.assumption.decide(node.test)
        if truth is None:
            return _Unresolved.COMPUTED if self._rebinds(node) else None
        taken, other = (node.body, node.orelse) if truth else (node.orelse, node.body)
        assigned = {target for statement in taken for target, _ in _iter_assignments(statement)}
        if (
            (self.params.keys() & assigned)
            - self.assumption.aliases
            - self.assumption.find_omitted_together(node.test)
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
            replaced = self._trace_call(chosen, is_rebound=True) or self._trace_attribute(chosen)
            return replaced or _Unresolved.COMPUTED
        if text == self.assumption.sentinel:
            return None
        found = EffectiveValue(
            text, "body", self.function.outline.file, self.function.line_of(chosen)
        )
        if text != "None":
            return found
        self.interim_none, self.assumption.sentinel, self.assumption.aliases = found, text, {target}
        return None

    def _trace_inline_fallback(self, statement: ast.stmt) -> Outcome:
        """Find the fallback in `run(n or 3)`, if that is the argument's only use."""
        uses = self.flow.uses_of(self.name)
        if not uses or len(uses) > 2 or any(use.step.node is not statement for use in uses):
            return None
        for use in uses:
            choice = self.flow.parent_of(use.node)
            if isinstance(choice, ast.IfExp | ast.BoolOp) and self.assumption.falls_back(choice):
                inside = set(ast.walk(choice))
                if all(other.node in inside for other in uses):
                    return self._trace_assignment(self.name, choice)
        return None

    def _uses_locals(self, node: ast.expr) -> bool:
        """Return whether the expression uses a local variable, which may shadow a constant."""
        names = (child.id for child in ast.walk(node) if isinstance(child, ast.Name))
        return any(map(self.flow.writes_of, names))

    def _rebinds(self, node: ast.stmt) -> bool:
        return self.flow.is_assigned_in(self.assumption.aliases, node)

    def _trace_call(self, node: ast.expr, is_rebound: bool) -> Outcome:
        """Follow the sentinel into the function to which a call forwards it."""
        if not isinstance(node, ast.Call):
            return None
        # None has many meanings, so a callee's replacement counts only if this is the only use.
        must_be_only = self.assumption.sentinel == "None" and not is_rebound
        if must_be_only and len(self.flow.uses_of(self.name)) > 1:
            return None
        found = [
            forwarding
            for alias in self.assumption.aliases
            for forwarding in find_forwardings(self.linker, self.function, alias, self.owner)
            if forwarding.call is node
        ]
        if len(found) != 1:
            return None
        (callee, _, owner), param = found[0].callee, found[0].param
        sentinel = self.assumption.sentinel
        return _trace_in_function(self.linker, callee, param, sentinel, owner, self.depth + 1)

    def _trace_attribute(self, node: ast.expr) -> EffectiveValue | None:
        """Find the initial value of `self.size`, for a body that falls back to that attribute."""
        match node:
            case ast.Attribute(ast.Name("self"), name) if self.owner:
                if (found := find_initial_value(self.linker, self.owner, name)) is None:
                    return None
                constructor, value = found
                text = ConstantFolder(self.linker, constructor).fold_to_text(value)
                if text not in (None, "None") and not is_sentinel_string(text or ""):
                    place = (constructor.outline.file, constructor.line)
                    return EffectiveValue(text or "", "attribute", *place)
        return None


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
