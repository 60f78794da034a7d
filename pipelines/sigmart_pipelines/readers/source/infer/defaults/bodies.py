"""Finds the constant with which a function's body replaces a sentinel such as None.

The body is read from the top, assuming that the argument was omitted. The sentinel is followed into
other variables, into attributes of `self`, and into calls of the library's own functions. Where the
result depends on other optional arguments, they are assumed to be omitted too.
"""

import ast
from collections.abc import Iterator
from functools import cached_property

from sigmart_pipelines.readers.source.expressions import called_name, string_value, walk
from sigmart_pipelines.readers.source.infer.calls import (
    Forwarding,
    find_forwardings,
    iter_methods,
    owner_of,
)
from sigmart_pipelines.readers.source.infer.defaults.announcements import find_announced_default
from sigmart_pipelines.readers.source.infer.defaults.assumption import Assumption
from sigmart_pipelines.readers.source.infer.defaults.class_constants import find_initial_value
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder, EffectiveValue
from sigmart_pipelines.readers.source.infer.defaults.omitted import CallSite, Variables
from sigmart_pipelines.readers.source.infer.defaults.outcomes import (
    COMPUTED,
    Computed,
    Outcome,
    add_conditions,
    combine,
    combine_branches,
)
from sigmart_pipelines.readers.source.infer.defaults.settings import find_setting
from sigmart_pipelines.readers.source.infer.flow import find_uses, flow_of
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.evaluation import format_value
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name, is_sentinel_string

_MAX_CALLS = 5
_MAX_FORWARDINGS = 3
_MAX_OPEN_TESTS = 4  # around one another, of which both branches are read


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
        return _trace_in_methods(linker, definition, f"self.{param}", sentinel, None)
    is_keyword = param not in definition.params
    if not is_keyword and not _may_replace(definition, param, sentinel):
        return None
    variables = Variables(linker, definition, owner_of(definition))
    if is_keyword:
        return _trace_keyword(variables, param, sentinel)
    outcome = _trace_in_function(variables, param, sentinel, 0)
    if isinstance(outcome, EffectiveValue):  # that the argument itself is omitted is no condition
        others = (part for part in outcome.when if not part.startswith(f"{param} "))
        return outcome._replace(when=tuple(others))
    return outcome


def _may_replace(function: FunctionBinding, name: str, sentinel: str) -> bool:
    """Return False if the variable's uses show that nothing replaces the sentinel, as is usual."""
    uses = len(find_uses(function, name))
    if uses <= _MAX_FORWARDINGS or sentinel != "None" or function.name == "__init__":
        return uses > 0
    flow = flow_of(function)
    return flow.is_tested(name) or bool(flow.writes_of(name)) or flow.is_stored(name)


def _trace_keyword(variables: Variables, key: str, sentinel: str) -> Outcome:
    """Follow the sentinel from a statement such as `size = kwargs.pop("size", None)`."""
    for step in variables.flow.steps:
        for target, value in _iter_assignments(step.node):
            read = value.values[0] if isinstance(value, ast.BoolOp) else value
            if not isinstance(read, ast.Call) or called_name(read) not in ("pop", "get"):
                continue
            if read.args and string_value(read.args[0]) == key:
                tracer = _BodyTracer(variables, target, sentinel, 0)
                if not isinstance(value, ast.BoolOp):
                    return tracer.trace_block(step.block, step.position) or tracer.trace_stored()
                is_plain = isinstance(value.op, ast.Or) and sentinel == "None"
                rest = ast.BoolOp(value.op, [ast.Name(target), *value.values[1:]])
                return tracer.trace_assignment(target, rest) if is_plain else COMPUTED
    return None


def _trace_in_function(variables: Variables, name: str, sentinel: str, depth: int) -> Outcome:
    tracer = _BodyTracer(variables, name, sentinel, depth)
    outcome = tracer.trace_block(tracer.flow.steps[0].block) or tracer.interim_none
    if not isinstance(outcome, EffectiveValue) and tracer.flow.is_tested(name):
        announced = find_announced_default(variables.function, name.removeprefix("self."))
        if announced and announced.text != sentinel:
            outcome = COMPUTED if _is_of_another_object(variables) else announced
    return outcome or tracer.trace_stored() or (COMPUTED if tracer.may_be_replaced else None)


def _is_of_another_object(variables: Variables) -> bool:
    """Detect a method of an object that the call made. Its warning says nothing of the others."""
    maker = variables.constructor
    while maker and maker.site:
        maker = maker.site.caller
    return maker is not None and maker.function.name != "__init__"


def _trace_in_methods(
    linker: Linker, class_: ClassBinding, attribute: str, sentinel: str, stored_by: Variables | None
) -> Outcome:
    """Find what the class's methods use in place of a stored sentinel, if they all agree."""
    word = f".{last_part(attribute)}"
    candidates = [method for method in iter_methods(linker, class_) if word in method.body.text]
    users = [method for method in candidates if flow_of(method).uses_of(attribute)]
    depth = _MAX_CALLS - 1
    if sentinel == "None" and len(users) > 1:  # follow calls only if None goes nowhere else
        users, depth = (
            [method for method in users if flow_of(method).is_tested(attribute)],
            _MAX_CALLS,
        )
    found = []
    for method in users:
        variables = Variables(linker, method, class_, None, stored_by, knows_arguments=False)
        before = dict(variables.premises.conditions)
        found.append(_trace_in_function(variables, attribute, sentinel, depth))
        variables.premises.conditions = before
    return combine([outcome for outcome in found if outcome])


class _BodyTracer:
    """Follows a sentinel through one function body."""

    def __init__(self, variables: Variables, name: str, sentinel: str, depth: int) -> None:
        self.variables = variables
        self.linker = variables.linker
        self.function = variables.function
        self.flow = variables.flow
        self.premises = variables.premises
        self.name = name
        self.depth = depth
        self.assumption = Assumption(variables, name, sentinel)
        # A None that replaced the sentinel, and may itself be replaced.
        self.interim_none: EffectiveValue | None = None
        self.may_be_replaced = False  # it is, if some other argument is passed
        self._open_tests = 0

    def trace_block(self, statements: list[ast.stmt], after: int = -1) -> Outcome:
        """Follow the sentinel through the statements, until one of them replaces it."""
        position = self.flow.next_mention(self.assumption.aliases, statements, after)
        while position is not None:
            if outcome := self._trace_statement(statements[position]):
                return outcome
            position = self.flow.next_mention(self.assumption.aliases, statements, position)
        return None

    def trace_stored(self) -> Outcome:
        """Follow a sentinel that a constructor stores into the methods that use it."""
        # A constructor that one of the methods calls is not followed into its own methods.
        owner, sentinel = self.variables.owner, self.assumption.sentinel
        if not owner or self.function.name != "__init__" or self.depth >= _MAX_CALLS:
            return None
        stored = sorted(alias for alias in self.assumption.aliases if alias.startswith("self."))
        found = (
            _trace_in_methods(self.linker, owner, attribute, sentinel, self.variables)
            for attribute in stored
        )
        return next(filter(None, found), None)

    def _trace_statement(self, node: ast.stmt) -> Outcome:
        match node:
            case ast.If():
                return self._trace_if(node)
            case ast.With(_, body) | ast.AsyncWith(_, body) | ast.Try(body):
                return self.trace_block(body)
            case ast.FunctionDef(_, args, body) | ast.AsyncFunctionDef(_, args, body):
                own = {arg.arg for arg in ast.walk(args) if isinstance(arg, ast.arg)}
                is_only_user = all(use.step.is_nested for use in self.flow.uses_of(self.name))
                if is_only_user and own.isdisjoint(self.assumption.aliases):
                    return self.trace_block(body)
            case ast.Assign() | ast.AnnAssign():
                for target, value in _iter_assignments(node):
                    outcome = self.trace_assignment(target, value)
                    if outcome := outcome or self._trace_inline_fallback(node):
                        return outcome
            case ast.Return(ast.expr() as value) | ast.Expr(value):
                return self._trace_inline_fallback(node) or self._trace_call(value)
            case ast.For() | ast.While() | ast.AugAssign() if self._rebinds(node):
                return COMPUTED
        return None

    def _trace_if(self, node: ast.If) -> Outcome:
        if (truth := self.assumption.decide(node.test)) is not None:
            return self._trace_branch(node, truth)
        rebinds, outcome = self._rebinds(node), None
        if self._open_tests >= _MAX_OPEN_TESTS:
            return COMPUTED if rebinds else None
        if rebinds or self._is_in_both_branches(node):
            outcomes = [self._try_branch(node, truth) for truth in (True, False)]
            # Unless both give it a value, the argument may matter in only one of the branches.
            if rebinds or (all(outcomes) and set(outcomes) != {COMPUTED}):
                outcome = combine_branches(self._describe(node.test), *outcomes) or COMPUTED
        if isinstance(outcome, EffectiveValue) or not (outcome or self._is_one_of_several(node)):
            return outcome
        if (truth := self.assumption.assume(node.test)) is None:
            return outcome
        self.may_be_replaced |= bool(outcome)
        return self._trace_branch(node, truth)

    def _is_one_of_several(self, node: ast.If) -> bool:
        """Detect `if a is None and b is None`, unless it only rejects the call."""
        is_joint = isinstance(node.test, ast.BoolOp) and not isinstance(node.body[-1], ast.Raise)
        return (
            is_joint
            and all(
                isinstance(part, ast.Compare) and isinstance(part.ops[0], ast.Is | ast.Eq)
                for part in getattr(node.test, "values", ())
            )
            and bool(_find_names(node.test) & self.assumption.aliases)
        )

    def _try_branch(self, node: ast.If, truth: bool) -> Outcome:
        """Trace a branch that may not run, and forget what it does to the variables."""
        assumption, conditions = self.assumption, dict(self.premises.conditions)
        state = set(assumption.aliases), assumption.sentinel, self.interim_none
        self._open_tests += 1
        outcome = self._trace_branch(node, truth)
        self._open_tests -= 1
        assumption.aliases, assumption.sentinel, self.interim_none = state
        self.premises.conditions = conditions
        return outcome

    def _trace_branch(self, node: ast.If, truth: bool) -> Outcome:
        taken, other = (node.body, node.orelse) if truth else (node.orelse, node.body)
        assigned = {target for statement in taken for target, _ in _iter_assignments(statement)}
        others = (self.flow.params.keys() & assigned) - self.assumption.aliases
        if others and others - _find_names(node.test):
            # `if axis is None: x, axis = x.ravel(), 0` does more than choose a default.
            return COMPUTED
        # `if n is None: size = 3` gives a default for `n` only together with `else: size = n`.
        for statement in _branch_statements(other) if assigned else ():
            for target, value in _iter_assignments(statement):
                if target in assigned and dotted_name(value) in self.assumption.aliases:
                    self.assumption.aliases.add(target)
        outcome = self.trace_block(taken)
        if outcome or not taken or not isinstance(taken[-1], ast.Return | ast.Raise):
            return outcome
        if isinstance(taken[-1], ast.Raise):
            return COMPUTED
        result = taken[-1].value
        if result is None or ast.unparse(result) in ("None", *self.assumption.aliases):
            self.assumption.aliases = set()  # the function ends without having replaced it
            return None
        # A helper's `if n is None: return 3` and `return n` choose a default for its caller.
        return self._find_value(result) if self._is_returned_if_passed() else COMPUTED

    def _is_returned_if_passed(self) -> bool:
        return self.variables.site is not None and (self.name, False) in self.function.body.results

    def trace_assignment(self, target: str, value: ast.expr) -> Outcome:
        """Follow the sentinel through an assignment, which may copy, forward or replace it."""
        aliases = self.assumption.aliases
        if target not in aliases and not self.assumption.falls_back(value):
            if dotted_name(value) in aliases:
                aliases.add(target)
            return self._trace_call(value)
        chosen = self.assumption.select_branch(value)
        if dotted_name(chosen) in aliases:
            self.may_be_replaced |= bool(self.premises.conditions)
            aliases.add(target)
            return None
        found = self._find_value(chosen)
        if not isinstance(found, EffectiveValue):
            return found
        if found.text == self.assumption.sentinel:
            return None
        if found.text != "None" or found.origin != "body":
            return found
        self.interim_none = found
        self.assumption.sentinel, self.assumption.aliases = found.text, {target}
        return None

    def _find_value(self, node: ast.expr) -> EffectiveValue | Computed:
        """Find the value of the expression that replaces the sentinel."""
        constants, names = self.variables.constants, _find_names(node)
        assigned = set(filter(self.flow.writes_of, names))  # which may shadow constants
        text = None if assigned else constants.fold_to_text(node) or constants.fold_call(node)
        if text is None and not names & self.assumption.aliases:
            text = format_value(self.variables.evaluate(node))
            is_sentinel = text in self.premises.sentinels or is_sentinel_string(text or "")
            text = None if is_sentinel or text == "None" else text
        if text is not None and not ("._" in text and text.replace(".", "").isidentifier()):
            place = (self.function.outline.file, self.function.line_of(node))
            return self._with_premises(EffectiveValue(text, "body", *place))
        outside = ConstantFolder(self.linker, self.function, {*self.flow.params, *assigned})
        if setting := find_setting(outside, node, self.variables.evaluate):
            return Computed(setting)
        if isinstance(node, ast.IfExp):
            found = (self.assumption.select_branch(part) for part in (node.body, node.orelse))
            tests = self._describe(node.test)
            return combine_branches(tests, *map(self._find_value, found)) or COMPUTED
        return self._trace_call(node, is_rebound=True) or self._trace_attribute(node) or COMPUTED

    def _with_premises(self, value: EffectiveValue) -> EffectiveValue:
        return add_conditions(value, *sorted(self.premises.conditions.values()))

    def _describe(self, test: ast.expr) -> tuple[str, str] | None:
        """Write a test and its negation, unless its names are those of another function."""
        if self.depth:
            return None
        test = (isinstance(test, ast.Name) and self.flow.value_of(test.id)) or test
        wrapped = "({})" if isinstance(test, ast.BoolOp | ast.IfExp) else "{}"
        return wrapped.format(ast.unparse(test)), ast.unparse(ast.UnaryOp(ast.Not(), test))

    def _trace_inline_fallback(self, statement: ast.stmt) -> Outcome:
        """Find the fallback in `run(n or 3)`, if that is the argument's only use."""
        uses = self.flow.uses_of(self.name)
        if not uses or len(uses) > 2 or any(use.step.node is not statement for use in uses):
            return None
        for use in uses:
            choice = self.flow.parent_of(use.node)
            if isinstance(choice, ast.IfExp | ast.BoolOp) and self.assumption.falls_back(choice):
                inside = set(walk(choice))
                if all(other.node in inside for other in uses):
                    return self.trace_assignment(self.name, choice)
        return None

    def _rebinds(self, node: ast.stmt) -> bool:
        return self.flow.is_assigned_in(self.assumption.aliases, node)

    def _is_in_both_branches(self, node: ast.If) -> bool:
        """Return whether both branches mention the sentinel, and so may agree on a value."""
        blocks = (node.body, node.orelse)
        found = (self.flow.next_mention(self.assumption.aliases, block, -1) for block in blocks)
        return None not in found

    def _trace_call(self, node: ast.expr, is_rebound: bool = False) -> Outcome:
        """Follow the sentinel into the function to which a call forwards it."""
        node = node.value if isinstance(node, ast.Await) else node
        if not isinstance(node, ast.Call) or self.depth >= _MAX_CALLS:
            return None
        is_none = self.assumption.sentinel == "None"
        if is_none and not is_rebound and len(self.flow.uses_of(self.name)) > 1:
            return self._agreed_outcome
        found = self._list_forwardings(node)
        return self._trace_callee(found[0]) if len(found) == 1 else None

    @cached_property
    def _agreed_outcome(self) -> Outcome:
        """What the callees make of a None. It has many meanings, so all of its uses must agree."""
        uses = self.flow.uses_of(self.name)
        if len(uses) > _MAX_FORWARDINGS or self.flow.is_tested(self.name):
            return None
        found = self._list_forwardings()
        outcomes = [*map(self._trace_callee, found)] if len(found) == len(uses) else []
        return combine(outcomes) if set(outcomes) - {None, COMPUTED} else None

    def _list_forwardings(self, only: ast.Call | None = None) -> list[Forwarding]:
        owner = self.variables.owner
        return [
            forwarding
            for alias in sorted(self.assumption.aliases)
            for forwarding in find_forwardings(self.linker, self.function, alias, owner, only)
        ]

    def _trace_callee(self, forwarding: Forwarding) -> Outcome:
        call, (callee, bound, owner), param, _ = forwarding
        if not _may_replace(callee, param, self.assumption.sentinel):
            return None
        is_same_object = owner is self.variables.owner and callee.name != "__init__"
        constructor = self.variables.constructor if is_same_object else None
        site, before = CallSite(self.variables, call, bound), dict(self.premises.conditions)
        variables = Variables(self.linker, callee, owner, site, constructor)
        outcome = _trace_in_function(variables, param, self.assumption.sentinel, self.depth + 1)
        self.premises.conditions = before
        return outcome

    def _trace_attribute(self, node: ast.expr) -> EffectiveValue | None:
        """Find the initial value of `self.size`, for a body that falls back to that attribute."""
        match node:
            case ast.Attribute(ast.Name("self"), name) if owner := self.variables.owner:
                if (found := find_initial_value(self.linker, owner, name)) is None:
                    return None
                constructor, value = found
                text = ConstantFolder(self.linker, constructor).fold_to_text(value)
                if text not in (None, "None") and not is_sentinel_string(text or ""):
                    place = (constructor.outline.file, constructor.line)
                    return self._with_premises(EffectiveValue(text or "", "attribute", *place))
        return None


def _find_names(node: ast.expr) -> set[str]:
    """List the variables in an expression, and their attributes."""
    found = (child for child in walk(node) if isinstance(child, ast.Name | ast.Attribute))
    return set(filter(None, map(dotted_name, found)))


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
