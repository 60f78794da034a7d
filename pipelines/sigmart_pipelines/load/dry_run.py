"""Lists what a run would fetch and read, without doing either."""

from collections.abc import Sequence
from dataclasses import replace

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.batch import plan_batch
from sigmart_pipelines.load.executors.local import Task
from sigmart_pipelines.load.plan.copies import CopyTask
from sigmart_pipelines.load.summary import PlannedRead, RunSummary
from sigmart_pipelines.load.tasks.releases import ReleaseTask
from sigmart_pipelines.sources.index.threads import map_in_threads
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.lake.manifest import InputSpec, Manifest


def dry_run(specs: Sequence[InputSpec], manifest: Manifest, settings: Settings) -> RunSummary:
    """Plan the run. The index is asked for releases and sizes, but nothing is downloaded."""
    batch = plan_batch(specs, manifest, settings, force=False)

    def describe(task: Task | CopyTask) -> PlannedRead:
        if isinstance(task, CopyTask):
            size = sum(file.size for snapshot in task.snapshots for file in snapshot.files.values())
            return PlannedRead("copy", task.name, None, size)
        if not isinstance(task, ReleaseTask):
            size = sum(entry.size for entry in task.bundle.entries)
            return PlannedRead("read", task.bundle.origin, None, size)
        assert batch.index
        link = task.download.link
        action = "read" if link.local_path else "fetch"
        return PlannedRead(action, str(task.download.pin), link.filename, batch.index.size_of(link))

    tasks = [task for planned in batch.inputs for task in planned.tasks.values()]
    reads = [one for one in map_in_threads(describe, tasks) if not isinstance(one, InputError)]
    summary = replace(RunSummary.of_unchanged(manifest, batch.current), planned=reads)
    summary.problems += [problem for one in batch.expansions.values() for problem in one.problems]
    summary.problems += [problem for one in batch.inputs for problem in one.problems]
    return summary
