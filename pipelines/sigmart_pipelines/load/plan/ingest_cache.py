"""Decides from file names, sizes and times that an input need not be read again."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from sigmart_pipelines.config.input_specs import is_address, is_requirement
from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.plan.expansion import Expansion, canonical_spec, expand, resolve_ranges
from sigmart_pipelines.readers.versions import are_current, reader_versions
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.errors import INTERRUPTED, NOT_FETCHED, UNREACHABLE
from sigmart_pipelines.sources.lakes import OtherLake, is_lake
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec, Manifest
from sigmart_warehouse.publish.stamp import digest_of

SAME_RELEASE = "same_release"  # the problem of an input whose release another one also is
OWN_INDEX = " from an index that a file named"


def fingerprint(spec: InputSpec, entries: Iterable[Entry]) -> str:
    """Hash an input's options and the names, sizes and times of its files."""
    listing = [(entry.path, entry.size, entry.modified) for entry in entries]
    # Stored fingerprints were made from this exact text, so it must not follow a rename.
    options = f"location={spec.location!a}, library={spec.library!a}, version={spec.version!a}"
    text = f"[InputSpec({options}), {listing!a}]" + "".join(spec.released)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def input_fingerprint(spec: InputSpec, files: Iterable[Entry], limits: Limits) -> str:
    """Fingerprint an input with the limits, so that raising one retries a refused file."""
    sizes = [
        *(limits.file_mb, limits.archive_members, limits.archive_depth),
        *(limits.expanded_mb, limits.expansion_ratio),
    ]
    return f"{reader_versions()} {fingerprint(canonical_spec(spec), files)} {sizes}"


def release_fingerprint(spec: InputSpec, limits: Limits, has_own_index: bool) -> str:
    """Fingerprint a fetched release.

    One from a lock file's own index is marked, which keeps it out of `outdated_inputs`. Fetching it
    again by name alone could get another project of that name.
    """
    return input_fingerprint(spec, [], limits) + (OWN_INDEX if has_own_index else "")


def lake_fingerprint(spec: InputSpec, lake: OtherLake) -> str:
    """Fingerprint what an input takes from a lake. A folder's name stands for its files."""
    taken = [[snapshot.folder for snapshot in lake.snapshots(spec.library)], lake.manifest.listings]
    return f"{input_fingerprint(spec, [], lake.limits)} {digest_of(taken)}"


def current_records(
    manifest: Manifest, specs: Sequence[InputSpec], limits: Limits, *, ask_index: bool = True
) -> dict[InputSpec, IngestRecord]:
    """Return the records of the inputs that are unchanged and whose snapshots are still loaded.

    A bare name or a range needs the package index, and a remote lake its server. Without
    `ask_index`, the last answer is trusted, even that a release does not exist, unless none came.
    """
    expansions = expand(specs)
    if ask_index and any(expansion.open_range for expansion in expansions.values()):
        from sigmart_pipelines.sources.index.client import Index

        resolve_ranges(expansions, Index())
    records = IngestCache(manifest, limits, expansions, trusts_last_answer=not ask_index)
    found = {
        spec: records.lookup_expanded(spec, expansion) for spec, expansion in expansions.items()
    }
    return {spec: record for spec, record in found.items() if record}


def outdated_inputs(manifest: Manifest, limits: Limits) -> list[InputSpec]:
    """List the inputs that an older version of their reader loaded.

    Inputs that have changed since are left out, because their version label may no longer be true.
    """
    cache = IngestCache(manifest, limits, {})
    live = {snapshot.snapshot_id for snapshot in manifest.snapshots}
    return [
        record.input
        for record in manifest.records
        if record.fingerprint
        and live.intersection(record.snapshot_ids)
        and not cache.has_current_readers(record)
        and _content(record.fingerprint) == _content(_present_fingerprint(record.input, limits))
    ]


def _content(input_fingerprint: str) -> str:
    """Strip the readers' versions from a fingerprint."""
    return input_fingerprint.partition(" ")[2]


def _present_fingerprint(spec: InputSpec, limits: Limits) -> str:
    try:
        if is_lake(spec.location):
            return lake_fingerprint(spec, OtherLake(spec.location, limits))
        files = [] if is_requirement(spec) else list_files(spec.location, limits)
    except InputError:
        return "unreadable"
    return input_fingerprint(spec, files, limits)


class IngestCache:
    """Looks up the manifest's ingest records that are still valid."""

    def __init__(
        self,
        manifest: Manifest,
        limits: Limits,
        inputs: Mapping[InputSpec, Expansion],
        trusts_last_answer: bool = False,
    ):
        self._by_input = {canonical_spec(record.input): record for record in manifest.records}
        self._parts = {canonical_spec(part) for one in inputs.values() for part in one.parts}
        self._limits = limits
        known = manifest.snapshots + manifest.retired + manifest.removed
        self._sources = {snapshot.snapshot_id: snapshot.source for snapshot in known}
        self._trusts_last_answer = trusts_last_answer
        probes = (InputSpec(""), InputSpec("").as_configured())
        self._satisfied = {spec.from_config: manifest.satisfied_ids(spec) for spec in probes}

    def lookup(self, spec: InputSpec) -> IngestRecord | None:
        """Return the valid record of a path or a single release, if there is one."""
        if not (record := self._last(spec)):
            return None
        if not spec.from_config and self._lost_to_absent_input(record):
            return None
        if self._trusts_last_answer and (
            is_address(spec.location) or NOT_FETCHED in (one.code for one in record.problems)
        ):
            return record
        recorded = record.fingerprint.removesuffix(OWN_INDEX)
        present = _content(_present_fingerprint(spec, self._limits))
        is_unchanged = present and _content(recorded) == present
        return record if is_unchanged and self.has_current_readers(record) else None

    def has_current_readers(self, record: IngestRecord) -> bool:
        """Whether the readers that gave the record's snapshots still have the same versions."""
        # Any reader may now accept a file that was rejected or skipped.
        sources = (
            None if record.problems else [self._sources.get(id_, "") for id_ in record.snapshot_ids]
        )
        return are_current(record.fingerprint, sources)

    def lookup_expanded(self, spec: InputSpec, expansion: Expansion) -> IngestRecord | None:
        """Return the record of an input as it was named, if those of all its parts are valid."""
        last = self._last(spec)
        if expansion.open_range:
            return last
        if expansion.problems and not (last and set(expansion.problems) <= set(last.problems)):
            return None
        parts = []
        for part in expansion.parts:
            if not (record := self.lookup(part)):
                return None
            parts.append(record)
        return merge_records(spec, expansion, parts)

    def _lost_to_absent_input(self, record: IngestRecord) -> bool:
        """Whether another input took its release, and is not in this run to take it again."""
        if (SAME_RELEASE, "error") not in ((one.code, one.severity) for one in record.problems):
            return False
        others = (self._by_input.get(part) for part in self._parts)
        held = {id_ for other in others if other and other != record for id_ in other.snapshot_ids}
        return held.isdisjoint(record.snapshot_ids)

    def _last(self, spec: InputSpec) -> IngestRecord | None:
        record = self._by_input.get(canonical_spec(spec))
        if not record or any(
            problem.code in (UNREACHABLE, INTERRUPTED) for problem in record.problems
        ):
            return None
        return record if self._satisfied[spec.from_config].issuperset(record.snapshot_ids) else None


def merge_records(
    spec: InputSpec, expansion: Expansion, parts: Sequence[IngestRecord]
) -> IngestRecord:
    """Build the record of a range or a lock file from the records of its releases."""
    tasks = {key: ids for part in parts for key, ids in part.tasks.items()}
    problems = [*expansion.problems, *(problem for part in parts for problem in part.problems)]
    return IngestRecord(spec, "", tasks, problems)
