"""Runs network requests in parallel."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sigmart_warehouse.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECTIONS = 8


def map_in_threads(
    function: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result | InputError]:
    """Yield the result for each item, in order. An item that fails yields its InputError."""

    def attempt(item: Item) -> Result | InputError:
        try:
            return function(item)
        except InputError as error:
            return error

    with ThreadPoolExecutor(CONNECTIONS) as threads:
        yield from threads.map(attempt, items)
