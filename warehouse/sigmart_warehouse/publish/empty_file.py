"""Creates a DuckDB file that has sigmart's tables, views and macros, and no rows yet."""

from contextlib import ExitStack
from pathlib import Path

from sigmart_warehouse.publish.staging_connection import connect_for_loading
from sigmart_warehouse.publish.stamp import sql_digest, tables_digest
from sigmart_warehouse.publish.state_table import Connection
from sigmart_warehouse.publish.table_loader import create_objects

# The bytes of an empty file, by the digests of its tables and SQL. None after the first file.
_templates: dict[tuple[str, str], bytes | None] = {}


def create_empty_file(path: Path) -> Connection:
    """Create the file, and open it for loading.

    Creating the objects takes about a second, so a process that makes many homes copies a template.
    That is saved from its second file, since a command makes only one.
    """
    key = (tables_digest(), sql_digest())
    if key not in _templates:
        _templates[key] = None
        return _build(path)
    if template := _templates[key]:
        path.write_bytes(template)
    else:
        with _build(path) as connection:
            connection.execute("CHECKPOINT")
        _templates[key] = path.read_bytes()
    return connect_for_loading(path)


def _build(path: Path) -> Connection:
    with ExitStack() as undo:
        connection = connect_for_loading(path)
        undo.callback(connection.close)
        create_objects(connection)
        undo.pop_all()
    return connection
