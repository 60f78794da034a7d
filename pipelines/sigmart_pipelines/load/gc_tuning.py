"""Keeps Python's garbage collector from slowing down work that creates millions of objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_WORTH_A_FULL_COLLECTION = 1_000_000
_allocated = 0  # objects since the last full collection


@contextmanager
def gc_paused() -> Iterator[None]:
    """Disable the garbage collector, whose scans of the syntax trees would add half to the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_between_tasks() -> None:
    """Collect garbage while the collector is paused, so memory does not grow across tasks."""
    global _allocated
    _allocated += gc.get_count()[0]
    if _allocated > _OBJECTS_WORTH_A_FULL_COLLECTION:
        _allocated = 0
    gc.collect(0 if _allocated else 2)


def promote_to_old_generation() -> None:
    """Move all objects to the oldest generation, which only a rare full collection scans."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
