"""Matches a call's arguments to a signature's parameters, as Python does."""

import ast
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sigmart_pipelines.impact.model.values import Arguments, Value

PassedBy = Literal["position", "keyword", "maybe"]


class Parameter(NamedTuple):
    name: str | None
    kind: str | None  # None if the snapshot does not tell; then either way of passing it is fine
    is_required: bool
    former_name: str | None = None  # an older keyword that is still accepted for it


class Passed(NamedTuple):
    param: str | None  # for an argument that **kwargs takes, its keyword
    passed_by: PassedBy
    position: int | None
    keyword: str | None
    is_extra: bool  # taken by *args or **kwargs
    value: "Value | None"
    node: ast.expr | None


class Signature:
    def __init__(self, parameters: Sequence[Parameter]) -> None:
        by_position = ("positional_only", "positional_or_keyword", None)
        by_keyword = ("positional_or_keyword", "keyword_only", None)
        self.positional = [each.name for each in parameters if each.kind in by_position]
        self.keywords = {each.former_name: each.name for each in parameters if each.former_name} | {
            each.name: each.name for each in parameters if each.name and each.kind in by_keyword
        }
        self.required = {each.name for each in parameters if each.is_required}
        self.rest = next((e.name for e in parameters if e.kind == "var_positional"), None)
        self.takes_any_keyword = any(each.kind == "var_keyword" for each in parameters)

    def bind(self, arguments: Arguments, *, is_whole: bool = True) -> list[Passed] | None:
        """None if the call would raise TypeError. A partial call may leave required ones out."""
        passed = []
        for position, (value, node) in enumerate(arguments.positional):
            is_extra = position >= len(self.positional)
            if is_extra and self.rest is None:
                return None
            name = self.rest if is_extra else self.positional[position]
            passed.append(Passed(name, "position", position, None, is_extra, value, node))
        given = set(self.positional[: len(passed)])
        for keyword, (value, node) in arguments.keywords.items():
            name, is_extra = self.keywords.get(keyword, keyword), keyword not in self.keywords
            if not self.takes_any_keyword if is_extra else name in given:
                return None
            passed.append(Passed(name, "keyword", None, keyword, is_extra, value, node))
        for keyword in sorted(arguments.maybe - arguments.keywords.keys() - given):
            name, is_extra = self.keywords.get(keyword, keyword), keyword not in self.keywords
            passed.append(Passed(name, "maybe", None, keyword, is_extra, None, None))
        is_all_seen = is_whole and not (arguments.more_positional or arguments.more_keywords)
        if is_all_seen and self.required - {each.param for each in passed if not each.is_extra}:
            return None
        return passed
