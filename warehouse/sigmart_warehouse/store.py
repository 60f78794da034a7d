"""Where the lake's bytes lie. Keys are relative paths with forward slashes."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sigmart_warehouse.files import write_atomically
from sigmart_warehouse.home import write_failure


class Store(Protocol):
    def read(self, key: str) -> bytes:
        """Raises FileNotFoundError if there is no such key."""

    def create(self, key: str, data: bytes) -> bool:
        """Write the whole of `data` or nothing. False if the key was taken."""

    def keys(self, prefix: str) -> list[str]:
        """Every key under a folder, sorted."""

    def delete(self, key: str) -> None: ...

    def local_path(self, key: str) -> Path:
        """A file on this machine that holds the key's bytes."""


@dataclass(frozen=True)
class FolderStore:
    root: Path

    def read(self, key: str) -> bytes:
        return self.local_path(key).read_bytes()

    def create(self, key: str, data: bytes) -> bool:
        path = self.local_path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                write_atomically(path, data, overwrite=False)
            except FileExistsError:
                return False
        except OSError as error:
            raise write_failure(path, error) from error
        return True

    def keys(self, prefix: str) -> list[str]:
        paths = (self.root / prefix).rglob("*")
        return sorted(path.relative_to(self.root).as_posix() for path in paths if path.is_file())

    def delete(self, key: str) -> None:
        path = self.local_path(key)
        path.unlink(missing_ok=True)
        with suppress(OSError):  # the folder still holds other files
            path.parent.rmdir()

    def local_path(self, key: str) -> Path:
        return self.root / key
