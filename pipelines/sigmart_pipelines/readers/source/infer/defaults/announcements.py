"""Reads the current default from a warning such as "pass sort=True to keep the old behavior"."""

import ast
import re

from sigmart_pipelines.readers.source.expressions import parse_cached, string_value
from sigmart_pipelines.readers.source.infer.defaults.constants import EffectiveValue
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.model import FunctionBinding, memoized
from sigmart_pipelines.readers.syntax.values import default_from_node

_CONSTANT = r"""`*(?P<value>True|False|None|-?\d+(?:\.\d+)?(?:e-?\d+)?|\\?['"][\w -]+\\?['"])`*"""
_KEEP = r"(?:keep|retain|preserve|maintain|restore) (?:the )?(?:\w+ )?"
_CURRENT_BEHAVIOR = (
    _KEEP + r"(?:current|previous|old|existing|present|legacy) (?:behaviou?r|default)"
)
_SAME_SENTENCE = r"(?:(?!\. [A-Z]|\bor\b|future|\bnew\b).){0,80}?"
_WORDINGS = (
    rf"{_CURRENT_BEHAVIOR}{_SAME_SENTENCE}\bNAME ?= ?{_CONSTANT}",
    rf"\bNAME ?= ?{_CONSTANT}[`'\")]* (?:explicitly )?to "
    rf"(?:silence [\w ]+ and )?{_CURRENT_BEHAVIOR}",
    rf"\bNAME\b{_SAME_SENTENCE}will (?:be )?changed? from (?:NAME=)?{_CONSTANT} to ",
)
_ANY_WORDING = re.compile(f"{_CURRENT_BEHAVIOR}|will (?:be )?changed? from ")


def find_announced_default(function: FunctionBinding, param: str) -> EffectiveValue | None:
    """Find the value that a warning in the body gives as the parameter's current default.

    Call this only for a function that is known to test the parameter for its sentinel.
    """
    if not function.body.warns:
        return None
    prose = _join_messages(function)
    if not _ANY_WORDING.search(prose):  # avoids compiling patterns for this parameter
        return None
    for wording in _WORDINGS:
        found = re.search(wording.replace("NAME", re.escape(param)), prose)
        node = parse_cached(found["value"].replace("\\", "")) if found else None
        if node and (text := default_from_node(node).effective):
            return EffectiveValue(text, "warning", function.outline.file, function.line)
    return None


@memoized
def _join_messages(function: FunctionBinding) -> str:
    """Return the body's string literals as one line."""
    nodes = function.search()
    literals = [node for node in nodes if isinstance(node, ast.Constant) and string_value(node)]
    literals.sort(key=lambda node: (node.lineno, node.col_offset))
    return " ".join(" ".join(str(node.value) for node in literals).split())


@memoized
def find_warned_defaults(function: FunctionBinding) -> set[str]:
    """Find the words in those of the body's warnings that speak of a default."""
    calls = flow_of(function).warnings if function.body.warns else []
    texts = (ast.unparse(call) for call, _ in calls)
    return {word for text in texts if "default" in text for word in re.findall(r"\w+", text)}
