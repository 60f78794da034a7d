"""Loads inputs into the lake: plans the tasks, runs them, and commits as they finish."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.batch import (
    Members,
    copies_to_make,
    fall_back_to_index,
    group_tasks,
    plan_batch,
)
from sigmart_pipelines.load.commit import Committer
from sigmart_pipelines.load.executors.local import Results, run_copies, run_locally
from sigmart_pipelines.load.summary import Progress, RunSummary
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec

COMMIT_SECONDS = 2.0  # the least time between two commits, and so the work that a kill can lose
_WORK_PER_COMMIT = 10  # commits get rarer as they get slower, to stay under a tenth of the time


def ingest(
    lake: Lake,
    specs: Sequence[InputSpec],
    settings: Settings,
    progress: Progress,
    *,
    force: bool = False,
) -> RunSummary:
    """Read the inputs and commit their snapshots. The caller holds the lock.

    Unchanged inputs are skipped, unless `force` is set.
    """
    manifest = lake.manifest()
    progress("Finding inputs", 0, 0)
    batch = plan_batch(specs, manifest, settings, force=force)
    committer = Committer(lake, batch, settings)
    if copies := copies_to_make(batch):
        _collect(run_copies([task for task, _ in copies], lake, progress), copies, committer)
        committer.reject_invalid()
        fall_back_to_index(batch, settings)
    if groups := group_tasks(batch):
        run = run_locally
        if settings.scheduler:
            from sigmart_pipelines.load.executors.dask_cluster import run_on_cluster as run
        tasks = [task for task, _ in groups]
        results = run(tasks, lake, manifest.snapshots, settings, batch.index, progress)
        _collect(results, groups, committer)
    committer.commit()

    skipped = [IngestRecord(planned.spec, "", planned.unchanged, []) for planned in batch.inputs]
    summary = RunSummary.of_unchanged(lake.manifest(), [*batch.current, *skipped])
    summary.admissions += committer.admissions
    summary.records |= {record.input: record for record in committer.records}
    summary.problems += [problem for record in committer.records for problem in record.problems]
    for planned in batch.inputs:
        for result in planned.ordered_results.values():
            summary.problems += result.warnings
    summary.problems = list(dict.fromkeys(summary.problems))
    return summary


def _collect(
    results: Results, groups: Sequence[tuple[object, Members]], committer: Committer
) -> None:
    """Give each result to its inputs as it arrives, and commit now and then."""
    next_commit, finished = time.monotonic() + COMMIT_SECONDS, 0
    with closing(results):
        try:
            for finished, (number, result) in enumerate(results, start=1):
                for planned, fingerprint in groups[number][1]:
                    planned.results[fingerprint] = result
                if finished < len(groups) and (start := time.monotonic()) >= next_commit:
                    committer.commit()
                    end = time.monotonic()
                    next_commit = end + max(COMMIT_SECONDS, _WORK_PER_COMMIT * (end - start))
        except BaseException:
            # Keep the finished work after Ctrl-C or an error, which is then reported as it was.
            if finished:
                with suppress(SigmartError):
                    committer.commit()
            raise
