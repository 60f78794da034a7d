"""The data flow of one function body: its statements, their conditions, and each variable's uses.

Every fact about what a body does with a parameter is read from here, so comments and formatting
cannot affect it.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import child_fields, is_warning_call
from sigmart_pipelines.readers.source.model import FunctionBinding, memoized
from sigmart_pipelines.readers.syntax.naming import last_part

_EQUALITY = (ast.Is, ast.IsNot, ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_BLOCKS = ("body", "orelse", "finalbody")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Guard(NamedTuple):
    """A condition under which a statement runs. `test` is None in a loop or an `except`."""

    test: ast.expr | None
    truth: bool = True


@dataclass(eq=False, slots=True)
class Step:
    """A statement, with its place in the body."""

    node: ast.stmt
    guards: tuple[Guard, ...]  # of the enclosing statements
    exits: tuple[Guard, ...]  # what must hold for it not to be skipped by an earlier `return`
    block: list[ast.stmt]
    position: int
    outer: "Step | None"
    is_nested: bool  # in an inner function or class


@dataclass(eq=False, slots=True)
class Use:
    """One mention of a variable, or of an attribute of a variable, such as `self.size`."""

    node: ast.Name | ast.Attribute
    step: Step


class Flow:
    """What one body does. The statements are indexed at once, and the expressions on demand."""

    def __init__(self, function: FunctionBinding) -> None:
        self.params = function.params
        self.all_steps: list[Step] = []
        self._add_block(function.statements(), (), (), None, False)
        self.steps = [step for step in self.all_steps if not step.is_nested]
        self._parents: dict[ast.AST, ast.AST] = {}

    def _add_block(
        self,
        block: list[ast.stmt],
        guards: tuple[Guard, ...],
        exits: tuple[Guard, ...],
        outer: Step | None,
        is_nested: bool,
    ) -> bool:
        """Add a block's statements. Return whether one of them may return."""
        returns = False
        for position, node in enumerate(block):
            step = Step(node, guards, exits, block, position, outer, is_nested)
            self.all_steps.append(step)
            if not hasattr(node, "body") and not isinstance(node, ast.Match):
                returns |= isinstance(node, ast.Return)
                continue
            is_definition = isinstance(node, _DEFINITIONS)
            found = [
                self._add_block(inner, guards + extra, exits, step, is_nested or is_definition)
                for inner, extra in _inner_blocks(node)
            ]
            if any(found) and not is_definition:
                returns = True
                is_plain = isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return)
                exit_ = Guard(node.test, False) if is_plain else Guard(None)  # type: ignore[attr-defined]
                exits = (*exits[-7:], exit_)  # the limit keeps a long chain of returns linear
        return returns

    @cached_property
    def uses(self) -> dict[str, list[Use]]:
        """The uses of each variable and of each `variable.attribute`, in statement order."""
        uses: dict[str, list[Use]] = defaultdict(list)
        parents = self._parents
        for step in self.all_steps:
            waiting: list[ast.AST] = [step.node]
            for node in waiting:
                for field in _expression_fields(node.__class__):  # type: ignore[arg-type]
                    value = getattr(node, field)
                    for child in value if type(value) is list else (value,):
                        if isinstance(child, ast.AST) and type(child) is not ast.Constant:
                            parents[child] = node
                            if type(child) is ast.Name:
                                uses[child.id].append(Use(child, step))
                                continue
                            if type(child) is ast.Attribute and type(child.value) is ast.Name:
                                uses[f"{child.value.id}.{child.attr}"].append(Use(child, step))
                            waiting.append(child)
        return dict(uses)

    def uses_of(self, name: str) -> list[Use]:
        """List the reads and writes of a variable."""
        return self.uses.get(name, [])

    def parent_of(self, node: ast.AST) -> ast.AST | None:
        """Return the node that contains a use, or that contains one of its ancestors."""
        return self._parents.get(node)

    def writes_of(self, name: str) -> list[Use]:
        """List the assignments to a variable."""
        return [use for use in self.uses_of(name) if isinstance(use.node.ctx, ast.Store)]

    def comparisons_of(self, name: str) -> Iterator[ast.Compare]:
        """Yield the tests of a variable with `is`, `==` or `in`, and their negations."""
        for use in self.uses_of(name):
            match parent := self._parents[use.node]:
                case ast.Compare(left, [op]) if left is use.node and isinstance(op, _EQUALITY):
                    yield parent

    def is_tested(self, name: str) -> bool:
        """Return whether the body compares the variable, or tests its truth."""
        return any(self.comparisons_of(name)) or any(map(self._tests_truth, self.uses_of(name)))

    def _tests_truth(self, use: Use) -> bool:
        match self._parents[use.node]:
            case ast.If(test) | ast.IfExp(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test):
                return test is use.node
            case parent:
                return isinstance(parent, ast.BoolOp)

    def is_stored(self, name: str) -> bool:
        """Return whether the variable's value is assigned, unchanged, to something else."""
        return any(
            isinstance(parent := self._parents[use.node], ast.Assign | ast.AnnAssign)
            and parent.value is use.node
            for use in self.uses_of(name)
        )

    def is_passed(self, name: str) -> bool:
        """Return whether the variable is an argument of a call, or an item of a container."""
        holders = (ast.Call, ast.keyword, ast.Tuple, ast.List, ast.Dict)
        return any(isinstance(self._parents[use.node], holders) for use in self.uses_of(name))

    def is_assigned_in(self, names: Iterable[str], statement: ast.stmt) -> bool:
        """Return whether the statement, or one inside it, assigns one of the variables."""
        writes = (use for name in names for use in self.writes_of(name))
        return any(step.node is statement for use in writes for step in enclosing(use.step))

    def next_mention(self, names: Iterable[str], block: list[ast.stmt], after: int) -> int | None:
        """Return the position of the block's next statement that uses one of the variables."""
        positions = (
            step.position
            for name in names
            for use in self.uses_of(".".join(name.split(".")[:2]))
            for step in enclosing(use.step)
            if step.block is block and step.position > after
        )
        return min(positions, default=None)

    def value_of(self, name: str) -> ast.expr | None:
        """Return the value of a local variable that is assigned exactly once."""
        writes = [] if name in self.params else self.writes_of(name)
        statement = self._parents[writes[0].node] if len(writes) == 1 else None
        return statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None

    def find_dependents(self, names: Iterable[str]) -> set[str]:
        """Return the variables, and all others whose values are computed or chosen from them."""
        found, count = set(names), 0
        while count < len(found):
            count = len(found)
            readers = {use.step.node for name in found for use in self.uses_of(name)}
            found |= {
                name
                for name in self.uses
                for use in self.writes_of(name)
                if any(step.node in readers for step in enclosing(use.step))
            }
        return found

    def depends_on(self, step: Step, names: Iterable[str]) -> bool:
        """Return whether the variables can decide that the statement is skipped."""
        readers = {use.step.node for name in names for use in self.uses_of(name)}
        earlier = self.steps[: self.steps.index(step)]
        exits = [other for other in earlier if isinstance(other.node, ast.Return)]
        return any(
            outer.node in readers and not isinstance(outer.node, ast.With)
            for inner in [step, *exits]
            for outer in enclosing(inner.outer)
        )

    @cached_property
    def warnings(self) -> list[tuple[ast.Call, Step]]:
        """The statements that call something named like a warning or a deprecation."""
        return [
            (step.node.value, step)
            for step in self.steps
            if isinstance(step.node, ast.Expr)
            and isinstance(step.node.value, ast.Call)
            and is_warning_call(step.node.value)
        ]


@memoized
def flow_of(function: FunctionBinding) -> Flow:
    """Analyze a function's body."""
    return Flow(function)


def find_uses(function: FunctionBinding, name: str) -> list[Use]:
    """List the reads and writes of a variable, without analyzing a body that lacks its name."""
    return flow_of(function).uses_of(name) if last_part(name) in function.body.text else []


def enclosing(step: Step | None) -> Iterator[Step]:
    """Yield the step, and each step that contains it."""
    while step:
        yield step
        step = step.outer


def _inner_blocks(node: ast.stmt) -> Iterator[tuple[list[ast.stmt], tuple[Guard, ...]]]:
    """Yield the blocks of a compound statement, each with the guard that it adds."""
    if isinstance(node, ast.If):
        yield node.body, (Guard(node.test, True),)
        yield node.orelse, (Guard(node.test, False),)
        return
    is_loop = isinstance(node, ast.For | ast.AsyncFor | ast.While)
    for field in _BLOCKS:
        yield getattr(node, field, []), (Guard(None),) * (is_loop or field == "orelse")
    for branch in [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]:
        yield branch.body, (Guard(None),)


@cache
def _expression_fields(kind: type[ast.AST]) -> tuple[str, ...]:
    """List the fields of a type of node that may hold expressions, but no statements."""
    blocks = (*_BLOCKS, "handlers", "cases", "type_params") if issubclass(kind, ast.stmt) else ()
    return tuple(field for field in child_fields(kind) if field not in blocks)  # type: ignore[arg-type]
