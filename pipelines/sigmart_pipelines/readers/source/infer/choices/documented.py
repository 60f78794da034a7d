"""Reads the choices that a parameter's docstring entry lists."""

import re

from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.infer.choices.values import Choices, build_choices
from sigmart_pipelines.readers.source.infer.descriptions import to_plain_text
from sigmart_pipelines.readers.source.model import Arg
from sigmart_pipelines.readers.source.parse.docstrings import ParamDoc
from sigmart_pipelines.readers.syntax.values import default_from_node

_VALUE = r"""(?:'[^'\n]*'|"[^"\n]*"|None\b|True\b|False\b|-?\d+(?:\.\d+)?\b)"""
_MARK = r"(?: \((?:the )?default\))?"
_LIST = rf"{_VALUE}{_MARK}(?:(?:,? or |,? and |, ?| ?\| ?){_VALUE}{_MARK})+"
_TYPE_NOTES = re.compile(r",? *\(?\b(?:optional|required|default\b.*)\)?", re.IGNORECASE)
# The whole type is a list, as in `{'a', 'b'} or None`.
_TYPE = re.compile(
    rf"(?:str(?:ing)?,? (?:in )?)?(?:None or )?"
    rf"(?:[{{\[(] ?(?:{_LIST}|{_VALUE}),? ?[}}\])]|{_LIST})"
    r"(?:,? or None|, None| \| None)?[,.]?"
)
_SENTENCE = re.compile(
    r"(?:\b(?i:one of(?: the following)?|(?:must|can|should|may) be(?: either)?|^either|choose from"
    r"|(?:options|choices|(?:valid|possible|allowed|supported|accepted) values)(?: are|:)):? "
    r"|: (?=\S+ \|))"
    rf"[{{\[(]?(?P<list>{_LIST})[}}\])]?(?:\.(?: |$)|$|[,;] (?i:default))"
)
_PLAIN_TYPES = {"", "str", "string", "int", "None", "or", "Optional", "optional"}


def find_documented(entry: ParamDoc, arg: Arg) -> Choices | None:
    """Find a list that is the whole documented type, or that a sentence says is complete."""
    if "'" not in entry.type and '"' not in entry.type and "{" not in entry.type:
        has_quotes = "'" in entry.description or '"' in entry.description
        return _find_in_prose(entry, arg) if has_quotes else None
    type_ = _TYPE_NOTES.sub("", to_plain_text(entry.type)).strip()
    return _parse_values(type_) if _TYPE.fullmatch(type_) else _find_in_prose(entry, arg)


def _find_in_prose(entry: ParamDoc, arg: Arg) -> Choices | None:
    # A list of strings is not complete for a parameter that also takes a callable or a list.
    types = f"{_TYPE_NOTES.sub('', entry.type)} {arg.annotation or ''}"
    if not _PLAIN_TYPES.issuperset(re.findall(r"\w+", types)):
        return None
    text = to_plain_text(entry.description)
    lists = list(_SENTENCE.finditer(text))
    if len(lists) != 1 or re.search(
        r"\b(?:if|when|for|e\.g|example)\b[^.]*$", text[: lists[0].start()], re.I
    ):
        return None
    return _parse_values(lists[0]["list"])


def _parse_values(text: str) -> Choices | None:
    nodes = map(parse_cached, re.findall(_VALUE, text))
    values = [default_from_node(node).value if node else None for node in nodes]
    return (
        None
        if any("{" in (value or "") or "..." in (value or "") for value in values)
        else build_choices(values, "docstring")
    )
