"""Keeps recently built outlines, since most files are the same in a library's next release."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

from sigmart_pipelines.readers.source.discover.packages import ModuleFiles
from sigmart_pipelines.readers.source.model import Outline
from sigmart_pipelines.readers.source.parse.conditions import Conditions
from sigmart_pipelines.readers.source.parse.modules import parse_code, read_code


class _Entry(NamedTuple):
    outline: Outline
    size: int


class OutlineCache:
    """Outlines by the code that they were built from, with all that was memoized on them."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity  # in bytes of source code
        self._entries: dict[bytes, _Entry] = {}  # by digest, the least recently used first
        self._lock = Lock()

    @contextmanager
    def lend(
        self, files: list[ModuleFiles], python: tuple[int, int], keeps_trees: bool
    ) -> Iterator[list[Outline]]:
        """Give the modules' outlines to one reader, and keep those that it does not change."""
        lent: dict[bytes, _Entry] = {}
        for module in files:
            code = read_code(module)
            key = code.digest(python)
            with self._lock:
                found = self._entries.pop(key, None)
            lent[key] = found or _Entry(
                parse_code(module, code, Conditions(python, {})), module.size
            )
            if not keeps_trees:
                lent[key].outline.release_trees()
        self._shrink(self.capacity - sum(entry.size for entry in lent.values()))
        yield [entry.outline for entry in lent.values()]
        with self._lock:
            for key, entry in lent.items():
                # A diagnostic has the path of the input that the file came from.
                if entry.outline.is_changed or entry.outline.diagnostics:
                    entry.outline.discard()
                else:
                    self._entries[key] = entry

    def close(self) -> None:
        """Free the memory. The cache can still be used."""
        self._shrink(-1)

    def _shrink(self, capacity: int) -> None:
        with self._lock:
            size = sum(entry.size for entry in self._entries.values())
            for key in [*self._entries]:
                if size > capacity:
                    entry = self._entries.pop(key)
                    entry.outline.discard()
                    size -= entry.size
