"""Finds docstring templates that a decorator attaches, as in `@Appender(_merge_doc)`."""

import ast
import re

from sigmart_pipelines.readers.source.expressions import (
    callee_text,
    find_strings,
    join_literals,
    parse_cached,
    parse_call,
)
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    ClassBinding,
    Docstring,
    FunctionBinding,
    Outline,
    Target,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.values import dotted_name

_DEPRECATED_NONE = re.compile(r"\b(\w+)=None`*\s+is\s+deprecated")


def find_template_docstrings(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> list[tuple[Docstring, str | None]]:
    """Find the definition's templates, each with its file. Placeholders are not filled in."""
    found = []
    for decorator in definition.decorators:
        call = (
            parse_call(decorator) if follows("docstring_template", callee_text(decorator)) else None
        )
        name = _template_name(call.args[0]) if call and call.args else None
        provider = _resolve_template(linker, definition, name) if name else None
        if isinstance(provider, Binding) and (doc := _read_template(provider)).text:
            found.append((doc, provider.outline.file))
    return found


def find_inherited_docstrings(
    linker: Linker, definition: FunctionBinding | ClassBinding, param: str
) -> list[tuple[Docstring, str | None]]:
    """Find the docstring that an undocumented method inherits, if the default is the same."""
    class_ = definition.scope
    if definition.doc.text or type(definition) is ClassBinding or type(class_) is not ClassBinding:
        return []
    own = getattr(definition, "params", {}).get(param)
    if own is None or definition.name == "__init__":
        return []
    for base in linker.mro(class_)[1:]:
        method = getattr(base, "bindings", {}).get(definition.name, [None])[-1]
        if isinstance(method, FunctionBinding) and method.doc.text:
            is_same = param in method.params and method.params[param].default == own.default
            return [(method.doc, method.outline.file)] if is_same else []
    return []


@memoized
def find_deprecated_nones(module: Outline) -> set[str]:
    """Find the parameters for which a template in the module says that None is deprecated.

    The whole module is searched, because code can attach a template without a decorator.
    """
    values = (getattr(bindings[-1], "value", None) for bindings in module.bindings.values())
    nodes = (parse_cached(value) for value in values if value and "deprecated" in value)
    texts = (text for node in nodes for text in find_strings(node))
    return {name for text in texts for name in _DEPRECATED_NONE.findall(text)}


def _resolve_template(
    linker: Linker, definition: FunctionBinding | ClassBinding, name: str
) -> Target | None:
    # A method that is attached by a function can use a template from further down the module.
    return linker.resolve_at(definition, name) or linker.resolve(definition.outline, name)


def _template_name(node: ast.expr) -> str | None:
    match node:
        case ast.BinOp(template, ast.Mod()) | ast.Attribute(template, "__doc__"):
            return _template_name(template)
        case ast.Call(ast.Attribute(template, "format" | "replace")):
            return _template_name(template)
    return dotted_name(node)


@memoized
def _read_template(provider: Binding) -> Docstring:
    if isinstance(provider, FunctionBinding | ClassBinding):
        return provider.doc
    node = (
        parse_cached(provider.value)
        if isinstance(provider, Assignment) and provider.value
        else None
    )
    return Docstring(join_literals(node) if node else "", provider.line)
