"""The JSON that `griffe dump` writes, from griffe 0.40 on."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sigmart_pipelines.readers.griffe.members import ModuleReader, lookup_bases
from sigmart_pipelines.readers.griffe.tree import Node, Tree
from sigmart_pipelines.readers.interface import Bundle, Context, Reader, checked
from sigmart_pipelines.readers.records import Diagnostic, Extract, Module
from sigmart_pipelines.readers.syntax.mro import linearize
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import load_documents
from sigmart_warehouse.core.errors import InputError

_REMEDY = "Run griffe dump again."
# Keys are sorted from griffe 1.0, so a long docstring or list of exports may precede the kind.
_TELLING = re.compile(
    rb'"kind"\s*:\s*"(?:module|alias)"|"analysis"\s*:\s*"(?:static|dynamic)"'
    rb'|"docstring"\s*:\s*\{\s*"endlineno"'
)
_STARTS_WITH_NAME = re.compile(rb'\{\s*"[^".]+"\s*:')  # a catalog's keys are dotted
_WRONG_SHAPE = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


def claim(entries: Sequence[Entry]) -> Iterator[Bundle]:
    for entry in entries:
        if _STARTS_WITH_NAME.match(entry.json_head) and _TELLING.search(entry.json_head):
            yield Bundle(entry.path, (entry,))


def read(bundle: Bundle, context: Context) -> list[Extract]:
    documents = load_documents(bundle.entries[0].read(), bundle.origin, _REMEDY)
    roots = {root["name"]: root for document in documents for root in _packages(document)}
    if not roots and bundle.entries[0].is_named:  # else it is just other JSON in a folder
        raise InputError(bundle.origin, "JSON, but not a griffe dump of a package", _REMEDY)
    return [
        Extract(name, _modules(root, bundle.origin), knows_defaults=True, is_complete=True)
        for name, root in roots.items()
    ]


def _packages(document: Any) -> list[Node]:
    """A dump holds packages by name, or is one package if it was written a file for each."""
    if isinstance(document, dict):
        document = [document] if document.get("kind") == "module" else list(document.values())
    return [
        node
        for node in (document if isinstance(document, list) else ())
        if isinstance(node, dict)
        and node.get("kind") == "module"
        and str(node.get("name", "")).isidentifier()
        and node.get("path", node["name"]) == node["name"]
    ]


def _modules(root: Node, origin: str) -> Iterator[Module]:
    try:
        tree = Tree(root)
        mros = linearize({name: lookup_bases(tree, name) for name in tree.classes})
    except _WRONG_SHAPE as error:
        raise InputError(
            origin, f"not a griffe dump of a known shape ({error!r})", _REMEDY
        ) from error
    for name in tree.modules:
        try:
            yield checked(ModuleReader(tree, name, mros).read())
        except _WRONG_SHAPE as error:
            message = f"{name} is not of a known shape ({error!r}). {_REMEDY}"
            problem = Diagnostic(origin, "warning", "unreadable_module", message)
            yield Module(name, is_read=False, diagnostics=[problem])


READER = Reader("griffe", claim, read)
