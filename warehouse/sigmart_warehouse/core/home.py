"""The folder that holds one warehouse and its lake."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sigmart_warehouse.core.errors import writing

StrPath = str | os.PathLike[str]
LOCK_NAME = "warehouse.lock"


def cache_folder() -> Path:
    """Return the cache's folder: SIGMART_CACHE, or else under the user's cache folder."""
    if named := os.environ.get("SIGMART_CACHE"):
        return Path(named).expanduser().absolute()
    variable = "LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".cache") / "sigmart"


@dataclass(frozen=True)
class Home:
    """The folder with the DuckDB file, the lake and Dagster's history."""

    root: Path
    lake_address: str | None = None  # s3://bucket/prefix, if the lake is not in the home

    @classmethod
    def locate(cls, folder: StrPath | None = None) -> "Home":
        """Use the given folder, else $SIGMART_HOME, else ./sigmart-data."""
        chosen = folder or os.environ.get("SIGMART_HOME") or "sigmart-data"
        return cls(Path(chosen).expanduser().resolve())

    @property
    def database(self) -> Path:
        """The published DuckDB file."""
        return self.root / "warehouse.duckdb"

    @property
    def stamp(self) -> Path:
        """A small file that records what the database holds, so an idle run need not open it."""
        return self.root / "warehouse.stamp"

    @property
    def lake(self) -> Path:
        """The folder of the lake, unless the lake is in S3."""
        return self.root / "lake"

    @property
    def dagster(self) -> Path:
        """The Dagster instance of `sigmart serve`."""
        return self.root / "dagster"

    @property
    def set_aside(self) -> Path:
        """The folder for damaged files, which are kept because they may hold users' tables."""
        return self.root / "set-aside"

    @property
    def upgraded_copy(self) -> Path:
        """The folder in which queries keep a copy of a DuckDB file that another version built."""
        return cache_folder() / "_upgraded" / hashlib.sha256(bytes(self.root)).hexdigest()[:16]

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Hold the lock that allows one writer. The system frees it if the process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / LOCK_NAME, thread_local=False)
        with writing(self.root):
            self._create()
            try:
                lock.acquire(blocking=False)
            except Timeout:
                on_wait()
                lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _create(self) -> None:
        if not self.root.is_dir():
            self.root.mkdir(parents=True, exist_ok=True)
            # A home is often inside a git checkout. A folder that the user made is left as it is.
            (self.root / ".gitignore").write_text("*\n")

    def is_locked(self) -> bool:
        """Whether a writer holds the lock."""

        def give_up() -> None:
            raise _Busy

        try:
            with self.locked(give_up):
                return False
        except _Busy:
            return True


class _Busy(Exception):
    pass
