"""Matches a call's arguments to a signature's parameters, as Python does."""

import ast
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sigmart_impact.model.values import Arguments, Value

PassedBy = Literal["position", "keyword", "maybe"]


class Parameter(NamedTuple):
    """One parameter of a library's callable."""

    name: str | None
    kind: str | None  # None if unknown; it may then be passed by position or keyword
    is_required: bool
    former_name: str | None = None  # an older keyword that is still accepted for it


class BoundArgument(NamedTuple):
    """One argument of a call, matched to the parameter that receives it."""

    param: str | None  # for an argument collected by **kwargs, the keyword
    passed_by: PassedBy
    position: int | None
    keyword: str | None
    is_extra: bool  # collected by *args or **kwargs
    value: "Value | None"
    node: ast.expr | None


class CallSignature:
    """A signature's parameters, indexed by how they can be passed."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        by_position = ("positional_only", "positional_or_keyword", None)
        by_keyword = ("positional_or_keyword", "keyword_only", None)
        self.positional = [param.name for param in parameters if param.kind in by_position]
        self.keywords = {
            param.former_name: param.name for param in parameters if param.former_name
        } | {
            param.name: param.name
            for param in parameters
            if param.name and param.kind in by_keyword
        }
        self.required = {param.name for param in parameters if param.is_required}
        self.var_positional = next(
            (param.name for param in parameters if param.kind == "var_positional"), None
        )
        self.takes_any_keyword = any(param.kind == "var_keyword" for param in parameters)

    def bind(self, arguments: Arguments, *, is_complete: bool = True) -> list[BoundArgument] | None:
        """Match arguments to parameters. Return None if the call would raise TypeError.

        With `is_complete` false, as for `functools.partial`, required parameters may be missing.
        """
        passed = []
        for position, (value, node) in enumerate(arguments.positional):
            is_extra = position >= len(self.positional)
            if is_extra and self.var_positional is None:
                return None
            name = self.var_positional if is_extra else self.positional[position]
            passed.append(BoundArgument(name, "position", position, None, is_extra, value, node))
        given = set(self.positional[: len(passed)])
        for keyword, (value, node) in arguments.keywords.items():
            name, is_extra = self.keywords.get(keyword, keyword), keyword not in self.keywords
            if not self.takes_any_keyword if is_extra else name in given:
                return None
            passed.append(BoundArgument(name, "keyword", None, keyword, is_extra, value, node))
        for keyword in sorted(arguments.maybe - arguments.keywords.keys() - given):
            name, is_extra = self.keywords.get(keyword, keyword), keyword not in self.keywords
            passed.append(BoundArgument(name, "maybe", None, keyword, is_extra, None, None))
        are_all_known = is_complete and not (arguments.more_positional or arguments.more_keywords)
        if are_all_known and self.required - {
            argument.param for argument in passed if not argument.is_extra
        }:
            return None
        return passed
