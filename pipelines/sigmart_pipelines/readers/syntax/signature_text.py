"""Parses signatures written as text, by `inspect`, in docstrings or on documentation pages.

Such text is often not valid Python, as in `f(a[, b], color=<Color red>)`, so `ast` cannot parse it.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from sigmart_pipelines.readers.records import UNKNOWN_DEFAULT, Param, ParamKind
from sigmart_pipelines.readers.syntax.values import default_from_text, is_required_marker

_OPENING = re.compile(r"\s*(?:(?:async\s+)?def\s+|class\s+)?([\w.]+)?\s?\(")
_RETURNS = re.compile(r"[ \t]*(?:-+>|→)[ \t]*(\S[^\n]*)")
_TOKEN = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|->|\w+|\s+|.""", re.DOTALL)
_ANGLE = re.compile(r"""(?<!\w)'[^'\n]*'|"[^"\n]*"|->|[<>]""")
_COMMA = re.compile(r"\s*,")
_CLOSER = {"(": ")", "[": "]", "{": "}", "lambda": ":"}
_BEFORE_VALUE = {"=", "(", "[", "{", ",", ":"}
# The name may follow a C type, as in `double[:] values not None`, or be followed by an annotation.
_PARAMETER = re.compile(
    r"(?:((?:[^:\[]|::|\[[^\]]*\])+?)\s)??(\*{0,2})\s*([^\W\d]\w*)"
    r"(?: (?:not|or) None)?\s*(?::(.*))?",
    re.DOTALL,
)


class ParsedSignature(NamedTuple):
    """The name, parameters and return type that a signature's text gives."""

    name: str | None
    params: list[Param]  # annotations are as written
    return_type: str | None


@dataclass
class _Item:
    """The text between two commas of a parameter list."""

    head: str = ""
    default: str | None = None
    is_bracketed: bool = False  # as b is in f(a[, b])

    def add(self, text: str) -> None:
        """Append text to the default, or to the name and annotation if no `=` has been seen."""
        if self.default is None:
            self.head += text
        else:
            self.default += text


def parse_signature(text: str) -> ParsedSignature | None:
    """Parse the signature at the start of the text. None if there is none."""
    opening = _OPENING.match(text)
    split = opening and _split_items(text, opening.end())
    if not opening or not split:
        return None
    items, end = split
    if (params := _build_params(items)) is None:
        return None
    returns = _RETURNS.match(text, end)
    return ParsedSignature(opening[1], params, returns[1].rstrip(": \t\r") if returns else None)


def _split_items(text: str, position: int) -> tuple[list[_Item], int] | None:
    """Split the text up to the closing bracket into items. Also return the next position."""
    items = [_Item()]
    closers: list[str] = []
    optional_depth = 0
    previous = "("
    while match := _TOKEN.match(text, position):
        token, item = match[0], items[-1]
        if token == "<" and previous in _BEFORE_VALUE:
            token = _read_object_repr(text, position)
        if not token:
            return None
        position += len(token)
        if token.isspace():
            item.add(token)
            continue
        previous = token
        if closers:
            item.add(token)
            if token == closers[-1]:
                closers.pop()
            elif token in _CLOSER:
                closers.append(_CLOSER[token])
        elif token == ")":
            return [item for item in items if item.head.strip()], position
        elif token == ",":
            items.append(_Item())
        elif token == "=" and item.default is None:
            item.default = ""
        elif token == "[" and (not item.head.strip() or _COMMA.match(text, position)):
            optional_depth += 1
        elif token == "]" and optional_depth:
            optional_depth -= 1
        else:
            if not item.head.strip():
                item.is_bracketed = optional_depth > 0
            item.add(token)
            # Before the equals sign, lambda can only be a parameter's name.
            if token in _CLOSER and (token != "lambda" or item.default is not None):
                closers.append(_CLOSER[token])
    return None


def _read_object_repr(text: str, start: int) -> str:
    """Read from the `<` at `start` to its matching `>`. Empty if there is none."""
    depth = 0
    for match in _ANGLE.finditer(text, start):
        depth += {"<": 1, ">": -1}.get(match[0], 0)
        if not depth:
            return text[start : match.end()]
    return ""


def _build_params(items: list[_Item]) -> list[Param] | None:
    params: list[Param] = []
    kind: ParamKind = "positional_or_keyword"
    for item in items:
        head = item.head.strip().replace("\\*", "*")
        if head.startswith("$"):  # the receiver, in a signature for `inspect`
            params += [Param("self", kind, None, False)] if head == "$self" else []
        elif head == "/":
            params = [
                param._replace(kind="positional_only") if param.kind == kind else param
                for param in params
            ]
        elif head == "*":
            kind = "keyword_only"
        elif head in ("...", "…"):  # further parameters that the text omits
            params.append(Param(None, "var_positional", None, False))
        elif param := _build_param(head, item, kind):
            params.append(param)
            kind = "keyword_only" if param.kind == "var_positional" else kind
        else:
            return None
    return params


def _build_param(head: str, item: _Item, kind: ParamKind) -> Param | None:
    if head.startswith("(") and head.endswith(")"):  # a sequence, shown by its items
        return Param(None, "positional_only", None, False)
    if not (match := _PARAMETER.fullmatch(head)):
        return None
    c_type, stars, name, annotation = match.groups()
    type_ = (annotation or c_type or "").strip() or None
    if stars:
        return Param(name, "var_keyword" if stars == "**" else "var_positional", type_, False)
    if item.default is not None and not is_required_marker(item.default):
        return Param(name, kind, type_, True, default_from_text(item.default.strip()))
    return Param(
        name, kind, type_, item.is_bracketed, UNKNOWN_DEFAULT if item.is_bracketed else None
    )
