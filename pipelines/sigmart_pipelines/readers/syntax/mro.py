"""Method resolution orders, worked out from the names of base classes."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

Class = TypeVar("Class")

_OBJECT = "builtins.object"


def linearize(bases: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The order for each class in `bases`. Any other class is taken to derive from object."""
    orders: dict[str, list[str]] = {}

    def order_of(name: str) -> list[str]:
        if name not in orders:
            orders[name] = [name]  # stands while the bases are followed, and so ends a circle
            direct = [base for base in bases.get(name, ()) if base != _OBJECT]
            order = merged([*(order_of(base) for base in direct), direct])
            orders[name] = [name, *(base for base in order if base != name)]
        return orders[name]

    return {name: [*order_of(name), _OBJECT] for name in bases}


def merged(lines: list[list[Class]]) -> list[Class]:
    """Python's C3 merge. Where Python would refuse the class, the leftmost base goes first."""
    order: list[Class] = []
    while lines := [line for line in lines if line]:
        heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        order.append(next(heads, lines[0][0]))
        lines = [[base for base in line if base != order[-1]] for line in lines]
    return order
