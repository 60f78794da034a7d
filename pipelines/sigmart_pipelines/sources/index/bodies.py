"""Reads the body of an HTTP response within a deadline, however slowly the server sends it."""

import time
from collections.abc import Iterator

import requests

from sigmart_pipelines.sources.index.transport import Unavailable

_CHUNK_BYTES = 1 << 20


def read_chunks(
    response: requests.Response, deadline: float, too_slow: Unavailable, *, decode: bool
) -> Iterator[bytes]:
    """Yield the body as it arrives. Raises `too_slow` after the deadline, a monotonic time."""
    # Unlike read(), read1() returns what has arrived and does not wait for a whole chunk.
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=decode):
        if time.monotonic() > deadline:
            raise too_slow
        yield chunk
