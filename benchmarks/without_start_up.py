"""The two sides of the row that leaves out start-up: `orjson CACHE` and `sigmart CACHE HOME`."""

import gc
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

import sigmart


@contextmanager
def stopwatch() -> Iterator[None]:
    start, cpu_start = time.perf_counter(), sum(os.times()[:4])
    yield
    print("timed", time.perf_counter() - start, sum(os.times()[:4]) - cpu_start)


def read_with_orjson(cache: str) -> None:
    gc.disable()
    with stopwatch():
        for path in Path(cache).rglob("*.data.json"):
            try:
                orjson.loads(path.read_bytes())
            except orjson.JSONDecodeError:  # Infinity
                json.loads(path.read_bytes())


def load_with_sigmart(cache: str, home: str) -> None:
    # A first, tiny run pays for the imports and creates the empty tables.
    tiny = Path(home, "tiny.json")
    tiny.write_text('[{"full_name": "tiny.f", "params": {}}]')
    sigmart.run(tiny, home=home)
    with stopwatch():
        sigmart.run(cache, home=home)


if __name__ == "__main__":
    (read_with_orjson if sys.argv[1] == "orjson" else load_with_sigmart)(*sys.argv[2:])
