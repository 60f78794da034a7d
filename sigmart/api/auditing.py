"""Inconsistencies within one release, as the rules in sql/audits find them."""

from typing import TYPE_CHECKING

from sigmart.api.checks import Words, excluded, listed
from sigmart.api.releases import obtain
from sigmart_pipelines.config.settings import configured_home
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.policy import (
    Finding,
    mark_accepted,
    read_accepted,
    without_excluded,
)
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import Release
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_folder

if TYPE_CHECKING:
    import polars as pl

COLUMNS = ("rule", "severity", "name", "param", "evidence", "file", "line", "names", "accepted")


def audit(
    library: str,
    version: StrPath | None = None,
    *,
    rule: Words = None,
    source: str | None = None,
    exclude: Words = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """One row for each inconsistency in a release, best first.

    `version` is as for `diff`; without it, the newest release that is loaded is taken, or else
    fetched. The column `accepted` has the `accepted` file's reason.
    """
    import polars as pl

    chosen, entries, located = chosen_rules(rule), read_accepted(accepted), configured_home(home)
    release = audited_release(located, library, version, source)
    require_rules(located, rule)
    findings = [each for each in findings_of(located, release, exclude) if each["rule"] in chosen]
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


def findings_of(home: Home, release: Release, exclude: Words) -> list[Finding]:
    rows = Query.named("snapshot_audit", id=release.snapshot_id).rows(home)
    return without_excluded(rows.records(), excluded(home, exclude))


def chosen_rules(rule: Words) -> list[str]:
    """All of them, unless some are named."""
    for name in listed(rule):
        if name not in rules():
            raise SigmartError(name, "not an audit rule", f"Choose from: {', '.join(rules())}.")
    return listed(rule) or list(rules())


def require_rules(home: Home, rule: Words) -> None:
    """Rules are stored in the warehouse. One that it lacks would seem to find nothing."""
    for name in listed(rule):
        Query(f"DESCRIBE FROM {rules()[name].name}('')").rows(home)


def rules() -> dict[str, SqlFile]:
    return {file.fields["rule"]: file for file in in_folder("audits") if "rule" in file.fields}
