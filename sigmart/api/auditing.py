"""Inconsistencies within one release, as the rules in sql/audits find them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart.api.releases import obtain
from sigmart_pipelines.settings import Settings
from sigmart_pipelines.summary import Progress, no_progress
from sigmart_warehouse.findings import Finding, mark_accepted, read_accepted, without_excluded
from sigmart_warehouse.home import Home, StrPath
from sigmart_warehouse.query import Query
from sigmart_warehouse.releases import Release
from sigmart_warehouse.sql_files import SqlFile, in_folder

if TYPE_CHECKING:
    import polars as pl

COLUMNS = ("rule", "severity", "name", "param", "evidence", "file", "line", "names", "accepted")


def audit(
    library: str,
    version: StrPath | None = None,
    *,
    source: str | None = None,
    exclude: Sequence[str] = (),
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """One row for each inconsistency in a release, best first.

    `version` may also be the path of a checkout or a wheel; without it, the newest release that is
    loaded is taken, or else fetched. The column `accepted` has the `accepted` file's reason.
    """
    import polars as pl

    entries = [] if accepted is None else read_accepted(Path(accepted))
    located = Home.locate(home)
    findings = findings_of(located, audited_release(located, library, version, source), exclude)
    types = {"line": pl.Int32(), "names": pl.List(pl.String)}
    schema = {name: types.get(name, pl.String()) for name in COLUMNS}
    return pl.DataFrame(mark_accepted(findings, entries), schema)


def audited_release(
    home: Home,
    library: str,
    version: StrPath | None,
    source: str | None,
    progress: Progress = no_progress,
) -> Release:
    release = obtain(home, library, version, source, progress)
    if version is not None or release.version is not None:
        return release
    # Nothing tells which of the snapshots is the newest, so one that knows the defaults is taken.
    chosen = Query.named("chosen_snapshots", library=release.library, source=source).rows(home)
    return obtain(home, release.library, chosen.records()[0]["snapshot_id"])


def findings_of(home: Home, release: Release, exclude: Sequence[str]) -> list[Finding]:
    """Without those under `exclude`, or under the patterns that sigmart.toml lists."""
    patterns = [exclude] if isinstance(exclude, str) else exclude
    rows = Query.named("snapshot_audit", id=release.snapshot_id).rows(home)
    return without_excluded(rows.records(), [*patterns, *Settings.find(home).exclude])


def rules() -> dict[str, SqlFile]:
    return {file.fields["rule"]: file for file in in_folder("audits") if "rule" in file.fields}
