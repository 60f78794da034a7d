"""A file or an archive member, as readers see it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sigmart_warehouse.errors import InputError

HEAD_BYTES = 4096


@dataclass(frozen=True, eq=False)
class Entry:
    path: str  # absolute, with forward slashes; a member's goes on from its archive's
    size: int
    modified: int  # nanoseconds
    is_named: bool  # the user named this very file, so it is an error if it cannot be read
    load: Callable[[int], bytes]  # the first so many bytes, or all for -1; can be pickled

    def read(self, size: int = -1) -> bytes:
        try:
            return self.load(size)
        except OSError as error:
            raise InputError(
                self.path,
                f"cannot be read ({error.strerror or error})",
                "Check that the file is whole and that you may read it.",
            ) from error

    @cached_property
    def head(self) -> bytes:
        """Enough of the start to tell the kind of file. Empty if it cannot be read."""
        try:
            return self.read(HEAD_BYTES)
        except InputError:
            return b""
