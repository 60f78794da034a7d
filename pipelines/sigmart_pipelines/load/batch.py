"""Plans one run: which of its inputs are unchanged, and the tasks that read the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.executors.local import Task
from sigmart_pipelines.load.plan.discovery import FileTask, find_tasks, rejection
from sigmart_pipelines.load.plan.expansion import Expansion, canonical_spec, expand, resolve_ranges
from sigmart_pipelines.load.plan.ingest_cache import (
    IngestCache,
    input_fingerprint,
    release_fingerprint,
)
from sigmart_pipelines.load.tasks.failures import UNEXPECTED_ERRORS, unexpected_failure
from sigmart_pipelines.load.tasks.files import TaskResult
from sigmart_pipelines.load.tasks.releases import ReleaseTask
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.errors import fetch_problem
from sigmart_pipelines.sources.index.threads import map_in_threads
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec, Manifest, Problem

if TYPE_CHECKING:
    from sigmart_pipelines.sources.index.client import Index


@dataclass
class PlannedInput:
    """A path, or one release."""

    spec: InputSpec
    fingerprint: str = ""
    tasks: dict[str, Task] = field(default_factory=dict)  # by fingerprint
    problems: list[Problem] = field(default_factory=list)
    unchanged: dict[str, list[str]] = field(default_factory=dict)  # as IngestRecord.tasks
    results: dict[str, TaskResult] = field(default_factory=dict)  # of the finished tasks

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
        else:
            batch.inputs.append(_plan_files(spec, manifest, settings))
    if pins:
        batch.inputs += _locate(pins, _index(batch), settings)
    return batch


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


def _locate(pins: dict[InputSpec, Pin], index: "Index", settings: Settings) -> list[PlannedInput]:
    inputs = []
    for spec, download in zip(pins, map_in_threads(index.locate, [*pins.values()]), strict=True):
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


def group_tasks(batch: Batch) -> list[tuple[Task, list[tuple[PlannedInput, str]]]]:
    """List the tasks to run, each with the inputs and fingerprints that its result belongs to.

    Files of one cache that were named one by one are read together.
    """
    groups: dict[object, list[tuple[PlannedInput, str]]] = {}
    for planned in batch.inputs:
        for key, task in planned.tasks.items():
            group: object = key
            if isinstance(task, FileTask):
                group = (task.source, task.bundle.origin, task.library, task.version, task.released)
            groups.setdefault(group, []).append((planned, key))
    return [
        (_merge_tasks([planned.tasks[key] for planned, key in members]), members)
        for members in groups.values()
    ]


def _merge_tasks(tasks: list[Task]) -> Task:
    if len(parts := [task for task in tasks if isinstance(task, FileTask)]) < 2:
        return tasks[0]
    entries = {entry.path: entry for part in parts for entry in part.bundle.entries}
    is_part = all(part.bundle.is_part for part in parts)
    bundle = replace(parts[0].bundle, entries=tuple(entries.values()), is_part=is_part)
    return replace(parts[0], bundle=bundle)
