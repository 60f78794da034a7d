"""`sigmart.diff`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sigmart.api.conversions import OneOrMany, exclude_patterns, to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import Release, obtain_pair, parts_of
from sigmart_warehouse.analysis.diagnostics import unread_parts
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.analysis.findings import SEVERITIES, Change, to_rows
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted, read_accepted
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.connection import one_connection
from sigmart_warehouse.query.selection import LoadedSnapshot
from sigmart_warehouse.schema.derived_tables import DIFF_COLUMNS

if TYPE_CHECKING:
    import polars as pl

_STORED = [column.name for column in DIFF_COLUMNS]
_PLACE = _STORED.index("file")
COLUMNS = (*_STORED[:_PLACE], "accepted", *_STORED[_PLACE:])


class Comparison(NamedTuple):
    """Two releases and the changes between them."""

    old: Release
    new: Release
    changes: list[Change]
    unchecked: list[str]  # what could not be read, and so was not compared


def diff(
    library: str,
    old: StrPath,
    new: StrPath,
    *,
    all: bool = False,
    source: str | None = None,
    exclude: OneOrMany = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """List what changed between two releases, one row per change, the most severe first.

    `old` and `new` are each a version (fetched if it is not loaded), "latest" for the newest
    release on the package index, a snapshot id, the path of a checkout or wheel, or "git:REF" for a
    ref of the current repository. `all` adds the `info` rows and those that the `accepted` file
    lists.
    """
    comparison = compare(home, library, old, new, source, exclude, read_accepted(accepted))
    warn_caller(comparison.unchecked)
    changes = [change for change in comparison.changes if all or change.is_shown_by_default]
    return to_frame(
        to_rows(changes, COLUMNS),
        int32=["line"],
        lists=["names", "params"],
        booleans=["is_proven", "was_deprecated"],
    )


@one_connection()
def compare(
    folder: StrPath | None,
    library: str,
    old: StrPath,
    new: StrPath,
    source: str | None,
    exclude: OneOrMany,
    accepted: Sequence[Acceptance],
    progress: Progress = no_progress,
) -> Comparison:
    """Load both releases if necessary, and list their changes."""
    home = configured_home(folder)
    before, after = obtain_pair(home, library, old, new, source, progress)
    olds, news = (
        [side] if side.source == "source" else parts_of(home, side, reference, side.source)
        for side, reference in ((before, old), (after, new))
    )
    patterns = exclude_patterns(home, exclude)
    changes = mark_accepted(_changes_between_parts(home, olds, news, patterns), accepted)
    unchecked = unread_parts(home, olds + news, patterns)
    return Comparison(Release(before, old), Release(after, new), changes, unchecked)


def _changes_between_parts(
    home: Home, olds: list[LoadedSnapshot], news: list[LoadedSnapshot], exclude: Sequence[str]
) -> list[Change]:
    """Compare each pair. A name is removed or added only if no part of the other side has it."""
    found = {
        (old, new): changes_between(home, old.snapshot_id, new.snapshot_id, exclude)
        for old in olds
        for new in news
    }
    if len(found) == 1:
        return found[olds[0], news[0]]
    listed = {
        pair: {(change.change, name) for change in changes for name in change.names}
        for pair, changes in found.items()
    }
    merged: dict[object, Change] = {}
    for (old, new), changes in found.items():
        rivals = {
            "name_removed": [pair for pair in found if pair[0] == old],
            "name_added": [pair for pair in found if pair[1] == new],
        }
        for change in changes:
            parts = change.name.split(".")
            scopes = {(change.change, ".".join(parts[: end + 1])) for end in range(len(parts))}
            if all(scopes & listed[pair] for pair in rivals.get(change.change, ())):
                key = change.change, change.name, change.param, change.old, change.new
                merged.setdefault(key, change)
    return sorted(merged.values(), key=lambda one: (SEVERITIES.index(one.severity), one.name))
