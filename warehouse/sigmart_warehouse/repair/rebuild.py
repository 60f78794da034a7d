"""Builds the DuckDB file again from the lake, after restoring any files that the lake has lost."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import duckdb

from sigmart_warehouse.core.atomic_files import temporary_path_beside
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake, LakeDamage
from sigmart_warehouse.lake.manifest import Manifest, Problem, Snapshot
from sigmart_warehouse.publish.published_file import (
    PublishedFile,
    attach_read_only,
    delete_temporary_files,
)
from sigmart_warehouse.publish.staging_connection import translate_write_errors
from sigmart_warehouse.publish.state_table import Connection, read_manifest, read_state
from sigmart_warehouse.publish.transaction import (
    WAITING,
    StatusCallback,
    check_and_commit,
    clean_up_afterwards,
    is_behind,
    no_status,
    require_home,
)
from sigmart_warehouse.schema.declarations import quote_name, quote_text

if TYPE_CHECKING:
    import polars as pl


@dataclass
class RebuildResult:
    """What a rebuild published and restored."""

    manifest: Manifest
    restored: list[Snapshot] = field(default_factory=list)  # from the old DuckDB file's rows
    warnings: list[Problem] = field(default_factory=list)


def rebuild_warehouse(home: Home, report_status: StatusCallback = no_status) -> RebuildResult:
    """Repair the lake from the old DuckDB file if necessary, then build a new file from it."""
    require_home(home)
    lake = Lake.of(home)
    with suppress(LakeDamage):
        lake.manifest()  # a newer format is refused before anything is written
    with home.locked(lambda: report_status(WAITING)), clean_up_afterwards(home, lake):
        report_status("Checking the lake")
        with _old_warehouse(home) as old:
            result = _best_manifest(lake, read_manifest(old, home.database) if old else None)
            _restore_snapshots(lake, old, result)
        report_status("Loading DuckDB")
        result.warnings += check_and_commit(home, lake, result.manifest, from_scratch=True)
    return result


@contextmanager
def _old_warehouse(home: Home) -> Iterator[Connection | None]:
    """Open a copy without its write-ahead log, since a stale log keeps a good file from opening."""
    with ExitStack() as stack:
        with translate_write_errors(home):
            delete_temporary_files(home)
            stack.callback(delete_temporary_files, home)
            published = PublishedFile(home)
            stack.callback(published.release)
            copy = temporary_path_beside(home.database)
            if published.exists:
                published.copy_to(copy, with_logs=False)
        connection = None
        with suppress(duckdb.Error):
            connection = stack.enter_context(attach_read_only(copy))
        yield connection


def _best_manifest(lake: Lake, built_from: Manifest | None) -> RebuildResult:
    """Choose the lake's newest intact manifest, unless the warehouse has a later one."""
    numbers = lake.manifest_numbers()
    newest = max(numbers.values(), default=0)
    candidates = map(lake.read_manifest, sorted(numbers, key=numbers.__getitem__, reverse=True))
    best = next(filter(None, candidates), Manifest())
    warnings = []
    if built_from and (
        is_behind(best, built_from) or best.number < min(newest, built_from.number + 1)
    ):
        best = built_from
    elif not best.number:
        raise SigmartError(
            lake.store.describe("manifests"),
            "neither the lake nor the warehouse has an intact manifest",
            "Restore this folder from a backup, or load the inputs into a new --home.",
        )
    elif best.number < newest:
        message = (
            f"the newest manifest is lost, so number {best.number} was used. Load the later "
            "inputs again; their files stay in the lake until `sigmart prune`."
        )
        warnings.append(
            Problem(lake.store.describe("manifests"), "warning", "lost_manifest", message)
        )
    return RebuildResult(replace(best, number=max(newest, best.number)), warnings=warnings)


def _restore_snapshots(lake: Lake, old: Connection | None, result: RebuildResult) -> None:
    snapshots, retired = [], list(result.manifest.retired)
    lost: dict[str, LakeDamage] = {}
    for snapshot in result.manifest.snapshots:
        if not (damage := lake.damage(snapshot)):
            snapshots.append(snapshot)
            continue
        frames = {}
        for table in snapshot.files:
            frame = (
                _rows_in(old, snapshot, table)
                if table in damage
                else lake.read_frame(snapshot, table)
            )
            if frame is None:
                lost[snapshot.snapshot_id] = damage[table]
            else:
                frames[table] = frame
        if not lost:
            snapshots.append(lake.rewrite(snapshot, frames))
            retired.append(snapshot)
            result.restored.append(snapshot)
    if lost:
        first = next(iter(lost.values()))
        cause = f"{first.cause}, and the warehouse does not hold its rows"
        raise LakeDamage(first.subject, cause, unrecoverable_remedy(list(lost)))
    result.manifest = replace(result.manifest, snapshots=snapshots, retired=retired)


def unrecoverable_remedy(snapshot_ids: list[str]) -> str:
    """Say what to do about snapshots that neither the lake nor the warehouse holds intact."""
    return (
        f"Restore it from a backup; or run `sigmart remove {' '.join(snapshot_ids)}`, and load "
        "the input again with `sigmart run INPUT`."
    )


def _rows_in(old: Connection | None, snapshot: Snapshot, table: str) -> "pl.DataFrame | None":
    with suppress(duckdb.Error):
        if old and read_state(old, "snapshot").get(snapshot.snapshot_id) == snapshot.folder:
            where = f"snapshot_id = {quote_text(snapshot.snapshot_id)}"
            frame = old.sql(f"FROM {quote_name(table)} WHERE {where}").pl()
            return frame if frame.height == snapshot.rows(table) else None
    return None
