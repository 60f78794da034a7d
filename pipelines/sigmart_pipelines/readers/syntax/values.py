"""Converts defaults to canonical Python text, so that equal values compare equal."""

import ast
import math
import re
import warnings
from functools import lru_cache

from sigmart_pipelines.readers.records import Default
from sigmart_pipelines.readers.syntax.conventions import follows

_NOT_FINITE = {"inf": math.inf, "nan": math.nan}
_FLOAT_HOLDERS = {"math", "np", "numpy"}
_CONTAINERS = {ast.Tuple: "tuple", ast.List: "list", ast.Set: "set", ast.Dict: "dict"}
_EMPTY = {"tuple": "()", "list": "[]", "dict": "{}", "set": "set()"}

# Undoes the typographic quotes and dashes of documentation builders and word processors.
_TYPESET = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\xa0", "''\"\"-- ")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_REQUIRED = re.compile(r"<required\b[^>]*>|<class 'inspect\._empty'>")
_CLASS_REPR = re.compile(r"<(?:class|type|enum) '([\w.]+)'>")
_ENUM_REPR = re.compile(r"<(\w+(?:\.\w+)+): .+>")


def parse_expression(text: str) -> ast.expr | None:
    """Parse one Python expression. None if the text is not one."""
    try:
        with warnings.catch_warnings(action="ignore"):  # such as for '\d'
            return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=8192)
def default_from_text(text: str) -> Default:
    """Build a default's record from source text, or from the repr of an object."""
    bare = text.strip()
    if bare == "<factory>" or not bare:
        return Default(text)
    if match := _CLASS_REPR.fullmatch(bare) or _ENUM_REPR.fullmatch(bare):
        return Default(text, match[1], "name", effective=match[1], effective_from="signature")
    if node := parse_expression(bare) or parse_expression(bare.translate(_TYPESET)):
        return default_from_node(node, text)
    return Default(text, _ADDRESS.sub("", bare), "opaque")


def default_from_node(node: ast.expr, text: str | None = None) -> Default:
    """Build a default's record from its syntax tree. A literal is also its effective value."""
    try:
        literal = _render_literal(node)
        value = literal or ast.unparse(node)
    except (RecursionError, ValueError):  # nested too deeply, or an integer too long to print
        return Default(text, None, "opaque")
    text = value if text is None else text
    if value == "...":  # a stub's way to say that there is a default
        return Default(text)
    number = read_number(node)
    if number is not None:
        value_type = type(number).__name__
    elif isinstance(node, ast.Constant):
        value_type = "none" if node.value is None else type(node.value).__name__
    elif dotted_name(node):
        value_type = "name"
    elif literal and isinstance(node, ast.Call):
        value_type = ast.unparse(node.func)
    elif literal and isinstance(node, ast.UnaryOp):
        value_type = "complex"
    else:
        value_type = _CONTAINERS.get(type(node), "expression")
    if literal is None or is_sentinel_string(value):
        return Default(text, value, value_type)
    return Default(text, value, value_type, _as_float(number), None, value, "signature")


def is_sentinel_string(value: str) -> bool:
    """Return whether the value is a string such as `'warn'` that is used as a sentinel."""
    return value.islower() and follows("sentinel_string", value)


def is_required_marker(text: str) -> bool:
    """Return whether the text is the repr of a sentinel that means "no default"."""
    return _REQUIRED.fullmatch(text.strip()) is not None


def dotted_name(node: ast.expr) -> str | None:
    """Return `a.b.c` if the expression is just a dotted name, and otherwise None."""
    if type(node) is ast.Name:
        return node.id
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else None


def _render_literal(node: ast.expr) -> str | None:
    """Return canonical text if the expression consists only of literals."""
    if (number := read_number(node)) is not None:
        return repr(number)
    match node:
        case ast.Constant(value):
            return "..." if value is Ellipsis else repr(value)
        case ast.UnaryOp(ast.USub(), ast.Constant(complex() as value)):
            return f"-{value!r}"
        case ast.Call(ast.Name(name), [], []):
            return _EMPTY.get(name)
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            parts = [text for text in map(_render_literal, items) if text]
            if len(parts) < len(items):
                return None
            if isinstance(node, ast.Set):
                return "{" + ", ".join(sorted(set(parts))) + "}"
            if isinstance(node, ast.List):
                return f"[{', '.join(parts)}]"
            return f"({', '.join(parts)}{',' if len(parts) == 1 else ''})"
        case ast.Dict(keys, values):
            pairs = [
                (k and _render_literal(k), _render_literal(v))
                for k, v in zip(keys, values, strict=True)
            ]
            if all(key and value for key, value in pairs):
                entries = sorted(f"{key}: {value}" for key, value in dict(pairs).items())
                return "{" + ", ".join(entries) + "}"
    return None


def read_number(node: ast.expr) -> int | float | None:
    """Return the value of a number, which may be spelled like `-math.inf` or `float("nan")`."""
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            number = read_number(operand)
            return -number if number is not None and isinstance(sign, ast.USub) else number
        case ast.Name(name):
            return _NOT_FINITE.get(name)
        case ast.Attribute(ast.Name(holder), name) if holder in _FLOAT_HOLDERS:
            return _NOT_FINITE.get(name)
        case ast.Call(ast.Name("float"), [ast.Constant(str(spelling))], []):
            try:
                return float(spelling)
            except ValueError:
                return None
    return None


def _as_float(number: int | float | None) -> float | None:
    try:
        return None if number is None else float(number)
    except OverflowError:
        return None
