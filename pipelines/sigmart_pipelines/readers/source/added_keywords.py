"""Keywords that a decorator adds, where it spells them out for the wrapper's `__signature__`."""

import ast
import re
from collections.abc import Iterator

from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    Class,
    Function,
    call_in,
    expression,
    head,
    keywords_of,
    short_name,
    string_in,
)


class AddedKeywords:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._calls: dict[Function | Class, list[tuple[Binding, ast.Call]]] = {}

    def args_of(self, function: Function) -> list[Arg]:
        args = function.args
        for text in function.decorators:
            for added in self._added_by(function, text):
                taken = (
                    arg.name == added.name or arg.kind == added.kind == "var_keyword"
                    for arg in args
                )
                if not any(taken):
                    args = sorted([*args, added], key=lambda arg: arg.kind == "var_keyword")
        return args

    def _added_by(self, function: Function, text: str) -> Iterator[Arg]:
        decorator = self.linker.resolve_at(function, head(text))
        if not isinstance(decorator, Function | Class):
            return
        if decorator not in self._calls:
            self._calls[decorator] = list(self._parameter_calls(decorator))
        for place, call in self._calls[decorator]:
            stated = _arguments(call, ["name", "kind"])
            options = _arguments(call_in(text), [arg.name for arg in getattr(place, "args", ())])
            name = self._string(place, stated.get("name"), options if place is decorator else {})
            kind, default = short_name(stated.get("kind", call)), stated.get("default")
            if name and kind == "VAR_KEYWORD":
                yield Arg(name, "var_keyword")
            elif name and kind == "KEYWORD_ONLY" and default:
                value = ast.unparse(default) if isinstance(default, ast.Constant) else "..."
                yield Arg(name, "keyword_only", None, value)

    def _parameter_calls(self, decorator: Function | Class) -> Iterator[tuple[Binding, ast.Call]]:
        """Each `Parameter(...)` in the decorator, and in what it names in its own module."""
        parts = (
            [bindings[-1] for bindings in decorator.bindings.values()]
            if type(decorator) is Class
            else []
        )
        for builder in parts or [decorator]:
            if type(builder) is not Function or "__signature__" not in builder.name + builder.code:
                continue
            own = builder.outline.bindings
            named = [
                own[word][-1]
                for word in dict.fromkeys(re.findall(r"\w+", builder.code))
                if word in own
            ]
            for place in dict.fromkeys([builder, *named]):
                for node in _nodes(place):
                    if isinstance(node, ast.Call) and short_name(node.func) == "Parameter":
                        yield place, node

    def _string(
        self, place: Binding, node: ast.expr | None, options: dict[str, ast.expr]
    ) -> str | None:
        """A literal, an option that the decorator was given, or a constant of its module."""
        if not isinstance(node, ast.Name):
            return string_in(node)
        if node.id in options:
            return string_in(options[node.id])
        constant = self.linker.resolve_at(place, node.id)
        value = constant.value if isinstance(constant, Assignment) else None
        return string_in(expression(value)) if value else None


def _nodes(place: Binding) -> list[ast.AST]:
    roots: list[ast.AST | None] = []
    if isinstance(place, Function) and "Parameter(" in place.code:
        roots += place.statements()
    elif isinstance(place, Assignment):
        roots.append(call_in(place.value))
    return [node for root in roots if root for node in ast.walk(root)]


def _arguments(call: ast.Call | None, names: list[str]) -> dict[str, ast.expr]:
    return dict(zip(names, call.args if call else (), strict=False)) | keywords_of(call)
