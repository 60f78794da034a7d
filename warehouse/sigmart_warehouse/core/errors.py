"""The errors that a person can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

_MAKE_ROOM = "Free some space, fix the permissions or choose another --home, then run again."


class SigmartError(Exception):
    """Something could not be done: what it concerns, why, and what to do about it."""

    def __init__(self, subject: object, cause: str, remedy: str) -> None:
        super().__init__(str(subject), cause, remedy)
        self.subject = str(subject)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.subject}: {self.explanation}"

    @property
    def explanation(self) -> str:
        """The cause and the remedy, without the subject."""
        return f"{self.cause.rstrip('.')}. {self.remedy}"


class InputError(SigmartError):
    """An input cannot be read. The run goes on with the others."""


def write_failure(path: object, error: Exception, remedy: str = _MAKE_ROOM) -> SigmartError:
    """Build the error for a file that could not be written."""
    reason = getattr(error, "strerror", None) or first_line(error)
    return SigmartError(path, f"cannot be written ({reason})", remedy)


@contextmanager
def writing(path: object, remedy: str = _MAKE_ROOM) -> Iterator[None]:
    """Report an OSError in the block as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise write_failure(path, error, remedy) from error


def first_line(error: BaseException) -> str:
    """Take the first line of another library's error message, to quote as a cause."""
    return str(error).partition("\n")[0]


def one_line(error: BaseException) -> str:
    """Return DuckDB's message on one line, without its copy of the query."""
    return " ".join(str(error).partition("\n\nLINE ")[0].split())


def is_interruption(error: BaseException) -> bool:
    """Whether the error is what DuckDB raises for Ctrl-C during a query."""
    return isinstance(error, RuntimeError) and str(error) == "Query interrupted"
