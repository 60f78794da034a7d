"""What every writer of a home does first and last, and how it installs a manifest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import duckdb

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake, LakeDamage
from sigmart_warehouse.lake.manifest import Manifest, Problem
from sigmart_warehouse.lake.migrations import format_version, migrations_from
from sigmart_warehouse.publish.checks import CHECKS, check_failure
from sigmart_warehouse.publish.crash_marker import mark_finished, mark_unfinished, unfinished_since
from sigmart_warehouse.publish.published_file import HeldByWriter, attached, clear_leftovers
from sigmart_warehouse.publish.staging import stage
from sigmart_warehouse.publish.staging_connection import explained
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.publish.state_table import read_manifest

Tell = Callable[[str], None]  # hears of what takes time
WAITING = "Waiting for another run"


def require_home(home: Home) -> None:
    """Housekeeping in a mistyped --home must not make a new one there."""
    if not (home.lake_address or home.lake.is_dir() or home.database.exists()):
        remedy = "Check --home, or load something with `sigmart run INPUT`."
        raise SigmartError(home.root, "there is no warehouse or lake here", remedy)


def tell_nobody(activity: str) -> None:
    pass


@contextmanager
def writing(home: Home, tell: Tell = tell_nobody) -> Iterator[Lake]:
    """The lake in the current format, under the home's lock. Leftovers are swept afterwards."""
    with home.locked(lambda: tell(WAITING)):
        lake = Lake.of(home)
        manifest = lake.manifest()
        if not is_published(home, manifest):
            refuse_lagging_lake(home, lake, manifest)
        if since := unfinished_since(home):
            _sweep(home, lake, since)  # first, since a full disk may have ended that writer
        with swept(home, lake):
            if manifest.format_version < format_version():
                tell(f"Upgrading the home from format {manifest.format_version}")
                install(home, lake, manifest)
            yield lake


@contextmanager
def swept(home: Home, lake: Lake) -> Iterator[None]:
    """Deletes what the block wrote and did not commit; after a crash the next one does."""
    since = mark_unfinished(home)
    try:
        yield
    finally:
        # The work is done, or has an error of its own. The mark stays, so this is tried again.
        with suppress(SigmartError):
            _sweep(home, lake, since)
            mark_finished(home)


def _sweep(home: Home, lake: Lake, since: int) -> None:
    with explained(home):
        clear_leftovers(home)
        lake.sweep(since)


def published_manifest(home: Home) -> Manifest | None:
    """The one that the DuckDB file was built from, if that file can be read."""
    if home.database.exists():
        with suppress(duckdb.Error, HeldByWriter), attached(home.database) as connection:
            return read_manifest(connection, home.database)
    return None


def refuse_lagging_lake(home: Home, lake: Lake, manifest: Manifest) -> None:
    """Publishing a lake that has lost its manifests would delete the only rows that are left."""
    built_from = published_manifest(home)
    if built_from and lags(manifest, built_from):
        raise LakeDamage(
            lake.store.describe("manifests"),
            "the lake has lost snapshots that the warehouse still holds",
            "Run `sigmart rebuild` to restore them. To keep the lake as it is, move "
            f"{home.database.name} away.",
        )


def lags(manifest: Manifest, built_from: Manifest) -> bool:
    known = {each.folder for each in manifest.snapshots + manifest.retired}
    return manifest.number < built_from.number and any(
        each.folder not in known for each in built_from.snapshots
    )


def install(home: Home, lake: Lake, manifest: Manifest, *, afresh: bool = False) -> list[Problem]:
    """Make `manifest`, which has the newest one's number, that of both lake and warehouse.

    Nothing is committed until the new DuckDB file is checked and on the disk. Returns warnings.
    """
    manifest = replace(_migrated(lake, manifest), number=manifest.number + 1)
    staged = stage(home, lake, manifest, afresh=afresh)
    try:
        with explained(home):
            if offenders := [each for check in CHECKS for each in check(staged)]:
                raise check_failure(home, offenders)
        staged.finish()
        if not lake.append(manifest):
            cause = "another machine changed the lake meanwhile"
            raise SigmartError(lake.store.describe("manifests"), cause, "Run the command again.")
        staged.publish()
    finally:
        staged.discard()
    return staged.warnings


def _migrated(lake: Lake, manifest: Manifest) -> Manifest:
    """In the current format. The old files are retired, so they stay until they are pruned."""
    steps = [each.tables for each in migrations_from(manifest.format_version) if each.tables]
    manifest = replace(manifest, format_version=format_version())
    if not steps:
        return manifest
    snapshots = []
    for each in manifest.snapshots:
        frames = {table: lake.read_frame(each, table) for table in each.files}
        for step in steps:
            frames = step(frames)
        snapshots.append(lake.rewrite(each, frames))
    return replace(manifest, snapshots=snapshots, retired=manifest.retired + manifest.snapshots)
