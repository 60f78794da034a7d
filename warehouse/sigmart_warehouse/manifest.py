"""The manifest: which snapshots the lake holds, and what came of each input."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from sigmart_warehouse.versions import version_key

FORMAT_VERSION = 1
USAGE = "usage"  # the source of a scanned project, which is stored as a snapshot is


@dataclass(frozen=True)
class TableFile:
    rows: int
    size: int
    sha256: str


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
        return (self.library, self.source, release)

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
    format_version: int = FORMAT_VERSION

    def settled_ids(self, spec: InputSpec) -> set[str]:
        """The snapshots that `spec` has no need to load."""
        settled = self.snapshots + self.removed if spec.is_standing else self.snapshots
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

    def to_json(self) -> bytes:
        return json.dumps(self, default=vars, separators=(",", ":")).encode()

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> "Manifest":
        return cls(
            number=document["number"],
            snapshots=[_snapshot(each) for each in document["snapshots"]],
            retired=[_snapshot(each) for each in document["retired"]],
            receipts=[_receipt(each) for each in document["receipts"]],
            removed=[_snapshot(each) for each in document.get("removed", [])],
        )


def _snapshot(fields: dict[str, Any]) -> Snapshot:
    files = {table: TableFile(**each) for table, each in fields["files"].items()}
    return replace(Snapshot(**fields), files=files)


def _receipt(fields: dict[str, Any]) -> Receipt:
    problems = [Problem(**each) for each in fields["problems"]]
    return replace(Receipt(**fields), input=InputSpec(**fields["input"]), problems=problems)
