"""Turns an unexpected failure into the rejection of one input, so that the run goes on."""

import traceback
from pathlib import Path

from polars.exceptions import PanicException

from sigmart_pipelines.sources.index.errors import INTERRUPTED, READ_FAILED
from sigmart_warehouse.lake.manifest import Problem, Snapshot

UNEXPECTED_ERRORS = (Exception, PanicException)  # the second is not an Exception


def unexpected_failure(origin: str, error: BaseException) -> Problem:
    """Reject an input for an error that no reader handles, with enough detail for a bug report."""
    frames = traceback.extract_tb(error.__traceback__)
    place = f", in {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    detail = f"{type(error).__name__}: {str(error)[:200]}{place}"
    message = f"reading it failed ({detail}). Please report this as a bug in sigmart."
    return Problem(origin, "error", READ_FAILED, message)


def worker_death(origin: str) -> Problem:
    """Reject an input whose worker process died."""
    message = (
        "the process that read it died, most likely for lack of memory. Free some memory or use "
        "fewer --workers, then run again."
    )
    return Problem(origin, "error", INTERRUPTED, message)


def failed_check(snapshot: Snapshot, failure: str) -> Problem:
    """Reject a snapshot whose files failed a check."""
    message = (
        f"{snapshot.library} was not loaded, because it failed a check ({failure}). Please report "
        "this as a bug in sigmart."
    )
    return Problem(snapshot.origin, "error", "failed_check", message)
