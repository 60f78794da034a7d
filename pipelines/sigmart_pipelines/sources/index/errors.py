"""Why an input could not be had just now. It is not held against it in the next run."""

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import Problem

UNREACHABLE = "index_unreachable"
NOT_FETCHED = "not_fetched"
INTERRUPTED = "interrupted"  # the cluster failed, not the input
TRANSIENT_CODES = (UNREACHABLE, NOT_FETCHED, INTERRUPTED)


class IndexUnreachable(InputError):
    """The index did not answer, so nothing is known about the release."""


def fetch_problem(error: InputError) -> Problem:
    code = UNREACHABLE if isinstance(error, IndexUnreachable) else NOT_FETCHED
    return Problem(error.subject, "error", code, error.explanation)
