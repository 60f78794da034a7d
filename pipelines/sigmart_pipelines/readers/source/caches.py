"""Caches that are cleared after each library, as a cached binding keeps its library in memory."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_clearers: list[Callable[[], None]] = []


def cached_for_library(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Cache a function of one argument until `clear_library_caches` is called."""
    cached = lru_cache(maxsize=256)(function)
    _clearers.append(cached.cache_clear)
    return cached


def clear_library_caches() -> None:
    """Clear every cache that `cached_for_library` made."""
    for clear in _clearers:
        clear()
