"""Where the lake's bytes lie. Keys are relative paths with forward slashes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.home import write_failure


class Store(Protocol):
    @property
    def is_shared(self) -> bool:
        """Whether other machines reach it, so that the home's lock does not keep them out."""

    def read(self, key: str) -> bytes:
        """Raises FileNotFoundError if there is no such key."""

    def create(self, key: str, data: bytes) -> bool:
        """Write the whole of `data` or nothing. False if the key was taken."""

    def keys(self, prefix: str) -> list[str]:
        """Every key under a folder, sorted."""

    def delete(self, key: str) -> None: ...

    def local_path(self, key: str) -> Path:
        """A file on this machine that holds the key's bytes."""

    def local_paths(self, keys: Sequence[str]) -> list[Path]:
        """The same for many keys, and faster."""

    def describe(self, key: str) -> str:
        """Where the key is, for a message."""


def open_store(folder: Path, address: str | None = None) -> Store:
    """The lake at an s3:// address, else the one in `folder`."""
    if address is None:
        return FolderStore(folder)
    from sigmart_warehouse.lake.s3 import S3Store

    return S3Store(address.rstrip("/"), FolderStore(folder.with_name(f"{folder.name}-copies")))


@dataclass(frozen=True)
class FolderStore:
    root: Path
    is_shared = False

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

    def local_paths(self, keys: Sequence[str]) -> list[Path]:
        return [self.local_path(key) for key in keys]

    def describe(self, key: str) -> str:
        return str(self.local_path(key))
