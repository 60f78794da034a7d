"""Takes inputs into the lake: finds the jobs, runs those that are new, commits once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.local import Task, run_here
from sigmart_pipelines.load.plan.discovery import Job, find_jobs, rejection
from sigmart_pipelines.load.plan.expansion import Expansion, close_ranges, expand, identity
from sigmart_pipelines.load.plan.ingest_cache import (
    Receipts,
    input_fingerprint,
    joined_receipt,
    release_fingerprint,
)
from sigmart_pipelines.load.summary import Progress, Summary
from sigmart_pipelines.load.tasks.files import JobResult
from sigmart_pipelines.load.tasks.releases import Release
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.errors import TRANSIENT_CODES, fetch_problem
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.admission import Admission, Candidate, admit
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec, Manifest, Problem, Receipt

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
    unchanged: dict[str, list[str]] = field(default_factory=dict)  # as Receipt.jobs
    results: dict[str, JobResult] = field(default_factory=dict)  # as tasks


@dataclass
class _Batch:
    """What one run was asked for."""

    expansions: dict[InputSpec, Expansion]
    current: list[Receipt] = field(default_factory=list)
    inputs: list[_Input] = field(default_factory=list)
    index: "Index | None" = None


def ingest(
    lake: Lake, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> Summary:
    """Needs the home's lock."""
    manifest = lake.manifest()
    progress("Finding inputs", 0, 0)
    batch = _plan(specs, manifest, settings)
    _run_tasks(batch, lake, manifest, settings, progress)
    admissions: list[Admission] = []
    receipts: list[Receipt] = []
    # A tick brings only the inputs that are due; what is wrong with the others still holds.
    standing = expand(settings.inputs)
    in_use = {*standing, *(part for each in standing.values() for part in each.parts)}
    in_use |= {each.input for each in batch.current}

    def change(latest: Manifest) -> Manifest:
        latest, admissions[:], ids = _admit(latest, batch.inputs)
        receipts[:] = _receipts(batch, ids)
        return replace(latest, receipts=_kept(latest.receipts, receipts, in_use) + receipts)

    lake.commit(change)
    skipped = [Receipt(each.spec, "", each.unchanged, []) for each in batch.inputs]
    summary = Summary.of_unchanged(manifest, [*batch.current, *skipped])
    summary.admissions += admissions
    summary.problems += [problem for receipt in receipts for problem in receipt.problems]
    summary.problems += [w for e in batch.inputs for r in e.results.values() for w in r.warnings]
    summary.problems = list(dict.fromkeys(summary.problems))
    return summary


def _plan(specs: Sequence[InputSpec], manifest: Manifest, settings: Settings) -> _Batch:
    batch = _Batch(expand(specs))
    if any(each.open_range for each in batch.expansions.values()):
        close_ranges(batch.expansions, _index(batch))
    parts: dict[InputSpec, tuple[InputSpec, Pin | None]] = {}
    for expansion in batch.expansions.values():
        for spec, pin in expansion.parts.items():
            parts.setdefault(identity(spec), (spec, pin))
    receipts = Receipts(manifest, settings.limits)
    pins = {}
    for spec, pin in parts.values():
        if receipt := receipts.of_part(spec):
            batch.current.append(receipt)
        elif pin:
            pins[spec] = pin
        else:
            batch.inputs.append(_survey(spec, manifest, settings))
    if pins:
        batch.inputs += _locate(pins, _index(batch), settings)
    return batch


def _index(batch: _Batch) -> "Index":
    from sigmart_pipelines.sources.index.client import Index

    batch.index = batch.index or Index()
    return batch.index


def _survey(spec: InputSpec, manifest: Manifest, settings: Settings) -> _Input:
    try:
        files = list_files(spec.location, settings.limits)
    except InputError as error:
        return _Input(spec, problems=[rejection(error)])
    jobs, problems = find_jobs(spec, files, settings.limits)
    found = _Input(spec, input_fingerprint(spec, files, settings.limits), problems=problems)
    settled = manifest.settled_ids(spec)
    done = next((r.jobs for r in manifest.receipts if r.input == spec and not r.problems), {})
    for job in jobs:
        if (key := job.fingerprint) in done and settled.issuperset(done[key]):
            found.unchanged[key] = done[key]
        else:
            found.tasks[key] = job
    return found


def _locate(pins: "dict[InputSpec, Pin]", index: "Index", settings: Settings) -> list[_Input]:
    from sigmart_pipelines.sources.index.threads import map_in_threads

    inputs = []
    for spec, download in zip(pins, map_in_threads(index.locate, [*pins.values()]), strict=True):
        if isinstance(download, InputError):
            inputs.append(_Input(spec, problems=[fetch_problem(download)]))
            continue
        key = release_fingerprint(spec, settings.limits, pins[spec].has_own_index)
        found = _Input(spec, key, {key: Release(download, spec.library)})
        if download.link.is_yanked:
            message = "its makers have yanked this release. It is loaded because it is pinned."
            found.problems.append(Problem(spec.location, "warning", "yanked", message))
        inputs.append(found)
    return inputs


def _run_tasks(
    batch: _Batch, lake: Lake, manifest: Manifest, settings: Settings, progress: Progress
) -> None:
    # Files of one cache that were named one by one are read together.
    groups: dict[object, list[tuple[_Input, str]]] = {}
    for each in batch.inputs:
        for key, task in each.tasks.items():
            group: object = key
            if isinstance(task, Job):
                group = (task.source, task.bundle.origin, task.library, task.version)
            groups.setdefault(group, []).append((each, key))
    tasks = [_joined([each.tasks[key] for each, key in group]) for group in groups.values()]
    run = run_here
    if settings.scheduler and tasks:
        from sigmart_pipelines.load.executors.dask_cluster import run_on_cluster as run
    results = run(tasks, lake, manifest.snapshots, settings, batch.index, progress)
    for members, result in zip(groups.values(), results, strict=True):
        for each, key in members:
            each.results[key] = result


def _joined(tasks: list[Task]) -> Task:
    if len(jobs := [each for each in tasks if isinstance(each, Job)]) < 2:
        return tasks[0]
    entries = {entry.path: entry for job in jobs for entry in job.bundle.entries}
    is_part = all(job.bundle.is_part for job in jobs)
    bundle = replace(jobs[0].bundle, entries=tuple(entries.values()), is_part=is_part)
    return replace(jobs[0], bundle=bundle)


def _admit(
    manifest: Manifest, inputs: list[_Input]
) -> tuple[Manifest, list[Admission], dict[str, str | None]]:
    """Also gives, by each candidate's folder, the id of the snapshot that answers for it."""
    ids: dict[str, str | None] = {}
    wanted: dict[str, Candidate] = {}
    for each in inputs:
        for candidate in (c for result in each.results.values() for c in result.candidates):
            if each.spec.is_standing and (gone := manifest.removal_of(candidate.snapshot)):
                ids[candidate.snapshot.folder] = gone.snapshot_id
            else:
                wanted[candidate.snapshot.folder] = candidate
    manifest, admissions = admit(manifest, list(wanted.values()))
    # Where a later input took the key, its snapshot answers for both.
    live = {each.key: each.snapshot_id for each in manifest.snapshots}
    ids |= {folder: live.get(e.snapshot.key) for folder, e in zip(wanted, admissions, strict=True)}
    return manifest, admissions, ids


def _receipts(batch: _Batch, ids: dict[str, str | None]) -> list[Receipt]:
    """One for each input that was read, and one for each range and file of pins."""
    named = {
        identity(part)
        for spec, expansion in batch.expansions.items()
        for part in expansion.parts
        if is_requirement(spec) or part == spec
    }
    receipts = [_receipt(each, ids, identity(each.spec) in named) for each in batch.inputs]
    by_part = {identity(each.input): each for each in batch.current + receipts}
    for spec, expansion in batch.expansions.items():
        if identity(spec) not in by_part:
            parts = [by_part[identity(each)] for each in expansion.parts]
            receipts.append(joined_receipt(spec, expansion, parts))
    return receipts


def _receipt(found: _Input, ids: dict[str, str | None], is_named: bool) -> Receipt:
    jobs, problems = dict(found.unchanged), list(found.problems)
    for fingerprint, result in found.results.items():
        jobs[fingerprint] = [i for each in result.candidates if (i := ids[each.snapshot.folder])]
        problems += result.problems
    if not any(jobs.values()) and not any(each.severity == "error" for each in problems):
        # A lock file also pins releases that hold only data or compiled code.
        problems.append(rejection(_is_empty(found.spec), "error" if is_named else "warning"))
    is_settled = not any(each.code in TRANSIENT_CODES for each in problems)
    return Receipt(found.spec, found.fingerprint if is_settled else "", jobs, problems)


def _is_empty(spec: InputSpec) -> InputError:
    if spec.library:
        remedy = "Check --library, or leave it out."
        return InputError(spec.location, f"has no library {spec.library}", remedy)
    if is_requirement(spec):
        remedy = "If it only depends on the real project, load that one."
        return InputError(spec.location, "has no Python module that can be read", remedy)
    return InputError(spec.location, "has no readable module", "Make it again.")


def _kept(earlier: list[Receipt], fresh: list[Receipt], in_use: set[InputSpec]) -> list[Receipt]:
    """Earlier receipts, but not those of a wrong name or option: they would linger for ever."""
    replaced = {identity(each.input) for each in fresh}
    retried = {each.input.location for each in fresh}
    in_use = set(map(identity, in_use))

    def is_worth_keeping(receipt: Receipt) -> bool:
        if receipt.snapshot_ids or identity(receipt.input) in in_use:
            return True
        if is_requirement(receipt.input):
            return all(each.severity != "error" for each in receipt.problems)
        return receipt.input.location not in retried and os.path.exists(receipt.input.location)

    return [e for e in earlier if identity(e.input) not in replaced and is_worth_keeping(e)]
