"""Computes a function's variables for a call that omits all optional arguments."""

import ast
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sigmart_pipelines.readers.source.expressions import bind_arguments, parse_cached
from sigmart_pipelines.readers.source.infer.calls import is_set_by_methods
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder, is_sentinel
from sigmart_pipelines.readers.source.infer.flow import Step, Use, flow_of
from sigmart_pipelines.readers.source.model import ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, Evaluator, Named
from sigmart_pipelines.readers.syntax.values import default_from_text, dotted_name

_MAX_LOOK_UPS = 200


@dataclass
class Premises:
    """What the values that were computed for one call depend on."""

    conditions: dict[str, str] = field(default_factory=dict)  # by parameter, as `size is None`
    sentinels: set[str] = field(default_factory=set)  # the full names of those that were met
    look_ups_left: int = _MAX_LOOK_UPS


class CallSite(NamedTuple):
    """The call from which a function gets its arguments."""

    caller: "Variables"
    call: ast.Call
    bound: int  # how many leading parameters the call does not pass


class Variables(Evaluator):
    """Evaluates expressions in one body, by finding the assignment that reaches each variable.

    The outermost function has no `site`, and its parameters hold their defaults. A method that uses
    what a `constructor` stored has no known arguments.
    """

    def __init__(
        self,
        linker: Linker,
        function: FunctionBinding,
        owner: ClassBinding | None,
        site: CallSite | None = None,
        constructor: "Variables | None" = None,
        knows_arguments: bool = True,
    ) -> None:
        self.linker = linker
        self.function = function
        self.owner = owner  # the class of `self`, which may be a subclass
        self.site = site
        self.constructor = constructor
        self.knows_arguments = knows_arguments
        self.flow = flow_of(function)
        self.constants = ConstantFolder(linker, function, function.params)
        outer = site.caller if site else constructor
        self.premises: Premises = outer.premises if outer else Premises()

    def is_variable(self, node: ast.expr) -> bool:
        """Return whether it is a parameter, a local variable or an attribute of `self`."""
        root = (dotted_name(node) or "").partition(".")[0]
        return root in self.flow.params or bool(self.flow.writes_of(root))

    def decide(self, test: ast.expr) -> bool | None:
        """Decide a test of variables. Even a constant may be a setting that users change."""
        subject = find_subject(test)
        return super().decide(test) if subject is None or self.is_variable(subject) else None

    def evaluate(self, node: ast.expr) -> Any:
        """Return the value of an expression. A module's table may change after the import."""
        if isinstance(node, ast.Subscript) and not self.is_variable(node.value):
            return UNKNOWN
        return super().evaluate(node)

    def look_up(self, node: ast.Name | ast.Attribute | ast.Call) -> Any:
        """Return the value of a variable, a constant or a sentinel."""
        self.premises.look_ups_left -= 1
        if self.premises.look_ups_left < 0:
            return UNKNOWN
        if not self.is_variable(node):
            return UNKNOWN if isinstance(node, ast.Call) else self._fold(self.constants, node)
        name = dotted_name(node) or ""
        use = next((use for use in self.flow.uses_of(name) if use.node is node), None)
        value = self._find_reaching(name, use) if use else UNKNOWN
        return UNKNOWN if isinstance(value, list | dict | set) else value  # it may be filled later

    def _fold(self, constants: ConstantFolder, node: ast.expr) -> Any:
        if (target := constants.resolve_name(node)) and is_sentinel(target):
            self.premises.sentinels.add(name := self.linker.public_name(target))
            return Named(name)
        return constants.evaluate(node)

    def _find_reaching(self, name: str, use: Use) -> Any:
        uses = self.flow.uses_of(name)
        writes = self.flow.writes_of(name)
        if writes and (use.step.is_nested or any(not guard.test for guard in use.step.guards)):
            return UNKNOWN  # in a loop or an inner function, a later assignment may come first
        earlier = set(uses[: uses.index(use)])
        for write in reversed(writes):
            if write in earlier and write.step is not use.step:
                runs = self._runs_before(write.step, use.step)
                if runs is not False:
                    return self._evaluate_write(write) if runs else UNKNOWN
        if name in self.flow.params:
            return self._find_argument(name)
        return self._find_attribute(use.node) if name.startswith("self.") else UNKNOWN

    def _runs_before(self, write: Step, read: Step) -> bool | None:
        if write.is_nested:
            return None
        if write.block is not read.block and isinstance(write.block[-1], ast.Raise):
            return False
        shared = {guard.test: guard.truth for guard in read.guards}
        truths: set[bool | None] = set()
        for test, truth in write.guards:
            found = None if test is None else shared[test] if test in shared else self.decide(test)
            if found is not None and found != truth:
                return False
            truths.add(found)
        return None if None in truths else True

    def _evaluate_write(self, write: Use) -> Any:
        statement = self.flow.parent_of(write.node)
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        return self.evaluate(value) if value else UNKNOWN

    def _find_argument(self, name: str) -> Any:
        if not self.knows_arguments:
            return UNKNOWN
        if self.site:
            caller, call, bound = self.site
            if ast.Starred in map(type, call.args):
                return UNKNOWN
            args = (arg.name for arg in self.function.args[bound:] if "positional_" in arg.kind)
            if passed := bind_arguments(call, args).get(name):
                return caller.evaluate(passed)
            if any(keyword.arg is None for keyword in call.keywords):
                return UNKNOWN
        text = self.flow.params[name].default
        node = parse_cached(text) if text not in (None, "...") else None
        value = self._fold(ConstantFolder(self.linker, self.function), node) if node else UNKNOWN
        if value is not UNKNOWN and not self.site:
            is_single = value is None or isinstance(value, bool | Named)
            written = default_from_text(text or "").value
            self.premises.conditions[name] = f"{name} {'is' if is_single else '=='} {written}"
        return value

    def _find_attribute(self, node: ast.Name | ast.Attribute) -> Any:
        """Find what the constructors stored, if no other method assigns the attribute."""
        name, found, inner = dotted_name(node) or "", None, None
        constructor = self.constructor
        while constructor and constructor.function.name == "__init__":
            if writes := constructor.flow.writes_of(name):
                # A subclass's assignment wins only if it follows the call of its base.
                is_last = not found or (inner and writes[-1].node.lineno > inner.call.lineno)
                if writes[-1].step.guards or not is_last:
                    return UNKNOWN
                found = constructor, writes[-1]
            inner = constructor.site
            constructor = inner.caller if inner else None
        if found is None:
            return UNKNOWN if self.flow.writes_of(name) else self.constants.evaluate(node)
        if not self.owner or is_set_by_methods(self.linker, self.owner, name.removeprefix("self.")):
            return UNKNOWN
        return found[0]._evaluate_write(found[1])


def find_subject(test: ast.expr) -> ast.expr | None:
    """Return what a test is about. None if it only combines other tests."""
    match test:
        case ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return None
        case ast.Compare(subject) | ast.Call(ast.Name(), [subject, *_]):
            return subject
    return test
