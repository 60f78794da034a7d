"""Plans one run: which of its inputs are unchanged, and the tasks that read the others."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.local import Task
from sigmart_pipelines.load.plan.copies import CopyTask, copy_tasks, find_release, mirrored_releases
from sigmart_pipelines.load.plan.discovery import FileTask, find_tasks, rejection
from sigmart_pipelines.load.plan.expansion import Expansion, canonical_spec, expand, resolve_ranges
from sigmart_pipelines.load.plan.ingest_cache import (
    IngestCache,
    input_fingerprint,
    lake_fingerprint,
    release_fingerprint,
)
from sigmart_pipelines.load.tasks.failures import UNEXPECTED_ERRORS, unexpected_failure
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.load.tasks.releases import ReleaseTask
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.errors import fetch_problem
from sigmart_pipelines.sources.index.threads import map_in_threads
from sigmart_pipelines.sources.lakes import OtherLake, is_lake
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import (
    IngestRecord,
    InputSpec,
    ListedRelease,
    Manifest,
    Problem,
    format_problems,
)

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.client import Index


@dataclass
class PlannedInput:
    """A path, a lake, or one release."""

    spec: InputSpec
    fingerprint: str = ""
    tasks: dict[str, Task | CopyTask] = field(default_factory=dict)  # by fingerprint
    problems: list[Problem] = field(default_factory=list)
    unchanged: dict[str, list[str]] = field(default_factory=dict)  # as IngestRecord.tasks
    results: dict[str, TaskResult] = field(default_factory=dict)  # of the finished tasks
    mirrored: Pin | None = None  # the release, if it is to come from the mirror

    @property
    def is_finished(self) -> bool:
        """Whether all its tasks have run."""
        return len(self.results) == len(self.tasks)

    @property
    def ordered_results(self) -> dict[str, TaskResult]:
        """The results in the order of the tasks, whichever finished first."""
        return {key: self.results[key] for key in self.tasks if key in self.results}


@dataclass
class Batch:
    """What one run was asked for."""

    expansions: dict[InputSpec, Expansion]
    current: list[IngestRecord] = field(default_factory=list)
    inputs: list[PlannedInput] = field(default_factory=list)
    index: "Index | None" = None
    lakes: list[OtherLake] = field(default_factory=list)  # those that are copied from

    def listings(self) -> dict[str, list[ListedRelease]]:
        """Collect the lists of releases that the lakes and the index have given."""
        found = [lake.manifest.listings for lake in self.lakes]
        found.append(self.index.listings() if self.index else {})
        return {name: releases for listings in found for name, releases in listings.items()}


def plan_batch(
    specs: Sequence[InputSpec], manifest: Manifest, settings: Settings, *, force: bool
) -> Batch:
    """Find the work for these inputs. With `force`, even unchanged ones are read."""
    if force:
        manifest = replace(manifest, records=[])
    batch = Batch(expand(specs))
    if any(expansion.open_range for expansion in batch.expansions.values()):
        resolve_ranges(batch.expansions, _index(batch))
    parts: dict[InputSpec, tuple[InputSpec, Pin | None]] = {}
    for expansion in batch.expansions.values():
        for spec, pin in expansion.parts.items():
            parts.setdefault(canonical_spec(spec), (spec, pin))
    records = IngestCache(manifest, settings.limits, batch.expansions)
    pins = {}
    for spec, pin in parts.values():
        if record := records.lookup(spec):
            batch.current.append(record)
        elif pin:
            pins[spec] = pin
        elif is_lake(spec.location):
            batch.inputs.append(_plan_lake(batch, spec, manifest, settings))
        else:
            batch.inputs.append(_plan_files(spec, manifest, settings))
    mirrored = _plan_mirrored(batch, pins, settings)
    others = {spec: pin for spec, pin in pins.items() if spec not in mirrored}
    batch.inputs += [*mirrored.values(), *_locate(batch, others, settings)]
    return batch


def fall_back_to_index(batch: Batch, settings: Settings) -> None:
    """Plan to fetch the releases that the mirror lists, but failed to provide."""
    pins, failures = {}, []
    for planned in list(batch.inputs):
        problems = [problem for result in planned.results.values() for problem in result.problems]
        if planned.mirrored and problems:
            batch.inputs.remove(planned)
            pins[planned.spec] = planned.mirrored
            failures += format_problems(problems)
    for failure in dict.fromkeys(failures):
        _warn_of_mirror(failure)
    batch.inputs += _locate(batch, pins, settings)


def _index(batch: Batch) -> "Index":
    from sigmart_pipelines.sources.index.client import Index  # local files need no HTTP client

    batch.index = batch.index or Index()
    return batch.index


def _plan_files(spec: InputSpec, manifest: Manifest, settings: Settings) -> PlannedInput:
    try:
        files = list_files(spec.location, settings.limits)
        tasks, problems = find_tasks(spec, files, settings.limits)
    except InputError as error:
        return PlannedInput(spec, problems=[rejection(error)])
    except UNEXPECTED_ERRORS as error:
        return PlannedInput(spec, problems=[unexpected_failure(spec.location, error)])
    found = PlannedInput(spec, input_fingerprint(spec, files, settings.limits), problems=problems)
    satisfied = manifest.satisfied_ids(spec)
    earlier = (record for record in manifest.records if record.input == spec)
    done = next((record.tasks for record in earlier if not record.problems), {})
    for task in tasks:
        if (key := task.fingerprint) in done and satisfied.issuperset(done[key]):
            found.unchanged[key] = done[key]
        else:
            found.tasks[key] = task
    return found


def _plan_lake(
    batch: Batch, spec: InputSpec, manifest: Manifest, settings: Settings
) -> PlannedInput:
    lake = OtherLake(spec.location, settings.limits)
    try:
        if spec.version or spec.released:
            cause = "a lake's snapshots have their own versions and dates"
            raise InputError(spec.location, cause, "Leave out --version and --released.")
        tasks = copy_tasks(lake, spec.library)
    except InputError as error:
        return PlannedInput(spec, problems=[fetch_problem(error)])
    batch.lakes.append(lake)
    found = PlannedInput(spec, lake_fingerprint(spec, lake))
    satisfied = manifest.satisfied_ids(spec)
    live = {snapshot.key: snapshot for snapshot in manifest.snapshots}
    for task in tasks:
        [snapshot] = task.snapshots
        own = live.get(snapshot.key)
        has_new_date = own and snapshot.released_at not in (None, own.released_at)
        if snapshot.snapshot_id in satisfied and not has_new_date:
            found.unchanged[task.fingerprint] = [snapshot.snapshot_id]
        elif own and not task.is_current:  # what is loaded may have been read better
            found.unchanged[task.fingerprint] = [own.snapshot_id]
        else:
            found.tasks[task.fingerprint] = task
    if others := sum(not task.is_current for task in tasks):
        message = (
            f"another version of sigmart read {others} of its snapshots, which may lack facts. "
            "Use the same version for both homes, and run it on that one."
        )
        found.problems.append(Problem(spec.location, "warning", "other_reader", message))
    return found


def _plan_mirrored(
    batch: Batch, pins: dict[InputSpec, Pin], settings: Settings
) -> dict[InputSpec, PlannedInput]:
    if not (pins and settings.mirror):
        return {}
    try:
        releases = mirrored_releases(lake := OtherLake(settings.mirror, settings.limits))
    except InputError as error:
        _warn_of_mirror(error)
        return {}
    batch.lakes.append(lake)
    found = {}
    for spec, pin in pins.items():
        if not spec.released and (snapshots := find_release(releases, pin, spec.library)):
            key = release_fingerprint(spec, settings.limits, pin.has_own_index)
            found[spec] = PlannedInput(spec, key, {key: CopyTask(lake, snapshots)}, mirrored=pin)
    return found


def _warn_of_mirror(failure: object) -> None:
    # It is no problem of the input, which the package index can still provide.
    logging.getLogger("sigmart").warning("The mirror failed, so the index is used. %s", failure)


def _locate(batch: Batch, pins: dict[InputSpec, Pin], settings: Settings) -> list[PlannedInput]:
    inputs = []
    downloads = map_in_threads(_index(batch).locate, [*pins.values()]) if pins else ()
    for spec, download in zip(pins, downloads, strict=True):
        if isinstance(download, InputError):
            inputs.append(PlannedInput(spec, problems=[fetch_problem(download)]))
            continue
        key = release_fingerprint(spec, settings.limits, pins[spec].has_own_index)
        found = PlannedInput(
            spec, key, {key: ReleaseTask(download, spec.library, released=spec.released)}
        )
        if download.link.is_yanked:
            message = (
                "this release has been yanked from the index. It is loaded because it is pinned."
            )
            found.problems.append(Problem(spec.location, "warning", "yanked", message))
        inputs.append(found)
    return inputs


Members = list[tuple[PlannedInput, str]]  # the inputs and fingerprints that a result belongs to


def copies_to_make(batch: Batch) -> list[tuple[CopyTask, Members]]:
    """List the tasks that copy snapshots."""
    return [
        (task, [(planned, key)])
        for planned in batch.inputs
        for key, task in planned.tasks.items()
        if isinstance(task, CopyTask)
    ]


def group_tasks(batch: Batch) -> list[tuple[Task, Members]]:
    """List the tasks that read. Files of one cache that were named one by one are read together."""
    groups: dict[object, tuple[list[Task], Members]] = {}
    for planned in batch.inputs:
        for key, task in planned.tasks.items():
            if isinstance(task, CopyTask):
                continue
            group: object = key
            if isinstance(task, FileTask):
                group = (task.source, task.bundle.origin, task.library, task.version, task.released)
            tasks, members = groups.setdefault(group, ([], []))
            tasks.append(task)
            members.append((planned, key))
    return [(_merge_tasks(tasks), members) for tasks, members in groups.values()]


def _merge_tasks(tasks: list[Task]) -> Task:
    if len(parts := [task for task in tasks if isinstance(task, FileTask)]) < 2:
        return tasks[0]
    entries = {entry.path: entry for part in parts for entry in part.bundle.entries}
    is_part = all(part.bundle.is_part for part in parts)
    bundle = replace(parts[0].bundle, entries=tuple(entries.values()), is_part=is_part)
    return replace(parts[0], bundle=bundle)
