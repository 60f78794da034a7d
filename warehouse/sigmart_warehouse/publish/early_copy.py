"""Copies the published file in the background, so that staging need not wait for the copy."""

from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread

import duckdb

from sigmart_warehouse.core.atomic_files import sync, temporary_path_beside
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish import table_loader
from sigmart_warehouse.publish.published_file import Published
from sigmart_warehouse.publish.staging_connection import _connect
from sigmart_warehouse.publish.stamp import is_untouched, logs_of, signature
from sigmart_warehouse.publish.state_table import Connection


class Draft:
    """The first part of staging, done in a thread while a run starts and reads its inputs.

    It is only a head start. If anything is unusual or goes wrong, `stage` begins again.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = temporary_path_beside(home.database)
        self._signature = signature(home.database)
        self._connection: Connection | None = None
        self._thread = Thread(target=self._begin)
        self._thread.start()

    def _begin(self) -> None:
        with suppress(SigmartError, OSError, duckdb.Error), ExitStack() as undo:
            if self._signature:
                if logs_of(self._home.database) or not is_untouched(self._home):
                    return
                self._copy()
            connection = _connect(self._path)
            undo.callback(connection.close)
            if self._signature:
                table_loader.renew_objects(connection, self._home.database, afresh=False)
            else:
                table_loader.create_objects(connection)
            self._connection = connection
            undo.pop_all()

    def _copy(self) -> None:
        published = Published(self._home, is_patient=False)
        try:
            published.copy_to(self._path, with_logs=False)
        finally:
            published.release()  # people may write to it while the inputs are read
        sync(self._path)

    def wait(self) -> None:
        self._thread.join()

    def take(self) -> tuple[Path, Connection] | None:
        """None unless it is finished and the published file has not changed since."""
        if self._connection is None or signature(self._home.database) != self._signature:
            self.discard()
            self._path.unlink(missing_ok=True)  # the disk may not have room for two copies
            return None
        connection, self._connection = self._connection, None
        return self._path, connection

    def discard(self) -> None:
        self.wait()
        if self._connection:
            self._connection.close()
            self._connection = None
