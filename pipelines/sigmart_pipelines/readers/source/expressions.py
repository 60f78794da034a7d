"""Inspects syntax trees, and parses the expressions that an outline keeps as source text."""

import ast
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression

# Calls that give the items of their one argument.
COPYING_CALLS = ("list", "tuple", "set", "frozenset", "sorted")
_MATCHES = (ast.In, ast.Eq, ast.Is)
_DIFFERS = (ast.NotIn, ast.NotEq, ast.IsNot)


@lru_cache(maxsize=4096)
def parse_cached(text: str) -> ast.expr | None:
    """Parse an expression that may span lines. The result is cached, so do not modify it."""
    return parse_expression(f"({text}\n)")


def parse_call(text: str | None) -> ast.Call | None:
    """Parse the text if it is a call. None for any other expression."""
    node = parse_cached(text) if text and text.endswith(")") else None
    return node if isinstance(node, ast.Call) else None


def callee_text(text: str) -> str:
    """Return `a.b` for the decorator or call `a.b(c)`."""
    return text.partition("(")[0].strip()


def short_name(node: ast.expr) -> str:
    """Return `b` for the name `a.b`, and an empty string for any other expression."""
    return (dotted_name(node) or "").rpartition(".")[2]


def string_value(node: ast.AST | None) -> str | None:
    """Return the value of a string literal. None for any other node."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def keyword_arguments(call: ast.Call | None) -> dict[str, ast.expr]:
    """Return a call's keyword arguments by name, without any `**mapping`."""
    return {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg} if call else {}


def bind_arguments(call: ast.Call | None, positional: Iterable[str]) -> dict[str, ast.expr]:
    """Return a call's arguments by parameter, given the names of the positional parameters."""
    return dict(zip(positional, call.args if call else (), strict=False)) | keyword_arguments(call)


def is_namedtuple(name: str) -> bool:
    """Return whether a dotted name is `namedtuple` or `NamedTuple`, perhaps imported privately."""
    return name.rpartition(".")[2].lstrip("_").lower() == "namedtuple"


def word_of(node: ast.AST) -> str | None:
    """Return a variable's name, an attribute's name, or the value of a string literal."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else string_value(node)


def walk(*roots: ast.AST) -> list[ast.AST]:
    """List the nodes of the trees, breadth first. It is three times as fast as `ast.walk`."""
    nodes = list(roots)
    for node in nodes:
        for field in child_fields(type(node)):  # type: ignore[arg-type]
            value = getattr(node, field, None)
            if type(value) is list:
                nodes += [child for child in value if isinstance(child, ast.AST)]
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


@cache
def child_fields(kind: type[ast.AST]) -> tuple[str, ...]:
    """List the fields of a type of node that may hold other nodes than operators and contexts."""
    skipped = {"ctx", "op", "ops", "id", "attr", "arg", "type_comment"}
    return (
        () if kind is ast.Constant else tuple(name for name in kind._fields if name not in skipped)
    )


def find_strings(node: ast.AST | None) -> list[str]:
    """List the string literals in an expression or statement."""
    return list(filter(None, map(string_value, ast.walk(node)))) if node else []


def called_name(call: ast.Call) -> str:
    """Return `c` for `a.b().c()`, and an empty string if the callee has no name."""
    return word_of(call.func) or ""


def is_warning_call(call: ast.Call) -> bool:
    """Return whether the callee is named like a warning or a deprecation."""
    return follows("warns", name := called_name(call)) or follows("deprecates", name)


def only_raises(block: list[ast.stmt]) -> bool:
    """Return whether a block ends in `raise`, after nothing but assignments and expressions."""
    if not block or type(block[-1]) is not ast.Raise:
        return False
    return all(isinstance(node, ast.Assign | ast.Expr) for node in block[:-1])


def read_restriction(
    test: ast.expr, truth: bool, names: Collection[str]
) -> tuple[str, list[ast.Compare]] | None:
    """Return one of the variables, and comparisons with its only values that give this result."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return read_restriction(operand, not truth, names)
        case ast.BoolOp(op, operands) if isinstance(op, ast.Or) == truth:
            parts = [read_restriction(operand, truth, names) for operand in operands]
            if parts[0] and len({part and part[0] for part in parts}) == 1:
                return parts[0][0], [found for part in parts if part for found in part[1]]
        case ast.Compare(ast.Name(name), [op]) if name in names:
            if isinstance(op, _MATCHES if truth else _DIFFERS):
                return name, [test]
    return None


def join_literals(node: ast.expr) -> str:
    """Join the text of strings that are added up or dedented. An f-string keeps its braces."""
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return join_literals(left) + join_literals(right)
        case ast.JoinedStr(parts):
            return "".join(map(join_literals, parts))
        case ast.FormattedValue(value):
            return f"{{{word_of(value) or '...'}}}"
        case ast.Call(ast.Name("dedent") | ast.Attribute(_, "dedent"), [text]):
            return join_literals(text)
    return string_value(node) or ""
