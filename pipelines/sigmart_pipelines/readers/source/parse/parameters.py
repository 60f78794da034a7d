"""Parses parameter lists, from a `def` or from the first line of a docstring."""

import ast
import re
from collections.abc import Callable, Sequence

from sigmart_pipelines.readers.records import ParamKind
from sigmart_pipelines.readers.source.model import Arg
from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import parse_expression

Header = tuple[list[Arg], str | None]  # the parameters and the return type

SIGNATURE_START = re.compile(r"\s*((?:\w+\.)*)(\w+)\(")
_NUMBERED = re.compile(r"\n[ \t]*\d+\. +(?=(\w+)\()")
_NEXT_LINE = re.compile(r"\n[ \t]*(?=(\w+)\()")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")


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


def parse_docstring_signature(doc: str, name: str) -> Header | None:
    """Parse the parameters and return type of a docstring that starts with `name(...)`."""
    opening = SIGNATURE_START.match(doc)
    parsed = parse_signature(doc) if opening and opening[2] == name else None
    if parsed is None:
        return None
    args = [
        Arg(
            param.name or ("args" if param.kind == "var_positional" else ""),
            param.kind or "positional_or_keyword",
            param.annotation,
            param.default and (param.default.text or "..."),
        )
        for param in parsed.params
    ]
    names = [arg.name for arg in args if arg.name]
    if len(set(names)) < len(names):
        return None
    returns = parsed.return_type
    return args, returns if returns and parse_expression(returns) else None


def parse_docstring_signatures(doc: str, name: str) -> list[Header]:
    """Parse the overloads that a docstring numbers, or else lists in its first paragraph."""
    if (first := parse_docstring_signature(doc, name)) is None:
        return []

    def parse_after(marker: re.Pattern[str], text: str) -> list[Header]:
        starts = (found.end() for found in marker.finditer(text) if found[1] == name)
        return [one for at in starts if (one := parse_docstring_signature(text[at:], name))]

    paragraph = _PARAGRAPH_BREAK.split(doc.strip(), maxsplit=1)[0]
    return parse_after(_NUMBERED, doc) or [first, *parse_after(_NEXT_LINE, paragraph)]
