"""Takes inputs into the lake: finds the jobs, runs those that are new, commits once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sigmart_pipelines.extraction import JobResult, run_job
from sigmart_pipelines.fingerprints import current_receipts, input_fingerprint
from sigmart_pipelines.inputs.walk import list_files
from sigmart_pipelines.jobs import Job, find_jobs, rejection
from sigmart_pipelines.settings import Settings
from sigmart_pipelines.summary import Progress, Summary
from sigmart_pipelines.workers import Workers
from sigmart_warehouse.admission import Admission, admit
from sigmart_warehouse.errors import InputError
from sigmart_warehouse.lake import Lake
from sigmart_warehouse.manifest import InputSpec, Manifest, Problem, Receipt


@dataclass
class _Input:
    spec: InputSpec
    fingerprint: str = ""
    jobs: list[Job] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unchanged: dict[str, list[str]] = field(default_factory=dict)  # as Receipt.jobs
    results: dict[str, JobResult] = field(default_factory=dict)  # by the job's fingerprint


def ingest(
    lake: Lake, specs: Sequence[InputSpec], settings: Settings, progress: Progress
) -> Summary:
    """Needs the home's lock."""
    manifest = lake.manifest()
    current = current_receipts(manifest, specs, settings.limits)
    progress("Finding inputs", 0, 0)
    inputs = [_survey(e, manifest, settings) for e in dict.fromkeys(specs) if e not in current]
    _run_jobs(inputs, lake, manifest, settings, progress)

    results = list({id(r): r for each in inputs for r in each.results.values()}.values())
    candidates = [candidate for result in results for candidate in result.candidates]
    admissions: list[Admission] = []
    receipts: list[Receipt] = []

    def change(latest: Manifest) -> Manifest:
        latest, admissions[:] = admit(latest, candidates)
        live = {each.key: each.snapshot_id for each in latest.snapshots}
        # Where a later input took the key, its snapshot answers for both.
        ids = {
            candidate.snapshot.folder: live.get(admission.snapshot.key)
            for candidate, admission in zip(candidates, admissions, strict=True)
        }
        receipts[:] = [_receipt(each, ids) for each in inputs]
        return replace(latest, receipts=_kept(latest.receipts, receipts) + receipts)

    committed = lake.commit(change)
    lake.sweep(committed)
    skipped = [Receipt(each.spec, "", each.unchanged, []) for each in inputs]
    summary = Summary.of_unchanged(manifest, [*current.values(), *skipped])
    summary.admissions += admissions
    summary.problems += [problem for receipt in receipts for problem in receipt.problems]
    summary.problems += [warning for result in results for warning in result.warnings]
    summary.problems = list(dict.fromkeys(summary.problems))
    return summary


def _survey(spec: InputSpec, manifest: Manifest, settings: Settings) -> _Input:
    try:
        files = list_files(spec.location, settings.limits)
    except InputError as error:
        return _Input(spec, problems=[rejection(error)])
    jobs, problems = find_jobs(spec, files, settings.limits)
    found = _Input(spec, input_fingerprint(spec, files, settings.limits), problems=problems)
    live = {each.snapshot_id for each in manifest.snapshots}
    done = next((r.jobs for r in manifest.receipts if r.input == spec and not r.problems), {})
    for job in jobs:
        if (key := job.fingerprint) in done and live.issuperset(done[key]):
            found.unchanged[key] = done[key]
        else:
            found.jobs.append(job)
    return found


def _run_jobs(
    inputs: list[_Input], lake: Lake, manifest: Manifest, settings: Settings, progress: Progress
) -> None:
    # Files of one cache that were named one by one are read together.
    groups: dict[object, list[tuple[_Input, Job]]] = {}
    for each in inputs:
        for job in each.jobs:
            key = (job.source, job.bundle.origin, job.library, job.version)
            groups.setdefault(key, []).append((each, job))
    workers = Workers(settings.limits, settings.workers)
    try:
        for done, group in enumerate(groups.values()):
            whole = _joined([job for _, job in group])
            progress(f"Reading {os.path.basename(whole.bundle.origin)}", done, len(groups))
            result = run_job(whole, lake, manifest.snapshots, workers)
            for each, job in group:
                each.results[job.fingerprint] = result
    finally:
        workers.close()


def _joined(jobs: list[Job]) -> Job:
    entries = {entry.path: entry for job in jobs for entry in job.bundle.entries}
    is_part = all(job.bundle.is_part for job in jobs)
    bundle = replace(jobs[0].bundle, entries=tuple(entries.values()), is_part=is_part)
    return replace(jobs[0], bundle=bundle)


def _receipt(found: _Input, ids: dict[str, str | None]) -> Receipt:
    jobs, problems = dict(found.unchanged), list(found.problems)
    for fingerprint, result in found.results.items():
        jobs[fingerprint] = [i for each in result.candidates if (i := ids[each.snapshot.folder])]
        problems += result.problems
    if not any(jobs.values()) and not any(each.severity == "error" for each in problems):
        wanted = f"library {found.spec.library}" if found.spec.library else "readable module"
        remedy = "Check --library, or leave it out." if found.spec.library else "Make it again."
        problems.append(rejection(InputError(found.spec.location, f"has no {wanted}", remedy)))
    return Receipt(found.spec, found.fingerprint, jobs, problems)


def _kept(earlier: list[Receipt], fresh: list[Receipt]) -> list[Receipt]:
    """Earlier receipts, but not those of a wrong path or option: they would linger for ever."""
    replaced = {each.input for each in fresh}
    retried = {each.input.location for each in fresh}
    return [
        each
        for each in earlier
        if each.input not in replaced
        and (
            each.snapshot_ids
            or (each.input.location not in retried and os.path.exists(each.input.location))
        )
    ]
