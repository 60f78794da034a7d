"""Parses a release's modules on demand, for the few checks that depend on a function's body.

The warehouse stores no bodies. If the release's files are no longer available, every lookup gives
None and `problems` says why.
"""

import ast
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.readers.syntax.naming import library_of, parent_of
from sigmart_pipelines.sources.files.archives import expand, is_archive
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.lake.manifest import Snapshot

Function = ast.FunctionDef | ast.AsyncFunctionDef
Statement = Function | ast.ClassDef


class SourceCode:
    """The syntax trees of the modules of some snapshots."""

    def __init__(self, snapshots: Iterable[Snapshot], files: Mapping[str, str | None]) -> None:
        """`files` maps each module to its path below the import root."""
        self._snapshots = [snapshot for snapshot in snapshots if snapshot.source == "source"]
        self._files = files
        self.problems: list[str] = []
        self._entries = cache(self._list_entries)
        self._text = cache(self._read)
        self.module = cache(self._parse)
        self.definition = cache(self._find_definition)
        self.method_calls = cache(_index_method_calls)
        self.nodes = cache(self._list_nodes)

    def _list_entries(self, library: str) -> dict[str, list[Entry]]:
        by_name: dict[str, list[Entry]] = {}
        for snapshot in self._snapshots:
            try:
                for entry in _list_release(snapshot) if snapshot.library == library else ():
                    by_name.setdefault(entry.path.rpartition("/")[2], []).append(entry)
            except SigmartError as error:
                self.problems.append(
                    f"{snapshot.label}: its code is not available ({error.cause}), so overrides, "
                    "settings and the use of defaults were checked by their signatures only."
                )
        return by_name

    def _read(self, module: str) -> bytes | None:
        if not (file := self._files.get(module)):
            return None
        named = self._entries(library_of(module)).get(file.rpartition("/")[2], [])
        matching = [entry for entry in named if entry.path.endswith(f"/{file}")]
        try:
            return min(matching, key=lambda entry: len(entry.path)).read() if matching else None
        except SigmartError:
            return None

    def _parse(self, module: str) -> ast.Module | None:
        if (text := self._text(module)) is None:
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    def module_of(self, full_name: str) -> str:
        """Find the module that holds a definition. Empty if it is in none."""
        while full_name and full_name not in self._files:
            full_name = parent_of(full_name)
        return full_name

    def _find_definition(self, full_name: str) -> Statement | None:
        module = self.module_of(parent_of(full_name))
        found: ast.Module | Statement | None = self.module(module)
        for name in full_name.removeprefix(f"{module}.").split("."):
            # The last of several definitions is the implementation of the overloads before it.
            named = [node for node in definitions_in(found) if node.name == name] if found else []
            found = named[-1] if named else None
        return None if isinstance(found, ast.Module) else found

    def _list_nodes(self, module: str) -> list[ast.AST] | None:
        tree = self.module(module)
        return list(ast.walk(tree)) if tree else None

    def find_nodes(self, word: str, modules: Iterable[str]) -> list[ast.AST] | None:
        """List the nodes of those modules that contain a word. None if one cannot be read."""
        found: list[ast.AST] = []
        for module in dict.fromkeys(modules):
            text = self._text(module)
            if text is not None and word.encode(errors="replace") not in text:
                continue
            if (nodes := self.nodes(module)) is None:
                return None
            found += nodes
        return found

    def readable_modules(self, library: str) -> list[str]:
        """List the library's modules whose files are available."""
        return [name for name in self._files if library_of(name) == library and self._text(name)]

    def version(self, library: str) -> str | None:
        """Find the library's version. That of a checkout is taken from its `__version__`."""
        for snapshot in self._snapshots:
            if snapshot.library == library and snapshot.version:
                return snapshot.version
        tree = self.module(library)
        for statement in tree.body if tree else ():
            match statement:
                case ast.Assign([ast.Name("__version__")], ast.Constant(str(version))):
                    return version
        return None


def definitions_in(scope: ast.AST) -> Iterator[Statement]:
    """Yield the functions and classes of a scope, including those under `if` and `try`."""
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, Statement):
            yield child
        elif isinstance(child, ast.stmt | ast.ExceptHandler):
            yield from definitions_in(child)


def _index_method_calls(definition: Statement) -> dict[str, list[ast.Call]]:
    """Collect the calls of `self.name` and `cls.name` in a class, by name."""
    calls: dict[str, list[ast.Call]] = {}
    for node in ast.walk(definition):
        match node:
            case ast.Call(ast.Attribute(ast.Name("self" | "cls"), name)):
                calls.setdefault(name, []).append(node)
    return calls


def _list_release(snapshot: Snapshot) -> list[Entry]:
    limits, location = Limits(), snapshot.origin
    if not os.path.isabs(location) and snapshot.distribution and snapshot.version:
        from packaging.utils import canonicalize_name

        from sigmart_pipelines.sources.index.client import Index
        from sigmart_pipelines.sources.pins import Pin

        index, pin = Index(), Pin(canonicalize_name(snapshot.distribution), snapshot.version)
        location = str(index.obtain(index.locate(pin), limits))
    while os.path.isabs(location) and not os.path.exists(location):  # it may be inside an archive
        location = os.path.dirname(location)
        if os.path.isdir(location):
            raise SigmartError(snapshot.origin, f"{snapshot.origin} no longer exists", "")
    entries = list_files(location, limits)
    return expand(entries[0], limits) if len(entries) == 1 and is_archive(entries[0]) else entries
