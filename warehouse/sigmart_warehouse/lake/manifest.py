"""The manifest: which snapshots the lake holds, and the result of reading each input."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sigmart_warehouse.core.identity import display_name, distinct_project, project_name
from sigmart_warehouse.core.libraries import known_distribution, normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.migrations import format_version

USAGE = "usage"  # the source of a scanned project, which is stored like a snapshot


@dataclass(frozen=True)
class TableFile:
    """The size and hash of one Parquet file."""

    rows: int
    size: int
    sha256: str

    def matches(self, data: bytes) -> bool:
        """Whether these are the bytes that were written."""
        return hashlib.sha256(data).hexdigest() == self.sha256


@dataclass(frozen=True)
class Snapshot:
    """One library as one input describes it: a folder of Parquet files, one per table."""

    snapshot_id: str
    library: str
    source: str
    version: str | None
    origin: str
    distribution: str | None
    loaded_at: str
    digest: str  # of the rows, so it is equal however the input was saved
    folder: str  # never reused, so a file in the lake never changes
    files: dict[str, TableFile]
    released_at: str | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        """A new snapshot supersedes one with the same key."""
        library, source, release = self.release_key
        if source not in ("source", USAGE) and self.version:  # a dump may hold only a part
            release += f" at {self.origin}"
        return (library, source, release)

    @property
    def release_key(self) -> tuple[str, str, str]:
        """What the snapshot describes, wholly or in part."""
        release = version_key(self.version) if self.version else f"at {self.origin}"
        if self.source == USAGE:  # many projects use one release
            release += f" at {self.origin}"
        project = distinct_project(self.library, self.distribution)
        if project and self.source in ("source", USAGE):  # a dump covers a whole import name
            release += f" of {project}"
        return (self.library, self.source, release)

    @property
    def project(self) -> str:
        """A name for this library's line of releases, which no other line shares."""
        project = distinct_project(self.library, self.distribution)
        if project is None or project == known_distribution(self.library):
            return self.library
        is_prefixed = project.startswith(f"{normalize_name(self.library)}-")
        return project if is_prefixed else f"{self.library}-{project}"

    def may_be_same_project(self, other: "Snapshot") -> bool:
        """Whether nothing shows that the two snapshots are of different distributions."""
        stated = (snapshot for snapshot in (self, other) if snapshot.distribution)
        return len({project_name(one.library, one.distribution) for one in stated}) < 2

    @property
    def label(self) -> str:
        """The snapshot's name in messages."""
        if self.source == USAGE:
            return f"{self.origin} (usage of {self.library} {self.version})"
        name = display_name(self.library, self.distribution)
        if self.version:
            return f"{name} {self.version} ({self.source})"
        return f"{name} ({self.source}, {self.origin})"

    def file_key(self, table: str) -> str:
        """Return the key of a table's Parquet file in the lake."""
        return f"{self.folder}/{table}.parquet"

    def rows(self, table: str) -> int:
        """Return the snapshot's number of rows in a table."""
        return self.files[table].rows if table in self.files else 0


@dataclass(frozen=True)
class InputSpec:
    """An input as the user names it."""

    location: str
    library: str | None = None
    version: str | None = None
    # True if sigmart.toml lists it. Such an input does not reload what the user has removed.
    from_config: bool = field(default=False, compare=False, repr=False)
    # The lock file's entry that `location` was taken from, with its hashes and index. Not stored.
    pin: object = field(default=None, compare=False, repr=False)
    # The dates that the user supplied, as config.release_dates writes them.
    released: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # Whether a range stands for every release, and not only the newest patch of each minor one.
    all_releases: bool = field(default=False, repr=False)

    def as_configured(self) -> "InputSpec":
        """Return the same input, marked as coming from sigmart.toml."""
        return replace(self, from_config=True)


@dataclass(frozen=True)
class Problem:
    """A file that was rejected (an error) or skipped (a warning)."""

    origin: str
    severity: str
    code: str
    message: str


def format_problems(problems: Iterable[Problem]) -> list[str]:
    """Write each problem as one line that starts with its file."""
    return [f"{problem.origin}: {problem.message}" for problem in problems]


@dataclass(frozen=True)
class IngestRecord:
    """The result of reading an input, kept so that it is not read again until it changes."""

    input: InputSpec
    fingerprint: str
    tasks: dict[str, list[str]]  # the snapshot ids, by the fingerprint of each task that succeeded
    problems: list[Problem]

    @property
    def snapshot_ids(self) -> list[str]:
        """The snapshots that the input gave."""
        return list(
            dict.fromkeys(snapshot_id for ids in self.tasks.values() for snapshot_id in ids)
        )


class ListedRelease(NamedTuple):
    """A final release that the package index lists, whether or not it is loaded."""

    version: str
    released_at: str | None
    is_yanked: bool


@dataclass(frozen=True)
class Manifest:
    """One numbered state of the lake. `retired` snapshots keep their files until pruned."""

    number: int = 0
    snapshots: list[Snapshot] = field(default_factory=list)
    retired: list[Snapshot] = field(default_factory=list)
    records: list[IngestRecord] = field(default_factory=list)
    removed: list[Snapshot] = field(default_factory=list)  # by the user; not loaded again
    announced: list[str] = field(default_factory=list)  # releases already announced
    # The text of each file of the users' own SQL and concepts, by path. None if it is unreadable.
    user_files: dict[str, str | None] = field(default_factory=dict)
    # The releases on the package index, by the normalized name of each fetched distribution.
    listings: dict[str, list[ListedRelease]] = field(default_factory=dict)
    exact_changes: list[dict[str, Any]] = field(default_factory=list)  # the rows of that table
    format_version: int = field(default_factory=format_version)  # of the Parquet files

    def satisfied_ids(self, spec: InputSpec) -> set[str]:
        """Return the ids of the snapshots that `spec` does not need to load again."""
        satisfied = self.snapshots
        if spec.from_config:
            # Else two inputs that claim one release would supersede each other on every tick.
            satisfied = (
                satisfied
                + self.removed
                + [snapshot for snapshot in self.retired if snapshot.version]
            )
        return {snapshot.snapshot_id for snapshot in satisfied}

    def with_listings(self, found: dict[str, list[ListedRelease]]) -> "Manifest":
        """Add what the index lists for the loaded distributions. Deleted releases stay listed."""
        listings = {}
        for name in sorted({normalize_name(one.distribution or "") for one in self.snapshots}):
            if releases := [*self.listings.get(name, ()), *found.get(name, ())]:
                listings[name] = list({one.version: one for one in releases}.values())
        return replace(self, listings=listings)

    def removal_of(self, snapshot: Snapshot) -> Snapshot | None:
        """Find the removed snapshot, if any, that has the same rows or release as this one."""
        for removed_snapshot in self.removed:
            if removed_snapshot.snapshot_id == snapshot.snapshot_id or (
                removed_snapshot.version and removed_snapshot.key == snapshot.key
            ):
                return removed_snapshot
        return None

    @property
    def problems(self) -> list[Problem]:
        """The current problems of all inputs."""
        return list(
            dict.fromkeys(problem for record in self.records for problem in record.problems)
        )
