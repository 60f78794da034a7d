"""Loads inputs into the lake: plans the tasks, runs those that are needed, and commits."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.local import Task, run_locally
from sigmart_pipelines.load.plan.discovery import FileTask, find_tasks, rejection
from sigmart_pipelines.load.plan.expansion import Expansion, canonical_spec, expand, resolve_ranges
from sigmart_pipelines.load.plan.ingest_cache import (
    IngestCache,
    input_fingerprint,
    merge_records,
    release_fingerprint,
)
from sigmart_pipelines.load.summary import Progress, RunSummary
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.load.tasks.releases import ReleaseTask
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.errors import TRANSIENT_CODES, fetch_problem
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.admission import Admission, Candidate, admit
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec, Manifest, Problem

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.client import Index
    from sigmart_pipelines.sources.pins import Pin


@dataclass
class _Input:
    """A path, or one release."""

    spec: InputSpec
    fingerprint: str = ""
    tasks: dict[str, Task] = field(default_factory=dict)  # by fingerprint
    problems: list[Problem] = field(default_factory=list)
    unchanged: dict[str, list[str]] = field(default_factory=dict)  # as IngestRecord.tasks
    results: dict[str, TaskResult] = field(default_factory=dict)  # as tasks


@dataclass
class _Batch:
    """What one run was asked for."""

    expansions: dict[InputSpec, Expansion]
    current: list[IngestRecord] = field(default_factory=list)
    inputs: list[_Input] = field(default_factory=list)
    index: "Index | None" = None


def ingest(
    lake: Lake, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> RunSummary:
    """Read the inputs and commit their snapshots. The caller holds the lock."""
    manifest = lake.manifest()
    progress("Finding inputs", 0, 0)
    batch = _plan(specs, manifest, settings)
    _run_tasks(batch, lake, manifest, settings, progress)
    admissions: list[Admission] = []
    records: list[IngestRecord] = []
    # A tick brings only the inputs that are due; what is wrong with the others still holds.
    configured = expand(settings.inputs)
    in_use = {*configured, *(part for expansion in configured.values() for part in expansion.parts)}
    in_use |= {record.input for record in batch.current}

    def change(latest: Manifest) -> Manifest:
        latest, admissions[:], ids = _admit(latest, batch.inputs)
        records[:] = _build_records(batch, ids)
        return replace(latest, records=_records_to_keep(latest.records, records, in_use) + records)

    lake.commit(change)
    skipped = [IngestRecord(item.spec, "", item.unchanged, []) for item in batch.inputs]
    summary = RunSummary.of_unchanged(manifest, [*batch.current, *skipped])
    summary.admissions += admissions
    summary.problems += [problem for record in records for problem in record.problems]
    summary.problems += [
        w for item in batch.inputs for r in item.results.values() for w in r.warnings
    ]
    summary.problems = list(dict.fromkeys(summary.problems))
    return summary


def _plan(specs: Sequence[InputSpec], manifest: Manifest, settings: Settings) -> _Batch:
    batch = _Batch(expand(specs))
    if any(expansion.open_range for expansion in batch.expansions.values()):
        resolve_ranges(batch.expansions, _index(batch))
    parts: dict[InputSpec, tuple[InputSpec, Pin | None]] = {}
    for expansion in batch.expansions.values():
        for spec, pin in expansion.parts.items():
            parts.setdefault(canonical_spec(spec), (spec, pin))
    records = IngestCache(manifest, settings.limits)
    pins = {}
    for spec, pin in parts.values():
        if record := records.lookup(spec):
            batch.current.append(record)
        elif pin:
            pins[spec] = pin
        else:
            batch.inputs.append(_plan_files(spec, manifest, settings))
    if pins:
        batch.inputs += _locate(pins, _index(batch), settings)
    return batch


def _index(batch: _Batch) -> "Index":
    from sigmart_pipelines.sources.index.client import Index

    batch.index = batch.index or Index()
    return batch.index


def _plan_files(spec: InputSpec, manifest: Manifest, settings: Settings) -> _Input:
    try:
        files = list_files(spec.location, settings.limits)
    except InputError as error:
        return _Input(spec, problems=[rejection(error)])
    tasks, problems = find_tasks(spec, files, settings.limits)
    found = _Input(spec, input_fingerprint(spec, files, settings.limits), problems=problems)
    satisfied = manifest.satisfied_ids(spec)
    done = next((r.tasks for r in manifest.records if r.input == spec and not r.problems), {})
    for task in tasks:
        if (key := task.fingerprint) in done and satisfied.issuperset(done[key]):
            found.unchanged[key] = done[key]
        else:
            found.tasks[key] = task
    return found


def _locate(pins: "dict[InputSpec, Pin]", index: "Index", settings: Settings) -> list[_Input]:
    from sigmart_pipelines.sources.index.threads import map_in_threads

    inputs = []
    for spec, download in zip(pins, map_in_threads(index.locate, [*pins.values()]), strict=True):
        if isinstance(download, InputError):
            inputs.append(_Input(spec, problems=[fetch_problem(download)]))
            continue
        key = release_fingerprint(spec, settings.limits, pins[spec].has_own_index)
        found = _Input(spec, key, {key: ReleaseTask(download, spec.library)})
        if download.link.is_yanked:
            message = (
                "this release has been yanked from the index. It is loaded because it is pinned."
            )
            found.problems.append(Problem(spec.location, "warning", "yanked", message))
        inputs.append(found)
    return inputs


def _run_tasks(
    batch: _Batch, lake: Lake, manifest: Manifest, settings: Settings, progress: Progress
) -> None:
    # Files of one cache that were named one by one are read together.
    groups: dict[object, list[tuple[_Input, str]]] = {}
    for found in batch.inputs:
        for key, task in found.tasks.items():
            group: object = key
            if isinstance(task, FileTask):
                group = (task.source, task.bundle.origin, task.library, task.version)
            groups.setdefault(group, []).append((found, key))
    tasks = [_merge_tasks([item.tasks[key] for item, key in group]) for group in groups.values()]
    run = run_locally
    if settings.scheduler and tasks:
        from sigmart_pipelines.load.executors.dask_cluster import run_on_cluster as run
    results = run(tasks, lake, manifest.snapshots, settings, batch.index, progress)
    for members, result in zip(groups.values(), results, strict=True):
        for item, key in members:
            item.results[key] = result


def _merge_tasks(tasks: list[Task]) -> Task:
    if len(parts := [task for task in tasks if isinstance(task, FileTask)]) < 2:
        return tasks[0]
    entries = {entry.path: entry for part in parts for entry in part.bundle.entries}
    is_part = all(part.bundle.is_part for part in parts)
    bundle = replace(parts[0].bundle, entries=tuple(entries.values()), is_part=is_part)
    return replace(parts[0], bundle=bundle)


def _admit(
    manifest: Manifest, inputs: list[_Input]
) -> tuple[Manifest, list[Admission], dict[str, str | None]]:
    """Admit the candidates. Also map each one's folder to the id of the snapshot that it became."""
    ids: dict[str, str | None] = {}
    wanted: dict[str, Candidate] = {}
    for item in inputs:
        for candidate in (c for result in item.results.values() for c in result.candidates):
            if item.spec.from_config and (gone := manifest.removal_of(candidate.snapshot)):
                ids[candidate.snapshot.folder] = gone.snapshot_id
            else:
                wanted[candidate.snapshot.folder] = candidate
    manifest, admissions = admit(manifest, list(wanted.values()))
    # Where a later input took the key, its snapshot represents both.
    live = {snapshot.key: snapshot.snapshot_id for snapshot in manifest.snapshots}
    ids |= {
        folder: live.get(admission.snapshot.key)
        for folder, admission in zip(wanted, admissions, strict=True)
    }
    return manifest, admissions, ids


def _build_records(batch: _Batch, ids: dict[str, str | None]) -> list[IngestRecord]:
    """Build a record for each input that was read, and for each range and lock file."""
    named = {
        canonical_spec(part)
        for spec, expansion in batch.expansions.items()
        for part in expansion.parts
        if is_requirement(spec) or part == spec
    }
    records = [
        _build_record(item, ids, canonical_spec(item.spec) in named) for item in batch.inputs
    ]
    by_part = {canonical_spec(record.input): record for record in batch.current + records}
    for spec, expansion in batch.expansions.items():
        if canonical_spec(spec) not in by_part:
            parts = [by_part[canonical_spec(part)] for part in expansion.parts]
            records.append(merge_records(spec, expansion, parts))
    return records


def _build_record(found: _Input, ids: dict[str, str | None], is_named: bool) -> IngestRecord:
    tasks, problems = dict(found.unchanged), list(found.problems)
    for fingerprint, result in found.results.items():
        tasks[fingerprint] = [
            i for candidate in result.candidates if (i := ids[candidate.snapshot.folder])
        ]
        problems += result.problems
    if not any(tasks.values()) and not any(problem.severity == "error" for problem in problems):
        # A lock file also pins releases that hold only data or compiled code.
        problems.append(rejection(_is_empty(found.spec), "error" if is_named else "warning"))
    is_settled = not any(problem.code in TRANSIENT_CODES for problem in problems)
    return IngestRecord(found.spec, found.fingerprint if is_settled else "", tasks, problems)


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
