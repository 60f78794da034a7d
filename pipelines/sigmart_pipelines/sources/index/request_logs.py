"""Keeps URLs that may contain secrets out of the logs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

_LOGGERS = ("urllib3.connectionpool", "urllib3.connection", "urllib3.util.retry")


@contextmanager
def suppress_request_logs() -> Iterator[None]:
    """Drop urllib3's log records, which include the path of every request and retry."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    loggers = [logging.getLogger(name) for name in _LOGGERS]
    for logger in loggers:
        logger.addFilter(drop)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(drop)
