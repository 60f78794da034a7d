"""Keeps Python's garbage collector from slowing down work that creates millions of objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_WORTH_A_FULL_COLLECTION = 1_500_000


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
    if gc.get_count()[0] > _OBJECTS_WORTH_A_FULL_COLLECTION:  # the growth since the last one
        gc.collect()


def promote_to_old_generation() -> None:
    """Move all objects to the oldest generation, which only a rare full collection scans."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
