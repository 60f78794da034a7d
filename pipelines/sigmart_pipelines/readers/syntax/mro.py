"""Computes method resolution orders from the names of base classes."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

Base = TypeVar("Base")

_OBJECT = "builtins.object"


def linearize(bases: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Compute the order for each class in `bases`. Other classes are assumed to have no base."""
    orders: dict[str, list[str]] = {}

    def order_of(name: str) -> list[str]:
        if name not in orders:
            orders[name] = [name]  # a placeholder that stops circular inheritance
            direct = [base for base in bases.get(name, ()) if base != _OBJECT]
            order = merge_c3([*(order_of(base) for base in direct), direct])
            orders[name] = [name, *(base for base in order if base != name)]
        return orders[name]

    return {name: [*order_of(name), _OBJECT] for name in bases}


def merge_c3(lines: list[list[Base]]) -> list[Base]:
    """Merge orders by Python's C3 rule. Where they conflict, the leftmost base goes first."""
    order: list[Base] = []
    while lines := [line for line in lines if line]:
        heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        order.append(next(heads, lines[0][0]))
        lines = [[base for base in line if base != order[-1]] for line in lines]
    return order
