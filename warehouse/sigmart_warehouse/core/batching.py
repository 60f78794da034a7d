"""Cuts a list into runs of about equal weight."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def split_by_weight(items: Iterable[Item], weights: Iterable[int], enough: int) -> list[list[Item]]:
    """In order. A batch ends with the item that brings it to `enough`."""
    batches: list[list[Item]] = []
    room = 0
    for item, weight in zip(items, weights, strict=True):
        if room <= 0:
            batches.append([])
            room = enough
        batches[-1].append(item)
        room -= weight
    return batches
