"""Checks the finished tasks of a run and commits them to the lake, as often as is asked."""

import os
from dataclasses import replace

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.batch import Batch, PlannedInput
from sigmart_pipelines.load.plan.discovery import rejection
from sigmart_pipelines.load.plan.expansion import canonical_spec, expand
from sigmart_pipelines.load.plan.ingest_cache import SAME_RELEASE, merge_records
from sigmart_pipelines.load.tasks.failures import failed_check
from sigmart_pipelines.sources.index.errors import TRANSIENT_CODES
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.admission import Admission, Candidate, admit
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec, Manifest, Problem, Snapshot
from sigmart_warehouse.publish.checks import check_new_files


class Committer:
    """Commits a batch in steps, with the same result as a single commit at the end.

    Which of two snapshots of one release wins depends on the order of the inputs, not on which was
    read first. So each commit undoes this run's earlier ones, and admits everything again.
    """

    def __init__(self, lake: Lake, batch: Batch, settings: Settings) -> None:
        self.admissions: list[Admission] = []
        self.records: list[IngestRecord] = []
        self._lake, self._batch = lake, batch
        self._checked: set[str] = set()  # the folders of this run that passed
        self._displaced: list[Snapshot] = []  # what the last commit replaced
        # A tick brings only the inputs that are due; what is wrong with the others still holds.
        configured = expand(settings.inputs)
        self._in_use = {*configured, *(record.input for record in batch.current)}
        self._in_use.update(part for expansion in configured.values() for part in expansion.parts)

    def commit(self) -> None:
        """Check the results that have arrived, and commit those that pass."""
        self.reject_invalid()
        displaced: list[Snapshot] = []

        def change(latest: Manifest) -> Manifest:
            before = self._undo_own_commits(latest)
            latest, self.admissions, ids, conflicts = _admit(before, self._batch.inputs)
            live = {snapshot.folder for snapshot in latest.snapshots}
            displaced[:] = [old for old in before.snapshots if old.folder not in live]
            self.records = _build_records(self._batch, ids, conflicts)
            kept = _records_to_keep(latest.records, self.records, self._in_use)
            return replace(latest, records=kept + self.records).with_listings(
                self._batch.listings()
            )

        self._lake.commit(change)
        self._displaced = displaced

    def reject_invalid(self) -> None:
        """Turn each new snapshot that fails a check into a problem of its task."""
        results = [result for planned in self._batch.inputs for result in planned.results.values()]
        new = [
            candidate.snapshot
            for result in results
            for candidate in result.candidates
            if candidate.snapshot.folder not in self._checked
        ]
        failures = check_new_files(self._lake, new) if new else {}
        for result in results:
            for candidate in list(result.candidates):
                if failure := failures.get(candidate.snapshot.snapshot_id):
                    result.candidates.remove(candidate)
                    result.problems.append(failed_check(candidate.snapshot, failure))
        self._checked.update(snapshot.folder for snapshot in new)

    def _undo_own_commits(self, manifest: Manifest) -> Manifest:
        others = [
            snapshot for snapshot in manifest.snapshots if snapshot.folder not in self._checked
        ]
        taken = {snapshot.key for snapshot in others}  # perhaps by another machine, meanwhile
        restored = [snapshot for snapshot in self._displaced if snapshot.key not in taken]
        undone = self._checked | {snapshot.folder for snapshot in restored}
        retired = [snapshot for snapshot in manifest.retired if snapshot.folder not in undone]
        return replace(manifest, snapshots=others + restored, retired=retired)


def _admit(
    manifest: Manifest, inputs: list[PlannedInput]
) -> tuple[Manifest, list[Admission], dict[str, str | None], dict[str, Problem]]:
    """Admit the candidates.

    Also maps each one's folder to the id of the snapshot that it became, and to a problem if a
    later candidate is the same release with other content.
    """
    ids: dict[str, str | None] = {}
    wanted: dict[str, Candidate] = {}
    specs: dict[str, InputSpec] = {}
    for planned in inputs:
        results = planned.ordered_results.values()
        for candidate in (candidate for result in results for candidate in result.candidates):
            if planned.spec.from_config and (gone := manifest.removal_of(candidate.snapshot)):
                ids[candidate.snapshot.folder] = gone.snapshot_id
            else:
                wanted[candidate.snapshot.folder] = candidate
                specs[candidate.snapshot.folder] = planned.spec
    last = {candidate.snapshot.key: candidate.snapshot for candidate in wanted.values()}
    losers = {
        folder: candidate.snapshot
        for folder, candidate in wanted.items()
        if candidate.snapshot.digest != last[candidate.snapshot.key].digest
    }
    winners = {folder: candidate for folder, candidate in wanted.items() if folder not in losers}
    manifest, admissions = admit(manifest, list(winners.values()))
    live = {snapshot.key: snapshot.snapshot_id for snapshot in manifest.snapshots}
    for folder, admission in zip(winners, admissions, strict=True):
        ids[folder] = live.get(admission.snapshot.key)
    conflicts = {}
    for folder, loser in losers.items():
        winner = last[loser.key]
        ids[folder] = ids[winner.folder]  # so it is not read again while both are loaded together
        # One folder often has several builds of a release, of which any will do.
        severity = "warning" if specs[folder] == specs[winner.folder] else "error"
        message = (
            f"not loaded, because {winner.origin} is also {loser.label}. To keep both, give them "
            "different versions, or load one without a version."
        )
        conflicts[folder] = Problem(loser.origin, severity, SAME_RELEASE, message)
    return manifest, admissions, ids, conflicts


def _build_records(
    batch: Batch, ids: dict[str, str | None], conflicts: dict[str, Problem]
) -> list[IngestRecord]:
    """Build a record for each input that was read, and for each finished range and lock file."""
    named = {
        canonical_spec(part)
        for spec, expansion in batch.expansions.items()
        for part in expansion.parts
        if is_requirement(spec) or part == spec
    }
    records = [
        _build_record(planned, ids, conflicts, canonical_spec(planned.spec) in named)
        for planned in batch.inputs
        if planned.results or planned.is_finished
    ]
    if not all(planned.is_finished for planned in batch.inputs):
        return records
    by_part = {canonical_spec(record.input): record for record in batch.current + records}
    for spec, expansion in batch.expansions.items():
        if canonical_spec(spec) not in by_part:
            parts = [by_part[canonical_spec(part)] for part in expansion.parts]
            records.append(merge_records(spec, expansion, parts))
    return records


def _build_record(
    planned: PlannedInput, ids: dict[str, str | None], conflicts: dict[str, Problem], is_named: bool
) -> IngestRecord:
    tasks, problems = dict(planned.unchanged), list(planned.problems)
    for fingerprint, result in planned.ordered_results.items():
        if planned.is_finished or not result.problems:
            folders = [candidate.snapshot.folder for candidate in result.candidates]
            tasks[fingerprint] = list(filter(None, map(ids.get, folders)))
            problems += [*result.problems, *filter(None, map(conflicts.get, folders))]
    if not planned.is_finished:
        # Without a fingerprint the input is planned again, and only the listed tasks are skipped.
        return IngestRecord(planned.spec, "", tasks, [])
    if not any(tasks.values()) and not any(problem.severity == "error" for problem in problems):
        # A lock file also pins releases that hold only data or compiled code.
        is_error = is_named and planned.spec.pin is None
        problems.append(rejection(_is_empty(planned.spec), "error" if is_error else "warning"))
    is_final = not any(problem.code in TRANSIENT_CODES for problem in problems)
    return IngestRecord(planned.spec, planned.fingerprint if is_final else "", tasks, problems)


def _is_empty(spec: InputSpec) -> InputError:
    if spec.library:
        remedy = "Check --library, or leave it out."
        return InputError(spec.location, f"has no library {spec.library}", remedy)
    if is_requirement(spec):
        remedy = "If it only depends on the real project, load that one."
        return InputError(spec.location, "has no Python module that can be read", remedy)
    return InputError(spec.location, "has no readable module", "Generate the input again.")


def _records_to_keep(
    earlier: list[IngestRecord], fresh: list[IngestRecord], in_use: set[InputSpec]
) -> list[IngestRecord]:
    """Keep earlier records, except those of a mistyped input, which would never be replaced."""
    replaced = {canonical_spec(record.input) for record in fresh}
    retried = {record.input.location for record in fresh}
    in_use = set(map(canonical_spec, in_use))

    def is_worth_keeping(record: IngestRecord) -> bool:
        if record.snapshot_ids or canonical_spec(record.input) in in_use:
            return True
        if is_requirement(record.input):
            return all(problem.severity != "error" for problem in record.problems)
        return record.input.location not in retried and os.path.exists(record.input.location)

    return [
        record
        for record in earlier
        if canonical_spec(record.input) not in replaced and is_worth_keeping(record)
    ]
