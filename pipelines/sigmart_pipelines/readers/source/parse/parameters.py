"""Parses parameter lists, from a `def` or from the first line of a docstring."""

import ast
import re
from collections.abc import Callable

from sigmart_pipelines.readers.records import ParamKind
from sigmart_pipelines.readers.source.model import Arg
from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import parse_expression

_OPENING = re.compile(r"\s*(?:\w+\.)*(\w+)\(")


def parse_args(node: ast.arguments, text_of: Callable[[ast.expr], str] = ast.unparse) -> list[Arg]:
    """List the parameters of a `def` or lambda, with annotations and defaults as text."""

    def arg(parameter: ast.arg, kind: ParamKind, default: ast.expr | None = None) -> Arg:
        annotation = text_of(parameter.annotation) if parameter.annotation else None
        return Arg(parameter.arg, kind, annotation, text_of(default) if default else None)

    positional = node.posonlyargs + node.args
    defaults = [*[None] * (len(positional) - len(node.defaults)), *node.defaults]
    only = len(node.posonlyargs)
    args = [
        arg(
            parameter,
            "positional_only" if index < only else "positional_or_keyword",
            defaults[index],
        )
        for index, parameter in enumerate(positional)
    ]
    if node.vararg:
        args.append(arg(node.vararg, "var_positional"))
    for parameter, default in zip(node.kwonlyargs, node.kw_defaults, strict=True):
        args.append(arg(parameter, "keyword_only", default))
    if node.kwarg:
        args.append(arg(node.kwarg, "var_keyword"))
    return args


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
