"""The manifest: which snapshots the lake holds, and what came of each input."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sigmart_warehouse.core.libraries import portion
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.migrations import format_version

USAGE = "usage"  # the source of a scanned project, which is stored as a snapshot is


@dataclass(frozen=True)
class TableFile:
    rows: int
    size: int
    sha256: str

    def matches(self, data: bytes) -> bool:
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

    @property
    def key(self) -> tuple[str, str, str]:
        release = version_key(self.version) if self.version else f"at {self.origin}"
        if self.source == USAGE:  # many projects use one release
            release += f" at {self.origin}"
        if self.source == "source" and (part := portion(self.library, self.distribution)):
            release += f" of {part}"
        return (self.library, self.source, release)

    @property
    def project(self) -> str:
        """What its version counts: the library, or its distribution where several share it."""
        return portion(self.library, self.distribution) or self.library

    @property
    def label(self) -> str:
        if self.source == USAGE:
            return f"{self.origin} (usage of {self.library} {self.version})"
        if self.version:
            return f"{self.library} {self.version} ({self.source})"
        return f"{self.library} ({self.source}, {self.origin})"

    def file_key(self, table: str) -> str:
        return f"{self.folder}/{table}.parquet"

    def rows(self, table: str) -> int:
        return self.files[table].rows if table in self.files else 0


@dataclass(frozen=True)
class InputSpec:
    """An input as the user names it."""

    location: str
    library: str | None = None
    version: str | None = None
    # Listed in sigmart.toml, not named just now: it does not bring back what was removed.
    is_standing: bool = field(default=False, compare=False, repr=False)

    def as_standing(self) -> "InputSpec":
        return replace(self, is_standing=True)


@dataclass(frozen=True)
class Problem:
    """A file that was rejected (error) or passed over (warning)."""

    origin: str
    severity: str
    code: str
    message: str


def format_problems(problems: Iterable[Problem]) -> list[str]:
    """Write each problem as one line that starts with its file."""
    return [f"{problem.origin}: {problem.message}" for problem in problems]


@dataclass(frozen=True)
class Receipt:
    """What came of an input, kept so that it is not read again until it changes."""

    input: InputSpec
    fingerprint: str
    jobs: dict[str, list[str]]  # the snapshot ids, by the fingerprint of each job that succeeded
    problems: list[Problem]

    @property
    def snapshot_ids(self) -> list[str]:
        return list(dict.fromkeys(each for ids in self.jobs.values() for each in ids))


@dataclass(frozen=True)
class Manifest:
    number: int = 0
    snapshots: list[Snapshot] = field(default_factory=list)
    retired: list[Snapshot] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    removed: list[Snapshot] = field(default_factory=list)  # on request; they stay out
    announced: list[str] = field(default_factory=list)  # releases that are no longer news
    format_version: int = field(default_factory=format_version)  # of the Parquet files

    def settled_ids(self, spec: InputSpec) -> set[str]:
        """The snapshots that `spec` has no need to load."""
        settled = self.snapshots
        if spec.is_standing:
            # Else two inputs that claim one release would supersede each other on every tick.
            settled = settled + self.removed + [each for each in self.retired if each.version]
        return {each.snapshot_id for each in settled}

    def removal_of(self, snapshot: Snapshot) -> Snapshot | None:
        """The removed snapshot that this one would bring back: the same rows, or release."""
        for each in self.removed:
            if each.snapshot_id == snapshot.snapshot_id or (
                each.version and each.key == snapshot.key
            ):
                return each
        return None

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys(each for receipt in self.receipts for each in receipt.problems))
