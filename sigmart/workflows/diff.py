"""Compares two releases."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart.workflows.arguments import OneOrMany, exclude_patterns
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import Release, obtain_pair
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.analysis.findings import Change
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted
from sigmart_warehouse.core.home import Home, StrPath

COLUMNS = (
    *("name", "names", "change", "severity", "param", "old", "new", "params"),
    *("old_written", "new_written", "affects", "is_proven", "note", "accepted"),
    *("file", "line", "was_deprecated", "bump"),
)


class Comparison(NamedTuple):
    """Two releases and the changes between them."""

    old: Release
    new: Release
    changes: list[Change]


def compare(
    home: Home,
    library: str,
    old: StrPath,
    new: StrPath,
    source: str | None,
    exclude: OneOrMany,
    accepted: Sequence[Acceptance],
    progress: Progress = no_progress,
) -> Comparison:
    """Load both releases if necessary, and list their changes."""
    before, after = obtain_pair(home, library, old, new, source, progress)
    changes = changes_between(
        home, before.snapshot_id, after.snapshot_id, exclude_patterns(home, exclude)
    )
    return Comparison(Release(before, old), Release(after, new), mark_accepted(changes, accepted))
