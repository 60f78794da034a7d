"""The sandboxed DuckDB connection on which all queries run."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from uuid import uuid4

import duckdb

from sigmart_warehouse.core.errors import SigmartError, one_line
from sigmart_warehouse.core.home import LOCK_NAME, Home
from sigmart_warehouse.publish.crash_marker import unfinished_since
from sigmart_warehouse.publish.stamp import code_digests, file_state, refuse_newer_warehouse
from sigmart_warehouse.publish.state_table import read_state
from sigmart_warehouse.schema.declarations import quote_text

# In `one_connection`: what closes the connections, and the connection to each state of a file.
_shared: ContextVar[tuple[ExitStack, dict[object, duckdb.DuckDBPyConnection]] | None] = ContextVar(
    "shared_connections", default=None
)


@contextmanager
def one_connection() -> Iterator[None]:
    """Let the block's queries share a connection, since opening one takes longer than most queries.

    The block must not run SQL that leaves temporary objects behind.
    """
    with ExitStack() as stack:
        stack.callback(_shared.reset, _shared.set((stack.enter_context(ExitStack()), {})))
        yield


@contextmanager
def no_shared_connection() -> Iterator[None]:
    """Suspend `one_connection` for a writer, since Windows cannot replace a file that is open."""
    if shared := _shared.get():
        stack, connections = shared
        stack.close()
        connections.clear()
    token = _shared.set(None)
    try:
        yield
    finally:
        _shared.reset(token)


@contextmanager
def connect(home: Home, *, allow_files: bool = False) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a connection that cannot write, and cannot reach files unless allowed to."""
    if allow_files or not (shared := _shared.get()):
        with _open(home, allow_files) as connection:
            yield connection
        return
    stack, connections = shared
    key = (home.database, *file_state(home.database))  # another process may have published
    if key not in connections:
        connections[key] = stack.enter_context(_open(home, allow_files=False))
    yield connections[key]


@contextmanager
def _open(home: Home, allow_files: bool) -> Iterator[duckdb.DuckDBPyConnection]:
    refuse_newer_warehouse(home)
    if not home.database.is_file():
        has_snapshots = any(home.lake.glob("snapshots/*"))
        is_copied_lake = not (home.root / LOCK_NAME).exists()
        if has_snapshots and (home.stamp.exists() or is_copied_lake):
            raise SigmartError(home.database, "is missing", "Run `sigmart rebuild`.")
        if has_snapshots or unfinished_since(home):
            raise SigmartError(
                home.database,
                "does not exist yet, because the first run was interrupted or is still going",
                "Run the same `sigmart run` again; it skips the inputs that were finished.",
            )
        raise SigmartError(
            home.database,
            "there is no warehouse yet",
            "Load something with `sigmart run INPUT`, or try `sigmart run --sample`.",
        )
    # Attached, since connecting by path gives the old file while the process still has it open.
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        _attach(connection, home.database)
        if read_state(connection, "meta") not in ({}, code_digests()):
            # A query of today's file should not pay for importing the whole write path.
            from sigmart_warehouse.query.older_file import upgraded_copy

            connection.execute("USE memory; DETACH warehouse")
            with upgraded_copy(home) as copy:
                _attach(connection, copy)
        # A large sort spills to disk, which by default would be in the user's working folder.
        spill = quote_text(str(Path(tempfile.gettempdir(), f"sigmart-{uuid4().hex}")))
        connection.execute(
            f"SET temp_directory = {spill}; SET enable_progress_bar = false;"
            "SET python_enable_replacements = false"
        )
        if not allow_files:
            connection.execute("SET enable_external_access = false")
        # The diff turns one pass of the optimizer off.
        connection.execute(
            "SET allowed_configs = ['disabled_optimizers']; SET lock_configuration = true"
        )
        yield connection


def _attach(connection: duckdb.DuckDBPyConnection, database: Path) -> None:
    try:
        path = quote_text(str(database))
        connection.execute(f"ATTACH {path} AS warehouse (READ_ONLY); USE warehouse")
    except duckdb.Error as error:
        is_locked = "set lock" in str(error) or "ResourceInUse" in type(error).__name__
        raise SigmartError(
            database,
            f"cannot be opened ({one_line(error)})",
            "Close the program that has it open for writing."
            if is_locked
            else "Run `sigmart rebuild`.",
        ) from error


@contextmanager
def time_limit(connection: duckdb.DuckDBPyConnection, seconds: float | None) -> Iterator[None]:
    """Interrupt the connection's queries after this many seconds."""
    if seconds is None:
        yield
        return
    done = threading.Event()

    def watch() -> None:
        # An interrupt between two statements is lost, so it is repeated.
        wait = seconds
        while not done.wait(wait):
            connection.interrupt()
            wait = 0.05

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
