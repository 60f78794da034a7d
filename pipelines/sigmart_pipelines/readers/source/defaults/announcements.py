"""The default that a warning says is in force, as in "pass sort=True to keep the old behavior"."""

import re

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.defaults.constants import Value
from sigmart_pipelines.readers.source.model import Function, expression
from sigmart_pipelines.readers.syntax.values import default_from_node

_JOINT = re.compile(r"""(["'])\s*\+?\s*\n\s*\+?\s*[fr]?["']|\\[nt]|\s+""")
_CONSTANT = r"""`*(?P<value>True|False|None|-?\d+(?:\.\d+)?(?:e-?\d+)?|\\?['"][\w -]+\\?['"])`*"""
_KEEP = r"(?:keep|retain|preserve|maintain|restore) (?:the )?(?:\w+ )?"
_AS_IT_IS = _KEEP + r"(?:current|previous|old|existing|present|legacy) (?:behaviou?r|default)"
_SAME_SENTENCE = r"(?:(?!\. [A-Z]|\bor\b|future|\bnew\b).){0,80}?"
_WORDINGS = (
    rf"{_AS_IT_IS}{_SAME_SENTENCE}\bNAME ?= ?{_CONSTANT}",
    rf"\bNAME ?= ?{_CONSTANT}[`'\")]* (?:explicitly )?to (?:silence [\w ]+ and )?{_AS_IT_IS}",
    rf"\bNAME\b{_SAME_SENTENCE}will (?:be )?changed? from (?:NAME=)?{_CONSTANT} to ",
)
_ANY_WORDING = re.compile(f"{_AS_IT_IS}|will (?:be )?changed? from ")


def announced(function: Function, param: str) -> Value | None:
    """Only for a function that has just been seen to test the parameter's stand-in."""
    if "warn" not in function.code:
        return None
    prose = _as_prose(function)
    if not _ANY_WORDING.search(prose):  # spares compiling the patterns for this name
        return None
    for wording in _WORDINGS:
        found = re.search(wording.replace("NAME", re.escape(param)), prose)
        node = expression(found["value"].replace("\\", "")) if found else None
        if node and (text := default_from_node(node).effective):
            return Value(text, "body", function.outline.file, function.line)
    return None


@cached_for_library
def _as_prose(function: Function) -> str:
    """The code on one line, with the pieces of each message joined."""
    return _JOINT.sub(lambda match: "" if match[1] else " ", function.code)
