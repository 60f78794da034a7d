"""Flattens modules to frames in the worker processes that read them.

Sending the records back to the main process would take longer than reading them did.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from sigmart_pipelines.readers.interface import Context, LazyModules, Shard, ShardedModules
from sigmart_pipelines.readers.records import Extract, Module
from sigmart_pipelines.transform.frames import (
    READ_TABLES,
    Frames,
    concat_batches,
    flatten,
    own_schema,
)
from sigmart_warehouse.core.batching import split_by_weight

# Work is measured in bytes of JSON, as in Context.map.
_BATCH_WORK = 4_000_000
_BATCH_RECORDS = 20_000
_WORK_AHEAD = 200_000_000  # bounds memory, however many libraries an input has


def flatten_extracts(
    extracts: Sequence[Extract], context: Context
) -> Iterator[tuple[Extract, Frames]]:
    """Yield each extract with its frames, while workers start on the next extracts."""
    total = sum(map(_work, extracts))
    waiting = deque(extracts)
    started: deque[tuple[Extract, Iterator[Frames] | None]] = deque()
    while waiting or started:
        while waiting and sum(_work(running) for running, _ in started) < _WORK_AHEAD:
            extract = waiting.popleft()
            started.append((extract, _start(extract, context, total)))
        extract, batches = started.popleft()
        if isinstance(extract.modules, ShardedModules):
            batches = _flatten_shards(extract.modules, context)
        elif batches is None:
            batches = _flatten_in_batches(extract.modules)
        yield extract, concat_batches(list(map(_restore_columns, batches)), extract.diagnostics)


def _work(extract: Extract) -> int:
    return sum(extract.modules.work) if isinstance(extract.modules, LazyModules) else 0


def _start(extract: Extract, context: Context, total: int) -> Iterator[Frames] | None:
    modules = extract.modules
    if not isinstance(modules, LazyModules) or not modules.items:
        return None
    batches = split_by_weight(modules.items, modules.work, _BATCH_WORK)
    return context.map(partial(_flatten_batch, modules.read), batches, total)


def _flatten_shards(modules: ShardedModules, context: Context) -> Iterator[Frames]:
    """Flatten shards in parallel. This process takes one, which saves a worker's memory."""
    own, *rest = modules.shards()
    others = context.map(_compress_shard, rest, _WORK_AHEAD)
    yield from _flatten_in_batches(own())
    if rest:
        compressed = list(chain.from_iterable(others))
        context.close()
        for batch in compressed:
            yield {name: pl.read_ipc(data) for name, data in batch.items()}


def _flatten_in_batches(modules: Iterable[Module]) -> Iterator[Frames]:
    """Flatten a few modules at a time, since records take more memory than their frames."""
    batch: list[Module] = []
    records = 0
    for module in modules:
        if records >= _BATCH_RECORDS:
            yield _flatten_sparsely(batch)
            batch, records = [], 0
        batch.append(module)
        records += 1 + len(module.signatures) + len(module.variables) + len(module.cross_refs)
    yield _flatten_sparsely(batch)


def _compress_shard(shard: Shard) -> list[dict[str, bytes]]:
    """Flatten a shard in a worker. Plain frames would be copied at the peak of memory use."""
    return [
        {name: frame.write_ipc(None, compression="lz4").getvalue() for name, frame in batch.items()}
        for batch in _flatten_in_batches(shard())
    ]


def _flatten_batch(read: Callable[[Any], Module], items: list[Any]) -> Frames:
    return _flatten_sparsely(map(read, items))


def _flatten_sparsely(modules: Iterable[Module]) -> Frames:
    """Leave out the columns that have no value, which in a dump are about half of all."""
    return {
        name: frame.drop(c.name for c in frame.iter_columns() if 0 < c.null_count() == frame.height)
        for name, frame in flatten(modules).items()
    }


def _restore_columns(frames: Frames) -> Frames:
    """Add the missing columns as constants, which take no memory."""
    restored = {}
    for table in READ_TABLES:
        frame, schema = frames[table.name], own_schema(table)
        missing = {name: pl.lit(None, type) for name, type in schema.items() if name not in frame}
        restored[table.name] = frame.with_columns(**missing)[list(schema)] if missing else frame
    return restored
