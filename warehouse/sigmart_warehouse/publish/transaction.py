"""The steps that all writers share: lock, clean up after a crash, check, commit, publish."""

import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

import duckdb

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake, LakeDamage
from sigmart_warehouse.lake.manifest import Manifest, Problem
from sigmart_warehouse.lake.migrations import format_version, migrate_tables, migrations_from
from sigmart_warehouse.publish.changes import pending_batches, store_changes
from sigmart_warehouse.publish.checks import CheckResult, ChecksFailed, check_warehouse
from sigmart_warehouse.publish.crash_marker import mark_finished, mark_unfinished, unfinished_since
from sigmart_warehouse.publish.empty_file import EmptyFile
from sigmart_warehouse.publish.published_file import (
    LockedByWriter,
    attach_read_only,
    delete_temporary_files,
)
from sigmart_warehouse.publish.staging import stage
from sigmart_warehouse.publish.staging_connection import translate_write_errors
from sigmart_warehouse.publish.stamp import is_published, pending_diffs
from sigmart_warehouse.publish.state_table import read_manifest

StatusCallback = Callable[[str], None]  # receives the name of each slow step
DiffProgress = Callable[[int, int], None]  # receives the numbers of finished and of all diffs
WAITING = "Waiting for another run"
# Finished diffs are published this often, unless copying the file would then dominate.
_SECONDS_PER_PUBLICATION = 5.0
_WORK_PER_COPY = 10


def require_home(home: Home) -> None:
    """Raise an error if there is no home, so that a mistyped --home does not create one."""
    if not (home.lake_address or home.lake.is_dir() or home.database.exists()):
        remedy = "Check --home, or load something with `sigmart run INPUT`."
        raise SigmartError(home.root, "there is no warehouse or lake here", remedy)


def no_status(activity: str) -> None:
    """Ignore a status message."""


@contextmanager
def lock_for_writing(home: Home, report_status: StatusCallback = no_status) -> Iterator[Lake]:
    """Lock the home, migrate it if necessary, and yield its lake. Cleans up afterwards."""
    with home.locked(lambda: report_status(WAITING)):
        lake = Lake.of(home)
        manifest = lake.manifest()
        if not is_published(home, manifest):
            refuse_lagging_lake(home, lake, manifest)
        if since := unfinished_since(home):
            _sweep(home, lake, since)  # first, since a full disk may have ended that writer
        with clean_up_afterwards(home, lake):
            if manifest.format_version < format_version():
                report_status(f"Upgrading the home from format {manifest.format_version}")
                check_and_commit(home, lake, manifest)
            yield lake


@contextmanager
def clean_up_afterwards(home: Home, lake: Lake) -> Iterator[None]:
    """Delete what the block wrote and did not commit. After a crash, the next writer does."""
    since = mark_unfinished(home)
    try:
        yield
    finally:
        # The work is done, or has an error of its own. The mark stays, so this is tried again.
        with suppress(SigmartError):
            _sweep(home, lake, since)
            mark_finished(home)


def _sweep(home: Home, lake: Lake, since: int) -> None:
    with translate_write_errors(home):
        delete_temporary_files(home)
        lake.sweep(since)


def published_manifest(home: Home) -> Manifest | None:
    """Read the manifest that the DuckDB file was built from, if that file can be read."""
    if home.database.exists():
        with suppress(duckdb.Error, LockedByWriter), attach_read_only(home.database) as connection:
            return read_manifest(connection, home.database)
    return None


def refuse_lagging_lake(home: Home, lake: Lake, manifest: Manifest) -> None:
    """Refuse a lake that has lost manifests, since publishing it would delete the last rows."""
    built_from = published_manifest(home)
    if built_from and is_behind(manifest, built_from):
        raise LakeDamage(
            lake.store.describe("manifests"),
            "the lake has lost snapshots that the warehouse still holds",
            "Run `sigmart rebuild` to restore them. To keep the lake as it is, move "
            f"{home.database.name} away.",
        )


def is_behind(manifest: Manifest, built_from: Manifest) -> bool:
    """Whether the lake's manifest lacks snapshots that the DuckDB file was built with."""
    known = {snapshot.folder for snapshot in manifest.snapshots + manifest.retired}
    return manifest.number < built_from.number and any(
        snapshot.folder not in known for snapshot in built_from.snapshots
    )


@dataclass
class Publication:
    """The result of bringing the DuckDB file up to date with a manifest."""

    checks: list[CheckResult]
    is_new_file: bool
    warnings: list[Problem] = field(default_factory=list)


def publish(
    home: Home,
    lake: Lake,
    manifest: Manifest,
    *,
    commit: bool = False,
    from_scratch: bool = False,
    checked_folders: Collection[str] = (),
    thorough: bool = False,
    empty_file: Future[EmptyFile] | None = None,
) -> Publication:
    """Stage a DuckDB file for the manifest, check it, and swap it in. The caller holds the lock.

    With `commit`, the manifest is added to the lake once the file has passed and is on disk.
    The keys of snapshots in `checked_folders` are not checked again.
    """
    if not commit and is_published(home, manifest):
        with translate_write_errors(home), attach_read_only(home.database) as connection:
            results = check_warehouse(connection, manifest, [], [], thorough=thorough)
        return Publication(_require_passed(home, results), is_new_file=False)
    staged = stage(home, lake, manifest, from_scratch=from_scratch, empty_file=empty_file)
    try:
        unchecked = [added for added in staged.added if added.folder not in checked_folders]
        with translate_write_errors(home):
            results = check_warehouse(
                staged.connection, manifest, staged.added, unchecked, thorough=thorough
            )
        _require_passed(home, results)
        staged.finish()
        if commit and not lake.append(manifest):
            cause = "another machine changed the lake meanwhile"
            raise SigmartError(lake.store.describe("manifests"), cause, "Run the command again.")
        staged.publish()
    finally:
        staged.discard()
    return Publication(results, is_new_file=True, warnings=staged.warnings)


def compare_releases(
    home: Home, lake: Lake, manifest: Manifest, progress: DiffProgress = lambda done, total: None
) -> int:
    """Publish the diffs that the published file lacks, and count them. The caller holds the lock.

    They are published as they finish, so an interruption loses only the last few seconds.
    """
    total, done = pending_diffs(home), 0
    while pending_diffs(home):
        progress(done, total)
        started = time.monotonic()
        staged = stage(home, lake, manifest)
        try:
            staging = time.monotonic() - started
            deadline = started + max(_SECONDS_PER_PUBLICATION, _WORK_PER_COPY * staging)
            with translate_write_errors(home):
                for pairs in pending_batches(staged.connection, manifest):
                    store_changes(staged.connection, pairs)
                    done += len(pairs)
                    progress(done, max(done, total))
                    if time.monotonic() >= deadline:
                        break
            staged.publish()
        finally:
            staged.discard()
    return done


def check_and_commit(
    home: Home, lake: Lake, manifest: Manifest, *, from_scratch: bool = False
) -> list[Problem]:
    """Make an edited copy of the newest manifest the next state of the lake and the warehouse.

    Returns the warnings.
    """
    manifest = replace(_migrate_files(lake, manifest), number=manifest.number + 1)
    publication = publish(home, lake, manifest, commit=True, from_scratch=from_scratch)
    compare_releases(home, lake, manifest)
    return publication.warnings


def _require_passed(home: Home, results: list[CheckResult]) -> list[CheckResult]:
    if any(result.failures for result in results):
        raise ChecksFailed(home, results)
    return results


def _migrate_files(lake: Lake, manifest: Manifest) -> Manifest:
    """Convert to the current format. The old files are retired, so they stay until pruned."""
    stored_format = manifest.format_version
    manifest = replace(manifest, format_version=format_version())
    if not any(migration.tables for migration in migrations_from(stored_format)):
        return manifest
    snapshots = []
    for snapshot in manifest.snapshots:
        frames = {table: lake.read_frame(snapshot, table) for table in snapshot.files}
        snapshots.append(lake.rewrite(snapshot, migrate_tables(frames, stored_format)))
    return replace(manifest, snapshots=snapshots, retired=manifest.retired + manifest.snapshots)
