"""Caches whose keys are definitions. One such key keeps its whole library in memory."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_clearers: list[Callable[[], None]] = []


def cached_for_library(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    cached = lru_cache(maxsize=256)(function)
    _clearers.append(cached.cache_clear)
    return cached


def forget_library() -> None:
    for clear in _clearers:
        clear()
