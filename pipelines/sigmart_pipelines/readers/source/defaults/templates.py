"""Docstrings that a decorator lends to a function, as in `@Appender(_merge_doc)`."""

import ast
import re

from sigmart_pipelines.readers.source.caches import cached_for_library
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    Class,
    Function,
    Outline,
    Target,
    Text,
    call_in,
    expression,
    head,
    string_in,
)
from sigmart_pipelines.readers.syntax.values import dotted_name

_LENDS_DOCS = re.compile(r"doc|append", re.IGNORECASE)
_DEPRECATED_NONE = re.compile(r"\b(\w+)=None`*\s+is\s+deprecated")


def lent_docs(linker: Linker, described: Function | Class) -> list[tuple[Text, str | None]]:
    """Each with the file that holds it. Placeholders stay as they are."""
    found = []
    for decorator in described.decorators:
        call = call_in(decorator) if _LENDS_DOCS.search(head(decorator)) else None
        name = _template_name(call.args[0]) if call and call.args else None
        lender = _lender(linker, described, name) if name else None
        if isinstance(lender, Binding) and (doc := _text_of(lender)).text:
            found.append((doc, lender.outline.file))
    return found


@cached_for_library
def deprecated_nones(module: Outline) -> set[str]:
    """The parameters for which a template of the module says that None is deprecated.

    Code can attach such a docstring at run time, so that no decorator shows where it belongs.
    """
    values = (getattr(bindings[-1], "value", None) for bindings in module.bindings.values())
    texts = (value for value in values if value and "deprecated" in value)
    return {name for text in texts for name in _DEPRECATED_NONE.findall(text)}


def _lender(linker: Linker, described: Function | Class, name: str) -> Target | None:
    # A method that is attached by a function can use a template from further down the module.
    return linker.resolve_at(described, name) or linker.resolve(described.outline, name)


def _template_name(node: ast.expr) -> str | None:
    match node:
        case ast.BinOp(template, ast.Mod()) | ast.Attribute(template, "__doc__"):
            return _template_name(template)
        case ast.Call(ast.Attribute(template, "format" | "replace")):
            return _template_name(template)
    return dotted_name(node)


@cached_for_library
def _text_of(lender: Binding) -> Text:
    if isinstance(lender, Function | Class):
        return lender.doc
    node = expression(lender.value) if isinstance(lender, Assignment) and lender.value else None
    return Text(_joined(node) if node else "", lender.line)


def _joined(node: ast.expr) -> str:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _joined(left) + _joined(right)
        case ast.Call(ast.Name("dedent") | ast.Attribute(_, "dedent"), [text]):
            return _joined(text)
    return string_in(node) or ""
