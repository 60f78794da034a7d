"""The folder that holds one warehouse and its lake."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sigmart_warehouse.core.errors import SigmartError, first_line

StrPath = str | os.PathLike[str]
LOCK_NAME = "warehouse.lock"


@dataclass(frozen=True)
class Home:
    root: Path
    lake_address: str | None = None  # s3://bucket/prefix, if the lake is not in the home

    @classmethod
    def locate(cls, folder: StrPath | None = None) -> "Home":
        """The given folder, else $SIGMART_HOME, else ./sigmart-data."""
        chosen = folder or os.environ.get("SIGMART_HOME") or "sigmart-data"
        return cls(Path(chosen).expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def stamp(self) -> Path:
        """Says what the database holds, so that an idle run need not open it."""
        return self.root / "warehouse.stamp"

    @property
    def lake(self) -> Path:
        return self.root / "lake"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"

    @property
    def set_aside(self) -> Path:
        """Files that could not be used, but may hold a user's tables. Never deleted."""
        return self.root / "set-aside"

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Be the only writer. The system frees the lock when its process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / LOCK_NAME, thread_local=False)
        try:
            self._create()
            try:
                lock.acquire(blocking=False)
            except Timeout:
                on_wait()
                lock.acquire()
        except OSError as error:
            raise write_failure(self.root, error) from error
        try:
            yield
        finally:
            lock.release()

    def _create(self) -> None:
        if not self.root.is_dir():
            self.root.mkdir(parents=True, exist_ok=True)
            # A home often lies in a checkout. A folder that the user made is left as it is.
            (self.root / ".gitignore").write_text("*\n")

    def is_locked(self) -> bool:
        """Whether a writer is at work."""

        def give_up() -> None:
            raise _Busy

        try:
            with self.locked(give_up):
                return False
        except _Busy:
            return True


class _Busy(Exception):
    pass


def write_failure(path: object, error: Exception) -> SigmartError:
    reason = getattr(error, "strerror", None) or first_line(error)
    return SigmartError(
        path,
        f"cannot be written ({reason})",
        "Free some space, fix the permissions or choose another --home, then run again.",
    )
