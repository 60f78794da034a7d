"""Where the lake's files are stored. Keys are relative paths with forward slashes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.home import write_failure


class Store(Protocol):
    """The operations that the lake needs from a folder or a bucket."""

    @property
    def is_shared(self) -> bool:
        """Whether other machines reach it, so that the home's lock does not keep them out."""

    def read(self, key: str) -> bytes:
        """Read a file. Raises FileNotFoundError if there is no such key."""

    def create(self, key: str, data: bytes, *, overwrite: bool = False) -> bool:
        """Write the whole of `data` or nothing. Returns False if the key is taken."""

    def keys(self, prefix: str) -> list[str]:
        """List every key under a folder, sorted."""

    def delete(self, key: str) -> None:
        """Delete a file, if it exists."""

    def local_path(self, key: str) -> Path:
        """Return a file on this machine that holds the key's bytes."""

    def local_paths(self, keys: Sequence[str]) -> list[Path]:
        """Return local files for many keys, faster than one by one."""

    def describe(self, key: str) -> str:
        """Return the key's location, for a message."""


@dataclass(frozen=True)
class FolderStore:
    """A `Store` in a local folder."""

    root: Path
    is_shared = False

    def read(self, key: str) -> bytes:
        """Read a file."""
        return self.local_path(key).read_bytes()

    def create(self, key: str, data: bytes, *, overwrite: bool = False) -> bool:
        """Write a file atomically. Returns False if it exists."""
        path = self.local_path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                write_atomically(path, data, overwrite=overwrite)
            except FileExistsError:
                return False
        except OSError as error:
            raise write_failure(path, error) from error
        return True

    def keys(self, prefix: str) -> list[str]:
        """List the files under a subfolder, sorted."""
        paths = (self.root / prefix).rglob("*")
        return sorted(path.relative_to(self.root).as_posix() for path in paths if path.is_file())

    def delete(self, key: str) -> None:
        """Delete a file, and its folder if that is then empty."""
        path = self.local_path(key)
        path.unlink(missing_ok=True)
        with suppress(OSError):  # the folder still holds other files
            path.parent.rmdir()

    def local_path(self, key: str) -> Path:
        """Return the file's path."""
        return self.root / key

    def local_paths(self, keys: Sequence[str]) -> list[Path]:
        """Return the files' paths."""
        return [self.local_path(key) for key in keys]

    def describe(self, key: str) -> str:
        """Return the file's path as text."""
        return str(self.local_path(key))
