"""Splits a list into batches of about equal weight."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def split_by_weight(items: Iterable[Item], weights: Iterable[int], enough: int) -> list[list[Item]]:
    """Split items into consecutive batches, each ending with the item that reaches `enough`."""
    batches: list[list[Item]] = []
    room = 0
    for item, weight in zip(items, weights, strict=True):
        if room <= 0:
            batches.append([])
            room = enough
        batches[-1].append(item)
        room -= weight
    return batches
