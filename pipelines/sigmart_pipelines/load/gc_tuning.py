"""Keeps Python's cycle collector out of the way of work that makes millions of objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_WORTH_A_FULL_SEARCH = 1_000_000
_made = 0  # objects, since the last full search


@contextmanager
def gc_paused() -> Iterator[None]:
    """Searching the growing syntax trees again and again would add half to the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_between_tasks() -> None:
    """While paused, this keeps memory to what the largest task needs."""
    global _made
    _made += gc.get_count()[0]
    if _made > _OBJECTS_WORTH_A_FULL_SEARCH:
        _made = 0
    gc.collect(0 if _made else 2)


def promote_to_old_generation() -> None:
    """Counts all that exists as old, so that only a full search, which is rare, walks it."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
