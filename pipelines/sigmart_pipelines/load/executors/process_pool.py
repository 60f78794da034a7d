"""Spreads a reader's work over this machine's cores."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from types import ModuleType

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.readers.interface import Item, Result
from sigmart_warehouse.core.errors import SigmartError

_POOL_WORTHY_BYTES = 30_000_000
_MOST_ON_WINDOWS = 61
_STARTING = threading.Lock()


class WorkerDied(SigmartError):
    """A process of the pool ended in the middle of its work."""


def usable_cores() -> int:
    """Count the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, _MOST_ON_WINDOWS)


class Workers:
    """A reader's process pool, which starts with the first work that is large enough."""

    def __init__(self, limits: Limits, count: int | None = None) -> None:
        self.limits = limits
        may_have_children = not multiprocessing.current_process().daemon
        self.count = (count or usable_cores()) if may_have_children else 1
        self._pool: ProcessPoolExecutor | None = None

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], size: int
    ) -> Iterator[Result]:
        """Apply a function to the items in order, in the pool if `size` makes that worthwhile."""
        if self.count == 1 or not items or size < _POOL_WORTHY_BYTES:
            return map(function, items)
        chunk = max(1, len(items) // (self.count * 16))
        with _death_reported(), _main_script_hidden():
            return _guarded(self._started().map(function, items, chunksize=chunk))

    def submit(self, function: Callable[[Item], Result], item: Item) -> Future[Result]:
        """Apply a function in the pool. If any worker dies, the future has BrokenProcessPool."""
        try:
            with _main_script_hidden():
                return self._started().submit(function, item)
        except BrokenProcessPool as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            # A forked child hangs once its parent has used polars.
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self.count, spawn, _prepare_worker)
        return self._pool

    def close(self) -> None:
        """End the pool's processes, to free their memory."""
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def _guarded(results: Iterator[Result]) -> Iterator[Result]:
    with _death_reported():
        yield from results


@contextmanager
def _death_reported() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool as error:
        cause = "it ended unexpectedly, most likely for lack of memory"
        raise WorkerDied("a worker process", cause, "Run again with --workers 1.") from error


@contextmanager
def _main_script_hidden() -> Iterator[None]:
    """Keep new processes from running the user's script again, and its call of sigmart.run()."""
    with _STARTING:
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _prepare_worker() -> None:
    os.environ["POLARS_MAX_THREADS"] = "1"  # the other cores have workers of their own
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    gc.disable()
    atexit.register(os._exit, 0)  # the parent waits, and freeing every object takes seconds
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
