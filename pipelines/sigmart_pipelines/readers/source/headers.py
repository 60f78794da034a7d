"""Parameter lists: from a `def`, and from the first line of a docstring."""

import ast
import re
from collections.abc import Callable

from sigmart_pipelines.readers.source.model import Arg
from sigmart_pipelines.records import ParamKind
from sigmart_pipelines.values import parse_expression

_OPENING = re.compile(r"\s*(?:\w+\.)*(\w+)\(")
_PIECE = re.compile(r"""'[^'\n]*'|"[^"\n]*"|\n[ \t]*\n|[^'"]""")
_PARAMETER = re.compile(r"(\*{0,2})([^\W\d]\w*)\s*(?::\s*([^=]+?))?\s*(?:=\s*(.+))?", re.DOTALL)
_RETURN = re.compile(r"[ \t]*->[ \t]*([^\n]+)")
_LONGEST_HEADER = 2000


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
    """The parameters and return type, if the docstring opens with `name(...)`.

    Such lines are not always Python: `f(a[, b])` and `f(a, out=<no value>)` are read too.
    """
    opening = _OPENING.match(doc)
    if not opening or opening[1] != name:
        return None
    split = _split_parameters(doc[opening.end() : opening.end() + _LONGEST_HEADER])
    args = split and _documented_args(split[0])
    if split is None or args is None:
        return None
    returns = _RETURN.match(doc, opening.end() + split[1])
    return args, returns[1].strip() if returns and parse_expression(returns[1]) else None


def _split_parameters(text: str) -> tuple[list[tuple[str, bool]], int] | None:
    """Each parameter with whether it is in square brackets, and where the list ends."""
    parts: list[tuple[str, bool]] = []
    current, depth, optional = "", 0, 0
    for found in _PIECE.finditer(text):
        piece = found[0]
        opens_option = piece == "[" and (not current.strip() or text[found.end() :][:1] == ",")
        if depth == 0 and (piece in (",", ")", "]") or opens_option):
            if current.strip():
                parts.append((current.strip(), optional > 0))
            if piece == ")":
                return parts, found.end()
            current = ""
            optional += (piece == "[") - (piece == "]")
        elif piece.count("\n") > 1:
            break
        else:
            depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
            current += piece
    return None


def _documented_args(parts: list[tuple[str, bool]]) -> list[Arg] | None:
    args: list[Arg] = []
    kind: ParamKind = "positional_or_keyword"
    for text, is_optional in parts:
        text = text.replace("\\*", "*").lstrip("\\\n ")
        if text == "/":
            args = [each._replace(kind="positional_only") for each in args]
        elif text == "*":
            kind = "keyword_only"
        elif not (found := _PARAMETER.fullmatch(text)):
            return None
        elif found[1]:
            args.append(Arg(found[2], "var_positional" if found[1] == "*" else "var_keyword"))
            kind = "keyword_only"
        else:
            args.append(Arg(found[2], kind, found[3], found[4] or ("..." if is_optional else None)))
    return args if len({each.name for each in args}) == len(args) else None
