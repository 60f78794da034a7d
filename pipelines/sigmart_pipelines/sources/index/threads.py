"""Runs network requests in parallel."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from sigmart_warehouse.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECTIONS = 8
_GATHERING_SECONDS = 1.0  # results that come this close together are in one batch


def map_in_threads(
    function: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result | InputError]:
    """Yield the result for each item, in order. An item that fails yields its InputError."""
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        yield from threads.map(partial(_attempt, function), items)


def map_in_batches(
    function: Callable[[Item], Result], items: Mapping[int, Item], smallest: int
) -> Generator[dict[int, Result | InputError], None, None]:
    """Yield the results that are ready, by their items' keys, while the threads work on the rest.

    Only the last batch has fewer than `smallest` results.
    """
    threads = ThreadPoolExecutor(CONNECTIONS)
    try:
        waiting = {key: threads.submit(_attempt, function, item) for key, item in items.items()}
        while waiting:
            finished, unfinished = wait(waiting.values(), _GATHERING_SECONDS)
            if len(finished) >= smallest or not unfinished:
                keys = [key for key, future in waiting.items() if future in finished]
                yield {key: waiting.pop(key).result() for key in keys}
    finally:
        threads.shutdown(cancel_futures=True)


def _attempt(function: Callable[[Item], Result], item: Item) -> Result | InputError:
    try:
        return function(item)
    except InputError as error:
        return error
