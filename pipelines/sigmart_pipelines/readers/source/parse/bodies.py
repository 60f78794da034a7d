"""Reduces a function's body to the facts that its statements show, without resolving any name.

Only statements are visited, which takes a tenth of the time of visiting expressions too.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    called_name,
    is_warning_call,
    keyword_arguments,
    only_raises,
    read_restriction,
    string_value,
)
from sigmart_pipelines.readers.source.model import Body
from sigmart_pipelines.readers.source.parse.source_file import SourceFile
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.values import dotted_name

_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


class AttributeWrite(NamedTuple):
    """A statement that gives an object an attribute of a known name."""

    holder: str | None  # the variable that holds the object, if it is one
    name: str
    line: int
    in_inner_class: bool  # where `self` is another object


class BodyReader:
    """Reads one list of statements."""

    def __init__(self, statements: Sequence[ast.stmt], params: Collection[str] = ()) -> None:
        self.statements = statements
        self.params = params
        self.writes: list[AttributeWrite] = []
        self.updated: list[str] = []  # the attributes in statements such as `a.b += 1`
        self.global_names: list[str] = []
        self.results: set[tuple[str | None, bool]] = set()
        self.own_calls: set[tuple[str, str]] = set()
        self._assigned: dict[str, list[ast.expr]] = defaultdict(list)  # by local variable
        self.warns = self.validates = self._in_class = False
        self._read_block(statements, is_own=True)

    def build_body(self, file: SourceFile) -> Body:
        """Return the facts, with the statements' text and tree."""
        if not self.statements:
            return Body(tree=[])
        first, last = self.statements[0], self.statements[-1]
        decorators = getattr(first, "decorator_list", None)
        line = decorators[0].lineno if decorators else first.lineno
        lines = file.lines[line - 1 : last.end_lineno]
        body = Body("\n".join(lines), line, list(self.statements))
        if lines[0][: first.col_offset].strip():  # it follows a colon or a semicolon
            body = Body("\n".join(map(ast.unparse, self.statements)), line)
        body.results = tuple(self.results)
        body.assigned = (*(write.name for write in self.writes), *self.updated)
        body.warns, body.validates = self.warns, self.validates
        body.only_raises = type(last) is ast.Raise and all(
            map(_is_preparation, self.statements[:-1])
        )
        body.refusals = tuple(self._find_refusals(self.statements))
        body.sources = tuple({name for one in self.results for name in self._find_sources(*one)})
        body.own_calls = tuple(self.own_calls)
        return body

    def _find_sources(self, result: str | None, is_called: bool) -> list[str | None]:
        """Name what is called to make a result, or the local variable that is returned."""
        if is_called:
            return [result]
        if result in self.params or result not in self._assigned:
            return [None]
        values = self._assigned[result or ""]
        return [dotted_name(value.func) if type(value) is ast.Call else None for value in values]

    def _read_own_call(self, node: ast.expr) -> None:
        """Note `self.run(a, fast=b)` as `run` and `(_, fast=)`, unless it unpacks arguments."""
        call = node.value if type(node) is ast.Await else node
        if type(call) is ast.Call and type(call.func) is ast.Attribute and not self._in_class:
            holder = call.func.value
            if type(holder) is ast.Name and holder.id in ("self", "cls"):
                passed = ["*" if type(arg) is ast.Starred else "_" for arg in call.args]
                passed += [f"{keyword.arg}=" if keyword.arg else "*" for keyword in call.keywords]
                if "*" not in passed:
                    self.own_calls.add((call.func.attr, f"({', '.join(passed)})"))

    def _find_refusals(self, block: Sequence[ast.stmt]) -> Iterator[tuple[str, str]]:
        """Yield the outermost `if` statements that raise for some values of an argument."""
        waiting = [node for node in block if type(node) is ast.If]
        for node in waiting:
            waiting += [other for other in node.orelse[:1] if type(other) is ast.If]
            match node.test, node.body[-1]:
                case (
                    ast.Name(name)
                    | ast.Compare(ast.Name(name), [ast.Eq() | ast.In() | ast.Is() | ast.IsNot()]),
                    ast.Raise(ast.expr() as raised),
                ) if name in self.params:
                    yield ast.unparse(node.test), ast.unparse(raised)

    def _read_block(self, block: Sequence[ast.AST], is_own: bool) -> None:
        """Read statements. They are not the function's own in an inner function or class."""
        waiting = list(reversed(block))  # a long chain of `elif` would overflow the call stack
        while waiting:
            node = waiting.pop()
            if type(node) is ast.Assign:
                for target in node.targets:
                    if type(target) is ast.Name:
                        self._assigned[target.id].append(node.value)
                    else:
                        self._read_target(target)
                self._read_own_call(node.value)
            elif type(node) is ast.Expr:
                self._read_own_call(node.value)
                if type(node.value) is ast.Call:
                    self._read_call(node.value, is_own)
            elif type(node) is ast.Return:
                if node.value and is_own:
                    self._read_own_call(node.value)
                    is_call = type(node.value) is ast.Call
                    self.results.add(
                        (dotted_name(getattr(node.value, "func", node.value)), is_call)
                    )
            elif type(node) is ast.If:
                if is_own and only_raises(node.body):
                    self._read_check(node.test, False)
                if is_own and only_raises(node.orelse):
                    self._read_check(node.test, True)
                waiting += reversed(node.body + node.orelse)
            elif type(node) is not ast.Raise:
                self._read_other(node, is_own)

    def _read_other(self, node: ast.AST, is_own: bool) -> None:
        was_in_class = self._in_class
        match node:
            case ast.Assert(test) if is_own:
                self._read_check(test, True)
            case ast.For(target) | ast.AsyncFor(target) | ast.AnnAssign(target, _, ast.expr()):
                self._read_target(target)
            case ast.With(items) | ast.AsyncWith(items):
                for item in items:
                    self._read_target(item.optional_vars)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                is_own = False
            case ast.AugAssign(ast.Attribute(_, name)):
                self.updated.append(name)
            case ast.ClassDef():
                is_own, self._in_class = False, True
            case ast.Global(names):
                self.global_names += names
        for field in _BLOCKS:
            if block := getattr(node, field, None):
                self._read_block(block, is_own)
        self._in_class = was_in_class

    def _read_check(self, test: ast.expr, truth: bool) -> None:
        self.validates |= read_restriction(test, truth, self.params) is not None

    def _read_target(self, target: ast.expr | None) -> None:
        match target:
            case ast.Attribute(holder, name):
                self._add_write(holder, name, target)
            case ast.Subscript(table, key):
                self._add_write(_find_dict_owner(table), string_value(key), target)
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._read_target(part)
            case ast.Starred(part):
                self._read_target(part)
            case ast.Name(name):
                self._assigned[name].append(target)

    def _read_call(self, call: ast.Call, is_own: bool) -> None:
        name = called_name(call)
        if is_own:
            self.warns |= is_warning_call(call)
            self.validates |= follows("checks_membership", name)
        if "setattr" not in name and name not in ("update", "setdefault"):
            return
        match call:
            case ast.Call(ast.Attribute(table, "setdefault"), [key, *_]):
                self._add_write(_find_dict_owner(table), string_value(key), call)
            case ast.Call(ast.Attribute(table, "update"), items):
                keys = [key for item in items if isinstance(item, ast.Dict) for key in item.keys]
                for text in [*map(string_value, keys), *keyword_arguments(call)]:
                    self._add_write(_find_dict_owner(table), text, call)
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__setattr__"), [key, _]):
                self._add_write(ast.Name("self"), string_value(key), call)
            case ast.Call(ast.Attribute(holder, "__setattr__"), [key, _]) | ast.Call(
                _, [holder, key, _]
            ):
                self._add_write(holder, string_value(key), call)

    def _add_write(self, holder: ast.expr | None, name: str | None, place: ast.expr) -> None:
        if holder and name:
            variable = holder.id if type(holder) is ast.Name else None
            self.writes.append(AttributeWrite(variable, name, place.lineno, self._in_class))


def _find_dict_owner(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Attribute(owner, "__dict__") | ast.Call(ast.Name("vars"), [owner]):
            return owner
    return None


def _is_preparation(node: ast.stmt) -> bool:
    """Return whether the statement can only be preparing an error's class or message."""
    match node:
        case ast.Assign([ast.Name()], ast.Constant() | ast.JoinedStr() | ast.BinOp()):
            return True
        case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
            return True
    return False
