"""Reads the conditions around a statement as tests of the function's arguments."""

import ast
from collections.abc import Iterable, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.infer.flow import Guard, Step, enclosing, flow_of
from sigmart_pipelines.readers.source.model import Arg, Assignment, FunctionBinding
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name

_FALSE_VALUES = ("False", "None", "0", "''", "()", "[]", "{}")
_ABSENT = "<absent>"  # the default of a key of **kwargs
_MAX_CASES = 12
_PAIRS = ((ast.Is, ast.IsNot), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn))
_OPPOSITES: dict[type, type[ast.cmpop]] = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}


class Test(NamedTuple):
    """That an argument is among some values, or is not. Without a name, any other condition."""

    text: str
    name: str | None = None  # of a parameter or keyword, or `self.attribute`
    is_among: bool = True
    values: tuple[str, ...] = ()
    default: str | None = None

    def holds_for(self, value: str | None) -> bool:
        """Return the test's result for a value, which is given as canonical Python."""
        return (last_part(value or "") in map(last_part, self.values)) == self.is_among

    @property
    def trigger(self) -> str | None:
        """What a call must do to pass the test: omit the argument, pass it, or pass a value."""
        if self.name is None:
            return None
        if self.is_among and not self.holds_for(self.default):
            return "passed" if (self.values, self.default) == (_FALSE_VALUES, "True") else "value"
        if self.is_among:
            return "omitted"
        return None if self.holds_for(self.default) else "passed"

    @property
    def passed_values(self) -> tuple[str, ...] | None:
        """The values that the trigger `value` stands for."""
        if self.trigger != "value" or self.values == _FALSE_VALUES:
            return None
        return self.values[:1] if "{}" in self.values else self.values  # one for all false values


Case = tuple[Test, ...]  # tests that all hold


def find_cases(function: FunctionBinding, guards: Sequence[Guard], step: Step | None) -> list[Case]:
    """List the ways in which all the guards can hold. Without a `step`, no body is analyzed."""
    return all_of(_read(function, step, guard.test, guard.truth) for guard in guards)


def all_of(conditions: Iterable[list[Case]]) -> list[Case]:
    """Combine conditions that must all hold, without the cases that contradict themselves."""
    cases = (_joined(chain(*parts)) for parts in islice(product(*conditions), _MAX_CASES))
    return [case for case in cases if all(test.values for test in case if test.name)]


def _joined(tests: Iterable[Test]) -> Case:
    """Make the tests of one argument a single test, in the place of the last."""
    joined: dict[object, Test] = {}
    for number, test in enumerate(tests):
        if earlier := joined.pop(test.name, None):
            among, other = (test, earlier) if test.is_among else (earlier, test)
            values = filter(other.holds_for, among.values)
            test = among._replace(
                text=f"{earlier.text} and {test.text}",
                values=tuple(values) if among.is_among else among.values + other.values,
            )
            # Excluding a second value is a condition of its own: `x is not None and x != 1`.
            if not among.is_among and earlier.trigger == "passed" and not other.trigger:
                joined[number], test = Test(other.text), earlier
        joined[test.name or number] = test
    return tuple(joined.values())


def _read(
    function: FunctionBinding, step: Step | None, test: ast.expr | None, truth: bool
) -> list[Case]:
    match test:
        case None:
            return [(Test(""),)]
        case ast.UnaryOp(ast.Not(), operand):
            return _read(function, step, operand, not truth)
        case ast.BoolOp(joiner, operands):
            parts = [_read(function, step, operand, truth) for operand in operands]
            return list(chain(*parts)) if isinstance(joiner, ast.Or) == truth else all_of(parts)
    text = ast.unparse(test if truth else _negate(test))
    match test:
        case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn() as op], [ast.Name(table)]):
            is_key = _is_kwargs(function, table) and key.isidentifier()
            is_absent = isinstance(op, ast.NotIn) == truth
            return [(Test(text, key if is_key else None, is_absent, (_ABSENT,), _ABSENT),)]
        case ast.Compare(left, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() as op], [right]):
            is_among = isinstance(op, ast.Is | ast.Eq) == truth
            values = _constants(function, [right])
        case ast.Compare(left, [ast.In() | ast.NotIn() as op], [table]):
            is_among = isinstance(op, ast.In) == truth
            values = _constants(function, _list_items(function, table))
        case ast.Call(ast.Name("isinstance"), [left, kind]):
            is_among, values = truth, (f"{dotted_name(kind)}()",)
            if find_argument(function, step, left)[1] not in values:  # the class of a sentinel
                values = ()
        case _:
            left, is_among, values = test, not truth, _FALSE_VALUES
    name, default = find_argument(function, step, left) if values else (None, None)
    return [(Test(text, name, is_among, values, default),)]


def _negate(test: ast.expr) -> ast.expr:
    match test:
        case ast.Compare(left, [op], right) if type(op) in _OPPOSITES:
            return ast.Compare(left, [_OPPOSITES[type(op)]()], right)
    return ast.UnaryOp(ast.Not(), test)


def _list_items(function: FunctionBinding, table: ast.expr | None) -> list[ast.expr]:
    """List the items or keys of a literal, which may be a constant of the module."""
    if isinstance(table, ast.Name) and table.id not in function.params:
        match function.outline.bindings.get(table.id):
            case [Assignment(value=str(text), is_mutated=False)]:
                table = parse_cached(text)
    match table:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return items
        case ast.Dict(keys) if all(keys):
            return list(filter(None, keys))
    return []


def _constants(function: FunctionBinding, nodes: Sequence[ast.expr]) -> tuple[str, ...]:
    """Spell the values, unless one of them is computed or is another argument."""
    for node in nodes:
        root = (dotted_name(node) or "").partition(".")[0]
        if root in function.params or default_from_node(node).value is None:
            return ()
    return tuple(map(canonical, nodes))


def find_argument(
    function: FunctionBinding, step: Step | None, node: ast.expr
) -> tuple[str | None, str | None]:
    """Return the parameter or keyword whose argument the expression is, and its default."""
    match node:
        case ast.NamedExpr(_, value):
            return find_argument(function, step, value)
        case ast.Attribute(ast.Name("self"), attribute):
            writes = flow_of(function).writes_of(f"self.{attribute}") if step else []
            match [use.step.node for use in writes if use.node.lineno < node.lineno]:
                case [ast.Assign(_, ast.Attribute(ast.Name("self"), original))]:  # a working copy
                    return f"self.{original}", None
                case []:
                    return f"self.{attribute}", None
        case ast.Name(name) if name in function.params:
            # A write in the guarded block itself comes after the test.
            is_rebound = step and any(
                use.node.lineno < [*enclosing(step)][-1].node.lineno
                for use in flow_of(function).writes_of(name)
            )
            if not (is_rebound or function.params[name].kind.startswith("var")):
                return name, default_of(function.params[name])
        case ast.Name(name) if step and isinstance(
            stored := flow_of(function).value_of(name), ast.Call | ast.Attribute
        ):
            return find_argument(function, step, stored)
        case ast.Call(
            ast.Attribute(ast.Name(table), "pop" | "get"), [ast.Constant(str(key)), *rest]
        ):
            if _is_kwargs(function, table) and key.isidentifier():
                return key, canonical(rest[0]) if rest else "None"
    return None, None


def _is_kwargs(function: FunctionBinding, name: str) -> bool:
    return name in function.params and function.params[name].kind == "var_keyword"


def default_of(arg: Arg) -> str | None:
    """Spell a parameter's default as the values of tests are spelled."""
    node = parse_cached(arg.default) if arg.default else None
    return canonical(node) if node else None


def canonical(node: ast.expr) -> str:
    """Spell a value as canonical Python."""
    return default_from_node(node).value or "..."
