"""Reads the text of a warning or an error from the expression that builds it."""

import ast
import re

from sigmart_pipelines.readers.records import OWN_CLASS
from sigmart_pipelines.readers.source.expressions import (
    called_name,
    keyword_arguments,
    parse_cached,
)
from sigmart_pipelines.readers.source.infer.flow import Flow, Step, enclosing, flow_of
from sigmart_pipelines.readers.source.model import Assignment, Binding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdr]|\{\w*(?:![rs])?\}")
_OWN_CLASS = re.compile(r"(?:cls|type\(self\)|self\.__class__)\.__(?:qual)?name__")
_MAX_DEPTH = 8
_MAX_LENGTH = 10_000  # constants that repeat each other could otherwise grow without limit


class MessageReader:
    """Renders string expressions. A part that is computed at run time stays in braces."""

    def __init__(
        self,
        linker: Linker,
        site: Binding,
        step: Step | None = None,
        known: dict[str, str] | None = None,
    ) -> None:
        """`step` is given for an expression in the body of `site`, and `known` holds variables."""
        self.linker = linker
        self.site = site
        self.step = step
        self.known = known or {}

    def read(self, node: ast.expr | None) -> str | None:
        """Return the text on one line. None if no part of it is a known string."""
        text = " ".join(self._render(node, 0).split()) if node else ""
        return text if re.sub(r"\{[^{}]*\}", "", text).strip() else None

    def read_longest(self, call: ast.Call) -> str | None:
        """Return the longest sentence among a call's arguments."""
        texts = map(self.read, [*call.args, *keyword_arguments(call).values()])
        return max((text for text in texts if text and " " in text), key=len, default=None)

    def _render(self, node: ast.expr, depth: int) -> str:
        def inner(child: ast.expr) -> str:
            return self._render(child, depth + 1)[:_MAX_LENGTH]

        match node:
            case ast.Constant(str() | int() | float() as value):
                return str(value)
            case ast.JoinedStr(parts):
                return "".join(self._render(part, depth) for part in parts)
            case ast.FormattedValue(value, conversion):
                text = self._render(value, depth)
                return f"'{text}'" if conversion == ord("r") else text
            case ast.BinOp(left, ast.Add(), right):
                return self._render(left, depth) + self._render(right, depth)
            case _ if depth > _MAX_DEPTH:
                pass
            case ast.BinOp(template, ast.Mod(), values):
                items = values.elts if isinstance(values, ast.Tuple) else [values]
                return _fill(inner(template), list(map(inner, items)), {})
            case ast.Call(ast.Attribute(template, "format"), items):
                named = {key: inner(value) for key, value in keyword_arguments(node).items()}
                return _fill(inner(template), list(map(inner, items)), named)
            case ast.Call(ast.Attribute(text_node, "strip"), []):
                return inner(text_node)
            case ast.Call(_, [first, *_]) if _only_wraps(called_name(node)):
                return inner(first)
            case ast.Subscript() if ast.unparse(node) in self.known:
                return self.known[ast.unparse(node)]
            case ast.Name() | ast.Attribute() if found := self._look_up(node, depth + 1):
                return found
        code = ast.unparse(node)
        return OWN_CLASS if _OWN_CLASS.fullmatch(code) else "{" + re.sub("[{}]", "", code) + "}"

    def _look_up(self, node: ast.expr, depth: int) -> str | None:
        name = dotted_name(node) or ""
        if name in self.known:
            return self.known[name]
        if name == "__name__":
            return self.site.outline.full_name
        if self.step and isinstance(self.site, FunctionBinding):
            flow = flow_of(self.site)
            if name in flow.params or flow.writes_of(name):
                return self._look_up_local(flow, name, depth)
        found = self.linker.resolve(self.site.scope, name) if name else None
        value = parse_cached(found.value) if isinstance(found, Assignment) and found.value else None
        if value is None or not isinstance(found, Assignment):
            return None
        return _unless_computed(MessageReader(self.linker, found)._render(value, depth))

    def _look_up_local(self, flow: Flow, name: str, depth: int) -> str | None:
        """Render the latest assignment that certainly runs before the statement."""
        for outer in enclosing(self.step):
            for use in reversed(flow.writes_of(name)):
                statement = use.step.node
                is_before = use.step.block is outer.block and use.step.position < outer.position
                if is_before and isinstance(statement, ast.Assign):
                    reader = MessageReader(self.linker, self.site, use.step, self.known)
                    return _unless_computed(reader._render(statement.value, depth))
        return None


def _unless_computed(text: str) -> str | None:
    return None if re.fullmatch(r"\{[^{}]*\}", text) and text != OWN_CLASS else text


def _only_wraps(name: str) -> bool:
    return name in ("dedent", "_", "str") or name.endswith(("Warning", "Error", "Exception"))


def _fill(template: str, items: list[str], named: dict[str, str]) -> str:
    remaining = iter(items)

    def substitute(found: re.Match[str]) -> str:
        key = re.sub(r"![rs]|[{}]|^%.*", "", found[0])
        if key.isdecimal():
            return next(iter(items[int(key) :]), found[0])
        return named.get(key, found[0]) if key else next(remaining, found[0])

    return _PLACEHOLDER.sub(substitute, template)
