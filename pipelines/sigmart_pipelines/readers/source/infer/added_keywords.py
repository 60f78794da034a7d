"""Finds keyword parameters that a decorator adds through its wrapper's `__signature__`."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    callee_text,
    parse_cached,
    parse_call,
    short_name,
    string_value,
    walk,
    word_of,
)
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    ClassBinding,
    FunctionBinding,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker


class AddedKeywords:
    """Extends functions' parameter lists with the keywords that their decorators add."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._calls: dict[FunctionBinding | ClassBinding, list[tuple[Binding, ast.Call]]] = {}

    def extend_args(self, function: FunctionBinding) -> list[Arg]:
        """Return the function's own parameters, followed by those that its decorators add."""
        args = function.args
        for text in function.decorators:
            for added in self._find_added_args(function, text):
                taken = (
                    arg.name == added.name or arg.kind == added.kind == "var_keyword"
                    for arg in args
                )
                if not any(taken):
                    args = sorted([*args, added], key=lambda arg: arg.kind == "var_keyword")
        return args

    def _find_added_args(self, function: FunctionBinding, text: str) -> Iterator[Arg]:
        decorator = self.linker.resolve_at(function, callee_text(text))
        if not isinstance(decorator, FunctionBinding | ClassBinding):
            return
        if decorator not in self._calls:
            self._calls[decorator] = list(self._find_parameter_calls(decorator))
        for site, call in self._calls[decorator]:
            stated = bind_arguments(call, ["name", "kind"])
            options = bind_arguments(
                parse_call(text), [arg.name for arg in getattr(site, "args", ())]
            )
            name = self._resolve_string(
                site, stated.get("name"), options if site is decorator else {}
            )
            kind, default = short_name(stated.get("kind", call)), stated.get("default")
            if name and kind == "VAR_KEYWORD":
                yield Arg(name, "var_keyword")
            elif name and kind == "KEYWORD_ONLY" and default:
                value = ast.unparse(default) if isinstance(default, ast.Constant) else "..."
                yield Arg(name, "keyword_only", None, value)

    def _find_parameter_calls(
        self, decorator: FunctionBinding | ClassBinding
    ) -> Iterator[tuple[Binding, ast.Call]]:
        """Yield each `Parameter(...)` call in the decorator or in a definition that it uses."""
        parts = (
            [bindings[-1] for bindings in decorator.bindings.values()]
            if type(decorator) is ClassBinding
            else []
        )
        for builder in parts or [decorator]:
            if type(builder) is not FunctionBinding or not (
                builder.name == "__signature__" or builder.mentions("__signature__")
            ):
                continue
            own = builder.outline.bindings
            named = [
                own[word][-1]
                for word in dict.fromkeys(map(word_of, builder.search()))
                if word and word in own
            ]
            for site in dict.fromkeys([builder, *named]):
                for node in _collect_nodes(site):
                    if isinstance(node, ast.Call) and short_name(node.func) == "Parameter":
                        yield site, node

    def _resolve_string(
        self, site: Binding, node: ast.expr | None, options: dict[str, ast.expr]
    ) -> str | None:
        """Resolve a string literal, an option of the decorator, or a constant of its module."""
        if not isinstance(node, ast.Name):
            return string_value(node)
        if node.id in options:
            return string_value(options[node.id])
        constant = self.linker.resolve_at(site, node.id)
        value = constant.value if isinstance(constant, Assignment) else None
        return string_value(parse_cached(value)) if value else None


def _collect_nodes(site: Binding) -> list[ast.AST]:
    if isinstance(site, FunctionBinding):
        return site.search("Parameter")
    call = parse_call(site.value) if isinstance(site, Assignment) else None
    return walk(call) if call else []
