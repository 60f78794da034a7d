"""Errors in fetching an input. They are temporary, so the next run tries the input again."""

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import Problem

UNREACHABLE = "index_unreachable"
NOT_FETCHED = "not_fetched"
INTERRUPTED = "interrupted"  # a worker or the cluster failed, perhaps not the input
READ_FAILED = "read_failed"  # an error that sigmart did not expect
TRANSIENT_CODES = (UNREACHABLE, NOT_FETCHED, INTERRUPTED, READ_FAILED)


class IndexUnreachable(InputError):
    """The index did not answer, so nothing is known about the release."""


def fetch_problem(error: InputError) -> Problem:
    """Convert an error in fetching a release to the problem that a run reports."""
    code = UNREACHABLE if isinstance(error, IndexUnreachable) else NOT_FETCHED
    return Problem(error.subject, "error", code, error.explanation)
