"""Reads the JSON that `griffe dump` writes, from griffe 0.40 on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sigmart_pipelines.readers.griffe.members import ModuleReader, resolve_mro_bases
from sigmart_pipelines.readers.griffe.tree import Node, Tree
from sigmart_pipelines.readers.interface import Bundle, Context, Reader, validate_module
from sigmart_pipelines.readers.records import Diagnostic, Extract, Module
from sigmart_pipelines.readers.syntax.mro import linearize
from sigmart_pipelines.readers.syntax.naming import public_twin
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import load_documents
from sigmart_warehouse.core.errors import InputError

_REMEDY = "Run griffe dump again."
# Keys are sorted from griffe 1.0, so a long docstring or list of exports may precede the kind.
_STRONG_EVIDENCE = re.compile(
    rb'"kind"\s*:\s*"(?:module|alias)"|"analysis"\s*:\s*"(?:static|dynamic)"'
    rb'|"docstring"\s*:\s*\{\s*"endlineno"'
)
_STARTS_WITH_NAME = re.compile(rb'\{\s*"[^".]+"\s*:')  # a catalog's keys are dotted
# A catalog may have kinds too.
_OWN_KEY = re.compile(
    rb'"(?:analysis|endlineno|filepath|labels)"|"(?:positional or keyword|keyword-only)"'
)
_STRUCTURE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


def claim(entries: Sequence[Entry]) -> Iterator[Bundle]:
    """Yield a bundle for each JSON file that looks like a griffe dump."""
    for entry in entries:
        head = entry.json_head
        if (
            _STARTS_WITH_NAME.match(head)
            and _STRONG_EVIDENCE.search(head)
            and _OWN_KEY.search(head)
        ):
            yield Bundle(entry.path, (entry,))


def read(bundle: Bundle, context: Context) -> list[Extract]:
    """Return one extract for each package in the dump. `_pytest` counts as part of `pytest`."""
    documents = load_documents(bundle.entries[0].read(), bundle.origin, _REMEDY)
    roots = {root["name"]: root for document in documents for root in _find_packages(document)}
    if not roots and bundle.entries[0].is_named:  # unrelated JSON in a folder is ignored
        raise InputError(bundle.origin, "this JSON file is not a griffe dump of a package", _REMEDY)
    libraries = defaultdict(list)
    for name, root in roots.items():
        libraries[public_twin(name) if public_twin(name) in roots else name].append(root)
    return [
        # A namespace package has a list of folders, and other distributions may add to it.
        Extract(
            name,
            _read_modules(packages, bundle.origin),
            knows_defaults=True,
            is_complete=not isinstance(roots[name].get("filepath"), list),
        )
        for name, packages in libraries.items()
    ]


def _find_packages(document: Any) -> list[Node]:
    """Find the packages in a document, which is either one package or a collection of them."""
    if isinstance(document, dict) and document.get("kind") == "module":
        document = [document]
    elif isinstance(document, dict):
        document = [node | {"name": key} for key, node in document.items() if type(node) is dict]
    return [
        node
        for node in (document if isinstance(document, list) else ())
        if isinstance(node, dict)
        and node.get("kind") == "module"
        and str(node.get("name") or "").isidentifier()
        and node.get("path", node["name"]) == node["name"]
    ]


def _read_modules(packages: list[Node], origin: str) -> Iterator[Module]:
    try:
        tree = Tree(packages)
        mros = linearize({name: resolve_mro_bases(tree, name) for name in tree.classes})
    except _STRUCTURE_ERRORS as error:
        raise InputError(
            origin, f"the griffe dump has an unknown structure ({error!r})", _REMEDY
        ) from error
    for name in tree.modules:
        try:
            yield validate_module(ModuleReader(tree, name, mros).read())
        except _STRUCTURE_ERRORS as error:
            message = (
                f"module {name} was skipped because its structure is unknown ({error!r}). {_REMEDY}"
            )
            problem = Diagnostic(origin, "warning", "unreadable_module", message)
            yield Module(name, is_read=False, diagnostics=[problem])


READER = Reader("griffe", claim, read)
