"""Tells, without opening it, whether the DuckDB file matches the manifest and this sigmart."""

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
from sigmart_warehouse.schema.sql_catalog import sql_files
from sigmart_warehouse.schema.tables import TABLES


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=vars).encode()).hexdigest()


@cache
def tables_digest() -> str:
    return digest_of([table.ddl() for table in TABLES])


@cache
def sql_digest() -> str:
    return digest_of([file.text for file in sql_files().values()])


def logs_of(database: Path) -> list[Path]:
    """DuckDB's write-ahead logs: what a writer has committed, and the file does not hold yet."""
    return sorted(database.parent.glob(f"{database.name}.wal*"))


def signature(database: Path) -> list[int]:
    """Changes when anything writes to the database."""
    statuses = [each.stat() for each in [database, *logs_of(database)] if each.exists()]
    return [number for each in statuses for number in (each.st_size, each.st_mtime_ns)]


def is_untouched(home: Home) -> bool:
    """Whether the file is just as sigmart left it."""
    try:
        return _read(home).get("file") == signature(home.database)
    except OSError:
        return False


def is_published(home: Home, manifest: Manifest) -> bool:
    return (
        manifest.format_version == format_version()
        and _read(home).get("content") == _content(manifest)
        and is_untouched(home)
    )


def mark_published(home: Home, manifest: Manifest, file_signature: list[int]) -> None:
    stamp = {
        "format_version": manifest.format_version,
        "content": _content(manifest),
        "file": file_signature,
    }
    write_atomically(home.stamp, json.dumps(stamp).encode())


def refuse_newer_warehouse(home: Home) -> None:
    """For queries, which never look at the lake."""
    if isinstance(found := _read(home).get("format_version"), int):
        refuse_newer_format(found, home.database)


def _content(manifest: Manifest) -> str:
    folders = sorted(each.folder for each in manifest.snapshots)
    versions = [manifest.format_version, tables_digest(), sql_digest()]
    return digest_of([folders, manifest.problems, versions])


def _read(home: Home) -> dict[str, Any]:
    try:
        return dict(json.loads(home.stamp.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
