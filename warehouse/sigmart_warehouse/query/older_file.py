"""Lets queries read a DuckDB file that another version of sigmart built, without changing it.

They read an upgraded copy in the cache folder instead, until a run replaces the home's own file. So
a read-only home opens too, and nothing but the migrations knows the earlier layouts.
"""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock

from sigmart_warehouse.core.errors import writing
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.published_file import attach_read_only
from sigmart_warehouse.publish.stamp import code_digests, file_state, write_ahead_logs
from sigmart_warehouse.publish.state_table import read_manifest, read_state
from sigmart_warehouse.publish.table_loader import matches_manifest
from sigmart_warehouse.publish.transaction import check_and_commit
from sigmart_warehouse.repair.rebuild import rebuild_warehouse


@contextmanager
def upgraded_copy(home: Home) -> Iterator[Path]:
    """Yield the path of the upgraded copy, which no other process touches during the block."""
    copy, marker = Home(home.upgraded_copy), home.upgraded_copy / "made-from.json"
    made_from = json.dumps([file_state(home.database), code_digests()])
    with writing(copy.root), FileLock(f"{copy.root}.lock"):
        if not (marker.exists() and marker.read_text() == made_from and copy.database.exists()):
            logging.getLogger("sigmart").warning(
                "Upgrading a copy of %s, which another version of sigmart built. "
                "`sigmart rebuild` upgrades the home itself.",
                home.database,
            )
            shutil.rmtree(copy.root, ignore_errors=True)
            copy.root.mkdir(mode=0o700)
            for file in (home.database, *write_ahead_logs(home.database)):
                shutil.copyfile(file, copy.root / file.name)
            _upgrade(copy)
            shutil.rmtree(copy.lake)
            marker.write_text(made_from)
        yield copy.database


def _upgrade(copy: Home) -> None:
    with duckdb.connect(copy.database):
        pass  # applies a write-ahead log, which may hold the users' tables
    with attach_read_only(copy.database) as connection:
        has_same_tables = read_state(connection, "meta").get("tables") == code_digests()["tables"]
        manifest = read_manifest(connection, copy.database)
        is_whole = manifest and has_same_tables and matches_manifest(connection, manifest)
    if manifest and is_whole:
        check_and_commit(copy, Lake.of(copy), manifest)
    else:
        rebuild_warehouse(copy)  # from the file's own rows, since the copy has no lake
