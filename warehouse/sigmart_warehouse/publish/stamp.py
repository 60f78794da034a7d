"""The stamp file, which shows whether the DuckDB file is current without opening it."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.manifest import Manifest
from sigmart_warehouse.lake.manifest_format import refuse_newer_format
from sigmart_warehouse.lake.migrations import format_version
from sigmart_warehouse.schema.derived_tables import ALL_TABLES
from sigmart_warehouse.schema.sql_catalog import in_folder, sql_files
from sigmart_warehouse.schema.storage import internal_tables


def digest_of(value: object) -> str:
    """Hash a value through its JSON."""
    return hashlib.sha256(json.dumps(value, default=vars).encode()).hexdigest()


@cache
def code_digests() -> dict[str, str]:
    """Hash what decides the file's content: the layout of the tables, and the shipped SQL."""
    layout = [file.text for folder in ("loading", "storage") for file in in_folder(folder)]
    return {
        "tables": digest_of([[table.ddl() for table in ALL_TABLES], internal_tables(), layout]),
        "sql": digest_of([file.text for file in sql_files().values()]),
    }


def write_ahead_logs(database: Path) -> list[Path]:
    """List DuckDB's write-ahead logs, which hold commits that are not yet in the file."""
    return sorted(database.parent.glob(f"{database.name}.wal*"))


def file_state(database: Path) -> list[int]:
    """Return sizes and times that change whenever anything writes to the database."""
    statuses = [path.stat() for path in [database, *write_ahead_logs(database)] if path.exists()]
    return [number for status in statuses for number in (status.st_size, status.st_mtime_ns)]


def is_unmodified(home: Home) -> bool:
    """Whether the file is exactly as sigmart left it."""
    try:
        return _read(home).get("file") == file_state(home.database)
    except OSError:
        return False


def is_published(home: Home, manifest: Manifest) -> bool:
    """Whether the DuckDB file holds this manifest, with this sigmart's tables and SQL."""
    return (
        manifest.format_version == format_version()
        and _read(home).get("content") == _content(manifest)
        and is_unmodified(home)
    )


def pending_diffs(home: Home) -> int:
    """Count the pairs of releases that the published file has not compared yet."""
    return int(_read(home).get("pending_diffs", 0))


def mark_published(home: Home, manifest: Manifest, state: list[int], pending: int) -> None:
    """Record in the stamp file what has just been published."""
    stamp = {
        "format_version": manifest.format_version,
        "content": _content(manifest),
        "file": state,
        "pending_diffs": pending,
    }
    write_atomically(home.stamp, json.dumps(stamp).encode())


def refuse_newer_warehouse(home: Home) -> None:
    """Raise an error if a later sigmart wrote the file. Queries never read the manifest."""
    if isinstance(found := _read(home).get("format_version"), int):
        refuse_newer_format(found, home.database)


def _content(manifest: Manifest) -> str:
    folders = sorted(snapshot.folder for snapshot in manifest.snapshots)
    versions = [manifest.format_version, code_digests()]
    history = [manifest.listings, manifest.exact_changes]
    return digest_of([folders, manifest.problems, manifest.user_files, history, versions])


def _read(home: Home) -> dict[str, Any]:
    try:
        return dict(json.loads(home.stamp.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
