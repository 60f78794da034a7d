"""Finds the deprecations that decorators declare."""

import ast
from collections.abc import Iterator, Sequence

from sigmart_pipelines.readers.records import Deprecation, Param
from sigmart_pipelines.readers.source.expressions import (
    callee_text,
    find_strings,
    keyword_arguments,
    parse_call,
    string_value,
)
from sigmart_pipelines.readers.source.infer.deprecations.details import NO_MESSAGE, read_call
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.source.model import Binding, ClassBinding, FunctionBinding, Import
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import last_part


def find_decorated(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> Iterator[Deprecation]:
    """Yield what the definition's decorators deprecate: itself, or some of its parameters."""
    for text in definition.decorators:
        name = _deprecating_name(definition, text)
        if name is None or follows("about_position", name):
            continue
        notice = read_call(MessageReader(linker, definition), parse_call(text), "decorator")
        if follows("about_params", name):
            for old, new in _parse_renamings(text):
                is_renamed = new and new != old and new.isidentifier()
                if is_renamed and notice.message == NO_MESSAGE:
                    yield notice._replace(param=old, replacement=new, message=f"Use {new} instead.")
                elif old.isidentifier():
                    yield notice._replace(
                        param=old, replacement=new if is_renamed else notice.replacement
                    )
        else:
            listed: Sequence[str | None] = sorted(_find_listed_params(text, definition))
            yield from (notice._replace(param=param) for param in listed or [None])


def mark_old_calling_styles(
    params: list[Param], definition: FunctionBinding | ClassBinding
) -> list[Param]:
    """Mark the parameters that a decorator still accepts by position, or under an old name."""
    for text in definition.decorators:
        name = _deprecating_name(definition, text) or ""
        if follows("about_position", name):
            params = _mark_positional(params, text)
        elif follows("about_params", name):
            names = {param.name for param in params}
            former = {new: old for old, new in _parse_renamings(text) if old not in names}
            params = [
                param._replace(former_name=former.get(param.name, param.former_name))
                for param in params
            ]
    return params


def _deprecating_name(site: Binding, decorator: str) -> str | None:
    name = last_part(callee_text(decorator))
    if not follows("deprecates", name) and name in site.outline.bindings:
        # It may be imported under another name.
        imported = site.outline.bindings[name][-1]
        name = imported.attribute or name if isinstance(imported, Import) else name
    return name if follows("deprecates", name) and not follows("not_a_deprecation", name) else None


def _mark_positional(params: list[Param], decorator: str) -> list[Param]:
    """Mark the parameters that may still be passed by position, but with a warning."""
    kinds = [param.kind for param in params]
    named = find_strings(parse_call(decorator))
    if "var_positional" in kinds:
        return params
    if "keyword_only" in kinds and not any(
        follows("lists_positional", key) for key in keyword_arguments(parse_call(decorator))
    ):
        warned = [param for param in params if param.kind == "keyword_only"]
    else:
        warned = [
            param
            for param in params
            if param.kind == "positional_or_keyword" and not param.is_receiver
        ]
        if follows("names_first_keyword", callee_text(decorator)):
            first = next((i for i, param in enumerate(warned) if param.name in named), len(warned))
            warned = warned[first:]
        elif any(param.name in named for param in params):  # it names those that stay positional
            warned = [param for param in warned if param.name not in named]
        else:
            warned = [param for param in warned if param.has_default]
    return [
        param._replace(kind="positional_or_keyword", warns_if_positional=True)
        if param in warned
        else param
        for param in params
    ]


def _parse_renamings(decorator: str) -> list[tuple[str, str | None]]:
    """Read old and new names from `("old", "new")`, `({"old": "new"})` or `(old="new")`."""
    call = parse_call(decorator)
    if call is None:
        return []
    for table in (node for node in ast.walk(call) if isinstance(node, ast.Dict)):
        if table in call.args[:1]:
            pairs = zip(map(string_value, table.keys), map(string_value, table.values), strict=True)
            return [(old, new) for old, new in pairs if old]
    options = {key: string_value(value) for key, value in keyword_arguments(call).items()}
    stated = [
        value
        for word in ("old", "new")
        for key, value in options.items()
        if key.startswith(word) and value
    ]
    names = [text for text in map(string_value, call.args) if text and text.isidentifier()] + stated
    if names:
        return [(names[0], names[1] if len(names) > 1 else None)]
    listed: list[tuple[str, str | None]]
    listed = [
        (name, None) for name in find_strings(parse_call(decorator)) if name not in options.values()
    ]
    return listed or [(key, value) for key, value in options.items() if value]


def _find_listed_params(decorator: str, definition: FunctionBinding | ClassBinding) -> set[str]:
    """Find the parameters that a general-purpose decorator names in a list or a dict."""
    call = parse_call(decorator)
    if call is None or isinstance(definition, ClassBinding):
        return set()
    holders = [node for node in ast.walk(call) if isinstance(node, ast.List | ast.Tuple | ast.Dict)]
    named = {string_value(child) for holder in holders for child in ast.iter_child_nodes(holder)}
    return {arg.name for arg in definition.args if arg.name in named}
