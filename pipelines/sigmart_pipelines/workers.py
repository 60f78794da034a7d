"""Spreads a reader's work over this machine's cores."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.reading import Item, Result

_POOL_WORTHY_BYTES = 30_000_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsing makes millions of objects and no cycles; collecting them adds half to its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Workers:
    """A reader's context. The pool starts with the first work that is large enough."""

    def __init__(self, limits: Limits, count: int | None = None) -> None:
        self.limits = limits
        self.count = count or os.cpu_count() or 1
        self._pool: ProcessPoolExecutor | None = None

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], size: int
    ) -> Iterator[Result]:
        if self.count == 1 or len(items) < 2 or size < _POOL_WORTHY_BYTES:
            return map(function, items)
        if self._pool is None:
            # A forked child hangs once its parent has used polars.
            self._pool = ProcessPoolExecutor(self.count, get_context("spawn"), gc.disable)
        return self._pool.map(function, items, chunksize=max(1, len(items) // (self.count * 16)))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
