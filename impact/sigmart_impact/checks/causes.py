"""The result of a check."""

from typing import Literal, NamedTuple


class Cause(NamedTuple):
    """One way in which an upgrade affects a site."""

    severity: Literal["breaking", "silent", "info"]  # if the doubt turns out to be unfounded
    change: str
    name: str
    message: str
    param: str | None = None
    old: str | None = None
    new: str | None = None
    doubt: str | None = None
    replacement: str | None = None
