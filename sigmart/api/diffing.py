"""Comparing two releases."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sigmart.api.checks import Words, excluded
from sigmart.api.releases import obtain_pair
from sigmart_pipelines.config.settings import configured_home
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.diff import changes_between
from sigmart_warehouse.analysis.policy import Acceptance, Finding, mark_accepted, read_accepted
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.selection import Release

if TYPE_CHECKING:
    import polars as pl

COLUMNS = (
    *("name", "names", "change", "severity", "param", "old", "new", "params"),
    *("old_written", "new_written", "affects", "is_proven", "note", "accepted"),
)


class Comparison(NamedTuple):
    old: Release
    new: Release
    findings: list[Finding]

    def shown(self, everything: bool) -> list[Finding]:
        return [
            each
            for each in self.findings
            if everything or (each["severity"] != "info" and not each["accepted"])
        ]


def diff(
    library: str,
    old: StrPath,
    new: StrPath,
    *,
    all: bool = False,
    source: str | None = None,
    exclude: Words = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """What changed between two releases: one row per change, the worst first.

    `old` and `new` are each a version (fetched if it is not loaded), "latest" for the newest on the
    index, a snapshot id, or the path of a checkout or wheel. `all` adds the `info` rows and
    those that the `accepted` file lists.
    """
    import polars as pl

    entries = read_accepted(accepted)
    comparison = compare(configured_home(home), library, old, new, source, exclude, entries)
    lists = pl.List(pl.String())
    schema: dict[str, pl.DataType] = dict.fromkeys(COLUMNS, pl.String())
    schema.update(names=lists, params=lists, is_proven=pl.Boolean())
    return pl.DataFrame(comparison.shown(all), schema=schema)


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
    findings = changes_between(home, before.snapshot_id, after.snapshot_id, excluded(home, exclude))
    return Comparison(before, after, mark_accepted(findings, accepted))
