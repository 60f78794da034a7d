"""Builds the DuckDB file again from the lake, after restoring from it what the lake has lost."""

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
from sigmart_warehouse.publish.published_file import Published, attached, clear_leftovers
from sigmart_warehouse.publish.staging_connection import explained
from sigmart_warehouse.publish.state_table import Connection, read_manifest, read_state
from sigmart_warehouse.publish.transaction import (
    WAITING,
    Tell,
    install,
    lags,
    require_home,
    swept,
    tell_nobody,
)
from sigmart_warehouse.schema.declarations import quote_name, quote_text

if TYPE_CHECKING:
    import polars as pl


@dataclass
class Rebuilt:
    manifest: Manifest
    restored: list[Snapshot] = field(default_factory=list)  # from the old DuckDB file's rows
    warnings: list[Problem] = field(default_factory=list)


def rebuild_warehouse(home: Home, tell: Tell = tell_nobody) -> Rebuilt:
    require_home(home)
    lake = Lake.of(home)
    with suppress(LakeDamage):
        lake.manifest()  # a newer format is refused before anything is written
    with home.locked(lambda: tell(WAITING)), swept(home, lake):
        tell("Checking the lake")
        with _old_warehouse(home) as old:
            result = _best_manifest(lake, read_manifest(old, home.database) if old else None)
            _restore_snapshots(lake, old, result)
        tell("Loading DuckDB")
        result.warnings += install(home, lake, result.manifest, afresh=True)
    return result


@contextmanager
def _old_warehouse(home: Home) -> Iterator[Connection | None]:
    """A copy without its log, since a stale log keeps a sound file from opening."""
    with ExitStack() as stack:
        with explained(home):
            clear_leftovers(home)
            stack.callback(clear_leftovers, home)
            published = Published(home)
            stack.callback(published.release)
            copy = temporary_path_beside(home.database)
            if published.exists:
                published.copy_to(copy, with_logs=False)
        connection = None
        with suppress(duckdb.Error):
            connection = stack.enter_context(attached(copy))
        yield connection


def _best_manifest(lake: Lake, built_from: Manifest | None) -> Rebuilt:
    """The lake's newest sound one, unless the warehouse was built from a later one."""
    numbers = lake.manifest_numbers()
    newest = max(numbers.values(), default=0)
    candidates = map(lake.read_manifest, sorted(numbers, key=numbers.__getitem__, reverse=True))
    best = next(filter(None, candidates), Manifest())
    warnings = []
    if built_from and (lags(best, built_from) or best.number < min(newest, built_from.number + 1)):
        best = built_from
    elif not best.number:
        raise SigmartError(
            lake.store.describe("manifests"),
            "neither the lake nor the warehouse has a sound manifest",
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
    return Rebuilt(replace(best, number=max(newest, best.number)), warnings=warnings)


def _restore_snapshots(lake: Lake, old: Connection | None, result: Rebuilt) -> None:
    snapshots, retired = [], list(result.manifest.retired)
    lost: dict[str, LakeDamage] = {}
    for each in result.manifest.snapshots:
        if not (damage := lake.damage(each)):
            snapshots.append(each)
            continue
        frames = {}
        for table in each.files:
            frame = _rows_in(old, each, table) if table in damage else lake.read_frame(each, table)
            if frame is None:
                lost[each.snapshot_id] = damage[table]
            else:
                frames[table] = frame
        if not lost:
            snapshots.append(lake.rewrite(each, frames))
            retired.append(each)
            result.restored.append(each)
    if lost:
        first = next(iter(lost.values()))
        cause = f"{first.cause}, and the warehouse does not hold its rows"
        raise LakeDamage(first.subject, cause, beyond_repair(list(lost)))
    result.manifest = replace(result.manifest, snapshots=snapshots, retired=retired)


def beyond_repair(snapshot_ids: list[str]) -> str:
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
