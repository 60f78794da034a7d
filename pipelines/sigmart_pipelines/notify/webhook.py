"""Posts JSON to an address that is a secret, and so appears in no log, message or traceback."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

RETRY_PAUSES = (1.0, 4.0)  # seconds
_TIMEOUT_SECONDS = 20


def post(address: str, payload: object, key: str) -> str | None:
    """Why it was not taken, if it was not. By `key` a receiver can tell a repeat."""
    import requests

    for pause in (*RETRY_PAUSES, None):
        try:
            with _unlogged():
                status = requests.post(
                    address,
                    json=payload,
                    headers={"Idempotency-Key": quote(key.replace(" ", "-"))},
                    timeout=_TIMEOUT_SECONDS,
                    allow_redirects=False,
                ).status_code
        except (OSError, ValueError) as error:
            # After a timeout it may well have arrived.
            reason, is_worth_retry = type(error).__name__, not isinstance(error, requests.Timeout)
        else:
            if 200 <= status < 300:
                return None
            reason, is_worth_retry = f"HTTP {status}", status in (408, 429) or status >= 500
        if pause is None or not is_worth_retry:
            break
        time.sleep(pause)
    return reason


@contextmanager
def _unlogged() -> Iterator[None]:
    """urllib3 logs the path of each request, and a deployment may collect all loggers."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    loggers = [logging.getLogger(f"urllib3.{name}") for name in ("connectionpool", "connection")]
    for logger in loggers:
        logger.addFilter(drop)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(drop)
