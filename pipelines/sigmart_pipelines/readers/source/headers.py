"""Parameter lists: from a `def`, and from the first line of a docstring."""

import ast
import re
from collections.abc import Callable

from sigmart_pipelines.readers.records import ParamKind
from sigmart_pipelines.readers.source.model import (
    Arg,
)
from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import parse_expression

_OPENING = re.compile(r"\s*(?:\w+\.)*(\w+)\(")


def args_of(node: ast.arguments, text_of: Callable[[ast.expr], str] = ast.unparse) -> list[Arg]:
    def arg(each: ast.arg, kind: ParamKind, default: ast.expr | None = None) -> Arg:
        annotation = text_of(each.annotation) if each.annotation else None
        return Arg(each.arg, kind, annotation, text_of(default) if default else None)

    positional = node.posonlyargs + node.args
    defaults = [*[None] * (len(positional) - len(node.defaults)), *node.defaults]
    only = len(node.posonlyargs)
    args = [
        arg(each, "positional_only" if index < only else "positional_or_keyword", defaults[index])
        for index, each in enumerate(positional)
    ]
    if node.vararg:
        args.append(arg(node.vararg, "var_positional"))
    for each, default in zip(node.kwonlyargs, node.kw_defaults, strict=True):
        args.append(arg(each, "keyword_only", default))
    if node.kwarg:
        args.append(arg(node.kwarg, "var_keyword"))
    return args


def documented_header(doc: str, name: str) -> tuple[list[Arg], str | None] | None:
    """The parameters and return type, if the docstring opens with `name(...)`."""
    opening = _OPENING.match(doc)
    parsed = parse_signature(doc) if opening and opening[1] == name else None
    if parsed is None:
        return None
    args = [
        Arg(
            each.name or "args",
            each.kind or "positional_or_keyword",
            each.annotation,
            each.default and (each.default.text or "..."),
        )
        for each in parsed.params
    ]
    if len({each.name for each in args}) < len(args):
        return None
    returns = parsed.return_type
    return args, returns if returns and parse_expression(returns) else None
