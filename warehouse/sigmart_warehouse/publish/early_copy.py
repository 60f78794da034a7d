"""Copies the published file in the background, so that staging need not wait for the copy."""

from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread

import duckdb

from sigmart_warehouse.core.atomic_files import sync, temporary_path_beside
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish import table_loader
from sigmart_warehouse.publish.empty_file import create_empty_file
from sigmart_warehouse.publish.published_file import PublishedFile
from sigmart_warehouse.publish.staging_connection import connect_for_loading
from sigmart_warehouse.publish.stamp import file_state, is_unmodified, write_ahead_logs
from sigmart_warehouse.publish.state_table import Connection


class EarlyCopy:
    """A copy of the published file, made in a thread while a run starts and reads its inputs.

    It only saves time. If anything is unusual or goes wrong, `stage` makes a copy of its own.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = temporary_path_beside(home.database)
        self._file_state = file_state(home.database)
        self._connection: Connection | None = None
        self._thread = Thread(target=self._begin)
        self._thread.start()

    def _begin(self) -> None:
        with suppress(SigmartError, OSError, duckdb.Error), ExitStack() as undo:
            if self._file_state:
                if write_ahead_logs(self._home.database) or not is_unmodified(self._home):
                    return
                self._copy()
                connection = connect_for_loading(self._path)
                undo.callback(connection.close)
                table_loader.update_objects(connection, self._home.database, from_scratch=False)
            else:
                connection = create_empty_file(self._path)
            self._connection = connection
            undo.pop_all()

    def _copy(self) -> None:
        published = PublishedFile(self._home, wait=False)
        try:
            published.copy_to(self._path, with_logs=False)
        finally:
            published.release()  # people may write to it while the inputs are read
        sync(self._path)

    def wait(self) -> None:
        """Wait for the thread to end."""
        self._thread.join()

    def take(self) -> tuple[Path, Connection] | None:
        """Return the open copy, or None if it failed or the published file has changed since."""
        if self._connection is None or file_state(self._home.database) != self._file_state:
            self.discard()
            self._path.unlink(missing_ok=True)  # the disk may not have room for two copies
            return None
        connection, self._connection = self._connection, None
        return self._path, connection

    def discard(self) -> None:
        """Close the copy without using it."""
        self.wait()
        if self._connection:
            self._connection.close()
            self._connection = None
