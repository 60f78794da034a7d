"""Keeps Python's cycle collector out of the way of work that makes millions of objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_WORTH_A_SEARCH = 1_000_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Searching the growing syntax trees again and again would add half to the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_if_due() -> None:
    """To be called between pieces of work while paused, so that memory follows the largest."""
    if gc.get_count()[0] > _OBJECTS_WORTH_A_SEARCH:
        gc.collect()


def skip_next_search() -> None:
    """Counts all that exists as old, for when it is known to be still in use."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
