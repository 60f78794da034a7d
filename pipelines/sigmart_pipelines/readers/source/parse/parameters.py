"""Parses parameter lists, from a `def` or from the first line of a docstring."""

import ast
import re
from collections.abc import Callable, Sequence

from sigmart_pipelines.readers.records import ParamKind
from sigmart_pipelines.readers.source.model import Arg
from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import parse_expression

_OPENING = re.compile(r"\s*(?:\w+\.)*(\w+)\(")


def parse_args(node: ast.arguments, text_of: Callable[[ast.expr], str] = ast.unparse) -> list[Arg]:
    """List the parameters of a `def` or lambda, with annotations and defaults as text."""
    positional = len(node.posonlyargs) + len(node.args)
    defaults = [*[None] * (positional - len(node.defaults)), *node.defaults]
    groups: tuple[tuple[ParamKind, list[ast.arg], Sequence[ast.expr | None]], ...] = (
        ("positional_only", node.posonlyargs, defaults),
        ("positional_or_keyword", node.args, defaults[len(node.posonlyargs) :]),
        ("var_positional", [node.vararg] if node.vararg else [], [None]),
        ("keyword_only", node.kwonlyargs, node.kw_defaults),
        ("var_keyword", [node.kwarg] if node.kwarg else [], [None]),
    )
    return [
        Arg(
            arg.arg,
            kind,
            text_of(arg.annotation) if arg.annotation else None,
            text_of(default) if default else None,
        )
        for kind, args, values in groups
        if args
        for arg, default in zip(args, values, strict=False)
    ]


def parse_docstring_signature(doc: str, name: str) -> tuple[list[Arg], str | None] | None:
    """Parse the parameters and return type of a docstring that starts with `name(...)`."""
    opening = _OPENING.match(doc)
    parsed = parse_signature(doc) if opening and opening[1] == name else None
    if parsed is None:
        return None
    args = [
        Arg(
            param.name or "args",
            param.kind or "positional_or_keyword",
            param.annotation,
            param.default and (param.default.text or "..."),
        )
        for param in parsed.params
    ]
    if len({arg.name for arg in args}) < len(args):
        return None
    returns = parsed.return_type
    return args, returns if returns and parse_expression(returns) else None
