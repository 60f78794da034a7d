"""Where the lake's files are stored. Keys are relative paths with forward slashes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.errors import writing


@dataclass(frozen=True)
class FolderStore:
    """Files in a local folder. `S3Store` has the same methods."""

    root: Path
    is_shared = False  # whether other machines write it, whom the home's lock cannot keep out

    def read(self, key: str) -> bytes:
        """Read a file. Raises FileNotFoundError if there is none."""
        return self.local_path(key).read_bytes()

    def create(self, key: str, data: bytes, *, overwrite: bool = False) -> bool:
        """Write a file atomically. Returns False if it exists."""
        path = self.local_path(key)
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                write_atomically(path, data, overwrite=overwrite)
            except FileExistsError:
                return False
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
