"""Comparing two releases."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart.workflows.arguments import Words, excluded
from sigmart.workflows.releases import obtain_pair
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.analysis.findings import Change
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.selection import Release

COLUMNS = (
    *("name", "names", "change", "severity", "param", "old", "new", "params"),
    *("old_written", "new_written", "affects", "is_proven", "note", "accepted"),
)


class Comparison(NamedTuple):
    old: Release
    new: Release
    changes: list[Change]


def compare(
    home: Home,
    library: str,
    old: StrPath,
    new: StrPath,
    source: str | None,
    exclude: Words,
    accepted: Sequence[Acceptance],
    progress: Progress = no_progress,
) -> Comparison:
    before, after = obtain_pair(home, library, old, new, source, progress)
    changes = changes_between(home, before.snapshot_id, after.snapshot_id, excluded(home, exclude))
    return Comparison(before, after, mark_accepted(changes, accepted))
