"""The published DuckDB file: reading it, keeping its writers out, and replacing it."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import duckdb

from sigmart_warehouse.core.atomic_files import TEMPORARY_PREFIX, sync
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.stamp import file_state, write_ahead_logs
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.schema.declarations import quote_text

WRITER_WAIT_SECONDS = 10.0
_PARKED = ".parked"


class LockedByWriter(SigmartError):
    """Another program has the DuckDB file open for writing."""

    def __init__(self, database: Path) -> None:
        super().__init__(
            database,
            "another program has it open for writing, so it is left as it is",
            "Close that connection, or open the file read-only there, and run again.",
        )


@contextmanager
def attach_read_only(database: Path) -> Iterator[Connection]:
    """Open a read-only connection. Raises duckdb.Error if the file is missing or damaged."""
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        try:
            connection.execute(f"ATTACH {quote_text(str(database))} AS published (READ_ONLY)")
        except duckdb.Error as error:
            if isinstance(error, duckdb.ResourceInUseException) or "set lock" in str(error):
                raise LockedByWriter(database) from error
            raise
        connection.execute("USE published; SET enable_progress_bar = false")
        yield connection


class PublishedFile:
    """Holds a reader's lock on the published file, from its copying to its replacement.

    Without the lock, what another program wrote in between would be lost with the old file, and its
    write-ahead log would be applied to the new one.
    """

    def __init__(self, home: Home, *, wait: bool = True) -> None:
        self.home = home
        self._file = _wait_for_shared_lock(home.database, wait) if home.database.exists() else None
        self._file_state = file_state(home.database)
        self.logs = write_ahead_logs(home.database)
        self.unusable: list[Path] = []  # to be set aside when the file is replaced

    @property
    def exists(self) -> bool:
        """Whether a file has been published."""
        return self._file is not None

    def copy_to(self, path: Path, *, with_logs: bool) -> None:
        """Copy the file, with or without its write-ahead logs."""
        # From the open file: closing any other descriptor of it would end the lock.
        assert self._file is not None
        with path.open("wb") as copy:
            _copy(self._file, copy)
        for log in write_ahead_logs(path):
            log.unlink()
        for log in self.logs if with_logs else ():
            shutil.copyfile(log, f"{path}{self._suffix(log)}")

    def replace_with(self, staged: Path) -> None:
        """Atomically replace the published file with the staged one."""
        database = self.home.database
        if file_state(database) != self._file_state:
            raise LockedByWriter(database)
        self._set_aside()
        if self._file:
            # Otherwise a service's umask decides who may read the warehouse from now on.
            shutil.copymode(database, staged)
            staged.chmod(staged.stat().st_mode | 0o600)
        # A log must never be applied to the new file, nor be lost while the old file is still in
        # place.
        for log in self.logs:
            log.rename(f"{staged}{_PARKED}{self._suffix(log)}")
        if sys.platform == "win32":  # which cannot replace an open file
            self.release()
            _replace_when_closed(staged, database)
        else:
            os.replace(staged, database)
        sync(self.home.root)

    def release(self) -> None:
        """Release the lock."""
        if self._file:
            self._file.close()

    def _suffix(self, log: Path) -> str:
        return log.name.removeprefix(self.home.database.name)

    def _set_aside(self) -> None:
        moment = datetime.now(UTC).strftime("%Y%m%dT%H%M%S.%f")
        for path in self.unusable:
            self.home.set_aside.mkdir(exist_ok=True)
            kept = self.home.set_aside / f"{moment}-{path.name}"
            try:
                os.link(path, kept)
            except OSError:
                shutil.copyfile(path, kept)


def _replace_when_closed(staged: Path, database: Path) -> None:
    """Replace the file on Windows, where even a reader prevents that while it is connected."""
    deadline = time.monotonic() + WRITER_WAIT_SECONDS
    while True:
        try:
            os.replace(staged, database)
            return
        except PermissionError as error:
            if time.monotonic() >= deadline:
                cause = "cannot be replaced while another program has it open"
                raise SigmartError(database, cause, "Close it there, then run again.") from error
            time.sleep(0.25)


def _copy(source: BinaryIO, target: BinaryIO) -> None:
    """Copy in the kernel where possible: on Btrfs and XFS the two files then share their blocks."""
    done = 0
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # the plain copy reports what is really wrong
            while count := os.copy_file_range(source.fileno(), target.fileno(), 1 << 30, done):
                done += count
    source.seek(done)
    target.seek(done)
    shutil.copyfileobj(source, target, 1 << 20)


def delete_temporary_files(home: Home) -> None:
    """Delete the temporary files of earlier runs. The caller holds the lock."""
    for parked in home.root.glob(f"{TEMPORARY_PREFIX}*{_PARKED}*"):
        staged, _, suffix = parked.name.partition(_PARKED)
        log = Path(f"{home.database}{suffix}")
        if (home.root / staged).exists() and not log.exists():  # the swap did not happen
            parked.rename(log)
    for path in home.root.glob(f"{TEMPORARY_PREFIX}*"):
        if path.is_dir():  # DuckDB's spill folder
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def _wait_for_shared_lock(database: Path, wait: bool) -> BinaryIO:
    deadline = time.monotonic() + WRITER_WAIT_SECONDS
    while True:
        try:
            return _open_locked(database)
        except LockedByWriter:
            if not wait or time.monotonic() >= deadline:
                raise
            time.sleep(0.25)


def _open_locked(database: Path) -> BinaryIO:
    # Only DuckDB can detect a writer in this very process, such as a notebook's.
    with suppress(duckdb.Error), attach_read_only(database):
        pass
    file = database.open("rb")
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            file.close()
            raise LockedByWriter(database) from None
        except OSError:
            pass  # a disk without locks; the file's state still reveals a writer
    return file
