"""Tells, without opening it, whether the DuckDB file matches the manifest and this sigmart."""

import hashlib
import json
from functools import cache

from sigmart_warehouse.files import write_atomically
from sigmart_warehouse.home import Home
from sigmart_warehouse.manifest import Manifest
from sigmart_warehouse.sql_files import sql_files
from sigmart_warehouse.tables import TABLES


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=vars).encode()).hexdigest()


@cache
def tables_digest() -> str:
    return digest_of([table.ddl() for table in TABLES])


@cache
def sql_digest() -> str:
    return digest_of([file.text for file in sql_files().values()])


def _stamp(home: Home, manifest: Manifest) -> bytes:
    status = home.database.stat()
    content = [sorted(each.folder for each in manifest.snapshots), manifest.problems]
    file = [status.st_size, status.st_mtime_ns]
    return digest_of([content, file, tables_digest(), sql_digest()]).encode()


def is_published(home: Home, manifest: Manifest) -> bool:
    try:
        return home.stamp.read_bytes() == _stamp(home, manifest)
    except OSError:
        return False


def mark_published(home: Home, manifest: Manifest) -> None:
    write_atomically(home.stamp, _stamp(home, manifest))
