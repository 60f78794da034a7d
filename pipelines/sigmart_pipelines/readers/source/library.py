"""Runs the phases for one library, and divides the work of a large one between processes."""

import pickle
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from sigmart_pipelines.readers.interface import Context, Shard
from sigmart_pipelines.readers.records import Module
from sigmart_pipelines.readers.source.discover.packages import ModuleFiles
from sigmart_pipelines.readers.source.emit.modules import emit_modules
from sigmart_pipelines.readers.source.model import Outline
from sigmart_pipelines.readers.source.parse.cache import OutlineCache
from sigmart_pipelines.readers.source.parse.conditions import Conditions
from sigmart_pipelines.readers.source.parse.modules import parse_module
from sigmart_pipelines.readers.source.resolve.compiled import describe_compiled
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import find_test_modules, library_of, parent_of

# A larger library is split between processes. To save memory it keeps no syntax tree, and parses
# a body again while a module needs it. The records are the same either way.
_LARGE_LIBRARY_BYTES = 12_000_000
_COST_RELATIVE_TO_JSON = 8

RECENT_OUTLINES = OutlineCache(_LARGE_LIBRARY_BYTES)


class Library(NamedTuple):
    """One of the libraries of an input, which may re-export the others."""

    name: str
    files: dict[str, list[ModuleFiles]]  # of every library in the input
    origin: str
    python: tuple[int, int]

    def build_shards(self, context: Context) -> list[Shard]:
        """Split the modules into shards, each with copies of the outlines of the others.

        The first shard is for this process. The second goes to the worker that parsed its half of a
        large library, which finds those outlines in its own cache.
        """
        files = self._list_modules(self.name)
        size = sum(module.size for module in files)
        is_large = size > _LARGE_LIBRARY_BYTES
        if not is_large or context.count == 1:
            return [partial(self._read_shard, files, [], is_first=True, is_large=is_large)]
        # Each shard links its own copy of the library, so more than two would cost much memory.
        files.sort(key=lambda module: module.size)
        first, second = files[::2], files[1::2]
        context.close()  # so that there is no other worker to which the shard could go
        running = context.map(self._pack_outlines, [second], size * _COST_RELATIVE_TO_JSON)
        packed_first, packed_second = self._pack_outlines(first), next(running)
        return [
            partial(self._read_shard, first, packed_second, is_first=True, is_large=True),
            partial(self._read_shard, second, packed_first, is_first=False, is_large=True),
        ]

    def _list_modules(self, library: str) -> list[ModuleFiles]:
        """List the modules that are not test code."""
        tests = find_test_modules([module.module for module in self.files[library]])
        return [module for module in self.files[library] if module.module not in tests]

    def _pack_outlines(self, files: list[ModuleFiles]) -> list[bytes]:
        with RECENT_OUTLINES.lend(files, self.python, keeps_trees=False) as outlines:
            return [pickle.dumps(outline, pickle.HIGHEST_PROTOCOL) for outline in outlines]

    def _read_shard(
        self, files: list[ModuleFiles], packed: list[bytes], is_first: bool, is_large: bool
    ) -> Iterator[Module]:
        with RECENT_OUTLINES.lend(files, self.python, keeps_trees=not is_large) as lent:
            copies = [pickle.loads(packed.pop()) for _ in range(len(packed))]
            linker = self._link(lent + copies)
            # The first shard also takes the modules that were added in linking.
            names = {outline.full_name for outline in (copies if is_first else lent)}
            chosen = [outline for outline in linker.own if (outline.full_name in names) != is_first]
            for module in emit_modules(linker, self.origin, chosen):
                if is_large:
                    linker.modules[module.module].release_trees()
                yield module
            for outline in copies:
                outline.discard()

    def _link(self, parsed: list[Outline]) -> Linker:
        by_name = {outline.full_name: outline for outline in parsed}
        names = (files.module for files in self.files[self.name])
        own = self._complete({name: by_name[name] for name in names if name in by_name})
        # A library may re-export another one in the same wheel, as `attrs` does with `attr`.
        root = own.get(self.name)  # the standard library has no root module
        imported = set(map(library_of, root.list_imports() if root else ())) - {self.name}
        siblings = imported & self.files.keys()
        files = [module for name in siblings for module in self._list_modules(name)]
        modules = _LazyModules(own, files, self.python) if siblings else own
        linker = Linker(modules, list(own.values()), siblings)
        describe_compiled(linker, self.files[self.name])
        return linker

    def _complete(self, outlines: dict[str, Outline]) -> dict[str, Outline]:
        """Add and correct the outlines that depend on what the other modules contain."""
        # A module that the library imports from is not test code, whatever it is called.
        imported = {name for outline in outlines.values() for name in outline.list_imports()}
        for files in self.files[self.name]:
            name = files.module
            is_needed = name in imported and not files.is_package and parent_of(name) in outlines
            if is_needed and name not in outlines:
                outlines[name] = parse_module(files, Conditions(self.python, {}))
        # Another module's constant may decide a condition, as after `from .compat import WINDOWS`.
        conditions = Conditions(self.python, outlines)
        return outlines | {
            files.module: parse_module(files, conditions)
            for files in self.files[self.name]
            if files.module in outlines and conditions.decides_more(outlines[files.module])
        }


class _LazyModules(Mapping[str, Outline]):
    """A library's outlines, and those of its siblings, which are parsed when a name leads there."""

    def __init__(
        self, own: dict[str, Outline], files: list[ModuleFiles], python: tuple[int, int]
    ) -> None:
        self._parsed = {**own}
        self._waiting = {module.module: module for module in files}
        self._conditions = Conditions(python, self)

    def __getitem__(self, name: str) -> Outline:
        if files := self._waiting.pop(name, None):
            self._parsed[name] = parse_module(files, self._conditions)
            self._parsed[name].release_trees()  # few of them will be needed
        return self._parsed[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*self._parsed, *self._waiting])

    def __len__(self) -> int:
        return len(self._parsed) + len(self._waiting)
