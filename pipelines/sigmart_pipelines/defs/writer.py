"""A locked home, and the work of the steps that write it. It does not import Dagster."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.config.user_files import wanted_user_files
from sigmart_pipelines.load.summary import Progress, RunSummary, no_progress
from sigmart_pipelines.notify.summaries import mark_announced
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec, Manifest
from sigmart_warehouse.publish.empty_file import EmptyFile, created_meanwhile
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.publish.transaction import (
    Publication,
    compare_releases,
    lock_for_writing,
    publish,
)
from sigmart_warehouse.query.connection import no_shared_connection


@dataclass
class WarehouseWriter:
    """A locked home, and where to report to.

    Steps hand over their data through the lake, so each may have a writer of its own.
    """

    home: Home
    lake: Lake
    settings: Settings
    progress: Progress | None = None  # None sends it to Dagster's log
    # Not part of the run's configuration, which is stored: an index URL may hold a password.
    pins: dict[str, object] = field(default_factory=dict)
    summary: RunSummary = field(default_factory=RunSummary)  # for the CLI to print
    empty_file: Future[EmptyFile] | None = None  # for the first publication of a new home

    def refresh(self, specs: Sequence[InputSpec]) -> None:
        """Do what the refresh job does in a home that has no Dagster instance and no webhook."""
        # polars is imported only now, so that the empty file is created meanwhile.
        from sigmart_pipelines.load.ingest import ingest

        self.summary = ingest(self.lake, specs, self.settings, self.progress or no_progress)
        if self.summary.admissions or not self.summary.rejected:
            self.compare_releases(self.commit_user_files())
        mark_announced(self.lake)

    def commit_user_files(self) -> Manifest:
        """Commit the users' SQL and concepts, so that later runs and rebuilds have them too."""
        manifest = self.lake.manifest()
        if (files := wanted_user_files(self.settings, manifest)) == manifest.user_files:
            return manifest
        return self.lake.commit(lambda latest: replace(latest, user_files=files))

    def publish(self, manifest: Manifest, *, thorough: bool = False) -> Publication:
        """Load the lake into a copy of the DuckDB file, check it, and swap it in."""
        (self.progress or no_progress)("Loading DuckDB", 0, 0)
        # Snapshots are checked before they are committed. A second check only serves asset checks.
        checked = [] if thorough else self.summary.changes
        empty_file, self.empty_file = self.empty_file, None
        publication = publish(
            self.home,
            self.lake,
            manifest,
            checked_folders={admission.snapshot.folder for admission in checked},
            thorough=thorough,
            empty_file=empty_file,
        )
        self.summary.is_published = publication.is_new_file
        self.summary.problems += publication.warnings
        return publication

    def compare_releases(self, manifest: Manifest) -> int:
        """Publish the diffs of the new releases, after their tables. Returns how many there are."""
        if not is_published(self.home, manifest):
            self.publish(manifest)
        progress = partial(self.progress or no_progress, "Comparing releases")
        diffs = compare_releases(self.home, self.lake, manifest, progress)
        self.summary.is_published |= diffs > 0
        return diffs


_current: ContextVar[WarehouseWriter | None] = ContextVar("writer", default=None)


def current_writer(home: Home) -> WarehouseWriter | None:
    """Return the writer that this thread holds on the home, as the CLI does during its run."""
    writer = _current.get()
    return writer if writer and writer.home.root == home.root else None


@contextmanager
def open_writer(
    home: Home, settings: Settings, progress: Progress | None = None
) -> Iterator[WarehouseWriter]:
    """Wait for the home's lock, and hold it."""
    home = settings.apply_to(home)
    with (
        no_shared_connection(),
        lock_for_writing(home, lambda activity: (progress or no_progress)(activity, 0, 0)) as lake,
        created_meanwhile(home) as empty_file,
    ):
        writer = WarehouseWriter(home, lake, settings, progress, empty_file=empty_file)
        previous = _current.get()
        _current.set(writer)
        try:
            yield writer
        finally:
            _current.set(previous)
