"""Parses a release's modules on demand, for the few checks that depend on a function's body.

The warehouse stores no bodies. If the release's files are no longer available, every lookup gives
None and `problems` says why.
"""

import ast
import os
import re
import warnings
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import decode_source

import polars as pl
from packaging.utils import canonicalize_name

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.readers.syntax.naming import library_of, parent_of
from sigmart_pipelines.readers.syntax.new_syntax import rewrite_new_syntax
from sigmart_pipelines.sources.files.archives import expand, is_archive
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.lake.manifest import Snapshot

Function = ast.FunctionDef | ast.AsyncFunctionDef
Statement = Function | ast.ClassDef
Parents = dict[ast.AST, ast.AST]
Test = Callable[[ast.AST, str], bool]


class SourceCode:
    """The syntax trees of the modules of some snapshots."""

    def __init__(self, snapshots: Iterable[Snapshot], modules: pl.DataFrame) -> None:
        by_id = {snapshot.snapshot_id: snapshot for snapshot in snapshots}
        self._files: dict[str, str | None] = {}  # each module's path below the import root
        self._owners: dict[str, Snapshot] = {}
        for module, file, snapshot_id in modules.select("module", "file", "snapshot_id").rows():
            self._files[module], self._owners[module] = file, by_id[snapshot_id]
            self._owners.setdefault(library_of(module), by_id[snapshot_id])
        self._by_id = by_id
        self.problems: list[str] = []
        self._entries = cache(self._list_entries)
        self._text = cache(self._read)
        self.module = cache(self._parse)
        self.definition = cache(self._find_definition)
        self.method_calls = cache(_index_method_calls)
        self._matches = cache(self._find_matches)
        self.parents = cache(map_parents)
        self._spelling = cache(self._find_spelling)

    def snapshot_of(self, name: str) -> Snapshot:
        """Find the snapshot that a name of one of the libraries belongs to."""
        return self._owners[self.module_of(name) or library_of(name)]

    def _list_entries(self, snapshot_id: str) -> dict[str, list[Entry]]:
        snapshot = self._by_id[snapshot_id]
        by_name: dict[str, list[Entry]] = {}
        try:
            for entry in _list_release(snapshot) if snapshot.source == "source" else ():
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
        named = self._entries(self._owners[module].snapshot_id).get(file.rpartition("/")[2], [])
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
                try:
                    return ast.parse(text)
                except SyntaxError:
                    return ast.parse(rewrite_new_syntax(decode_source(text)) or text)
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

    def contains(self, word: str, modules: Iterable[str], test: Test) -> bool | None:
        """Check whether a node that spells the word passes a test. None if that is unknown."""
        outcome: bool | None = False
        for module in dict.fromkeys(modules):
            if (nodes := self._spelling(module, word)) is None:
                outcome = None
            elif any(test(node, word) for node in nodes):
                return True
        return outcome

    def _find_spelling(self, module: str, word: str) -> list[ast.AST] | None:
        """List the nodes on the lines that have the word, which saves a walk of the others."""
        if (text := self._text(module)) is None:
            return None
        wanted = word.encode(errors="replace")
        if wanted not in text:
            return []
        if (tree := self.module(module)) is None:
            return None
        lines = [number for number, line in enumerate(text.splitlines(), 1) if wanted in line]
        found: list[ast.AST] = []
        pending: list[ast.AST] = [tree]
        while pending:
            found.append(node := pending.pop())
            pending += (child for child in ast.iter_child_nodes(node) if _may_span(child, lines))
        return found

    def takes_keyword(self, keyword: str, modules: Iterable[str]) -> bool | None:
        """Check whether the modules have a parameter, a setter or a string of this name."""
        return self.contains(keyword, modules, _names_keyword)

    def count_matches(self, pattern: str, full_name: str) -> Counter[str]:
        """Count a pattern's matches in a definition's module, to learn if parsing is worth it."""
        return self._matches(pattern, self.module_of(full_name))

    def _find_matches(self, pattern: str, module: str) -> Counter[str]:
        return Counter(re.findall(pattern, (self._text(module) or b"").decode(errors="replace")))

    def has_string(self, text: str, modules: Iterable[str]) -> bool | None:
        """Check whether the modules have this string as a constant."""
        return self.contains(text, modules, is_string)

    def readable_modules(self, library: str) -> list[str]:
        """List the library's modules whose files are available."""
        return [name for name in self._files if library_of(name) == library and self._text(name)]

    def version(self, library: str) -> str | None:
        """Find the library's version. That of a checkout is taken from its `__version__`."""
        if (snapshot := self._owners.get(library)) and snapshot.version:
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


def is_string(node: ast.AST, text: str) -> bool:
    """Check whether a node is this string constant."""
    return isinstance(node, ast.Constant) and node.value == text


def _may_span(node: ast.AST, lines: list[int]) -> bool:
    if not isinstance(node, ast.stmt | ast.expr):
        return True
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    following = bisect_left(lines, first)
    return following < len(lines) and lines[following] <= (node.end_lineno or first)


def map_parents(root: ast.AST) -> Parents:
    """Map each node under `root` to the node that contains it."""
    return {child: node for node in ast.walk(root) for child in ast.iter_child_nodes(node)}


def find_loads(scope: ast.AST, name: str) -> list[ast.Name]:
    """List the places where a variable is read."""
    return [
        node
        for node in ast.walk(scope)
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
    ]


def receiving_param(call: ast.Call, argument: ast.expr, method: Function) -> str | None:
    """Name the parameter of a method that receives one argument of a call."""
    names = [arg.arg for arg in method.args.posonlyargs + method.args.args][1:]
    for name, passed in zip(names, call.args, strict=False):
        if isinstance(passed, ast.Starred):
            break
        if passed is argument:
            return name
    return next((keyword.arg for keyword in call.keywords if keyword.value is argument), None)


def compares(definition: Statement | None, text: str) -> bool:
    """Check whether a definition compares something with a string, or has it in a table."""
    return definition is not None and any(
        is_string(part, text)
        for node in ast.walk(definition)
        if isinstance(node, ast.Compare | ast.Dict | ast.Set | ast.MatchValue)
        for part in ast.walk(node)
    )


def quotes(description: str | None, text: str) -> bool:
    """Check whether a parameter's description has a string in quotes."""
    return re.search(rf"""["'`]{re.escape(text)}["'`]""", description or "") is not None


def _names_keyword(node: ast.AST, keyword: str) -> bool:
    match node:
        case ast.arg(name) | ast.Constant(str(name)) | ast.AnnAssign(ast.Name(name)):
            return name == keyword
        case ast.FunctionDef(name):
            return name in (keyword, f"set_{keyword}")
    return False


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
        index, pin = Index(), Pin(canonicalize_name(snapshot.distribution), snapshot.version)
        location = str(index.obtain(index.locate(pin), limits))
    while os.path.isabs(location) and not os.path.exists(location):  # it may be inside an archive
        location = os.path.dirname(location)
        if os.path.isdir(location):
            raise SigmartError(snapshot.origin, f"{snapshot.origin} no longer exists", "")
    entries = list_files(location, limits)
    return expand(entries[0], limits) if len(entries) == 1 and is_archive(entries[0]) else entries
