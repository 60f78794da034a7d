"""`sigmart.audit`"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from sigmart.api.conversions import OneOrMany, as_list, exclude_patterns, to_frame, warn_caller
from sigmart_pipelines.config.settings import Settings, configured_home
from sigmart_pipelines.config.user_files import wanted_user_files
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import Release, obtain, parts_of
from sigmart_warehouse.analysis.audit import (
    audit_rules,
    audit_snapshots,
    failed_rules,
    select_rules,
)
from sigmart_warehouse.analysis.diagnostics import unread_parts
from sigmart_warehouse.analysis.findings import AuditFinding, to_rows
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted, read_accepted
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.query.connection import one_connection
from sigmart_warehouse.schema.sql_catalog import SqlFile

if TYPE_CHECKING:
    import polars as pl

COLUMNS = ("rule", "severity", "name", "param", "evidence", "file", "line", "names", "accepted")


class Audit(NamedTuple):
    """What an audit found, and what it could not check."""

    releases: list[Release]  # one, or the partial dumps that add up to it
    findings: list[AuditFinding]  # of all rules, so that an accepted file can be checked for all
    rules: dict[str, SqlFile]
    selected: list[str]  # the rules that were asked for
    unchecked: list[str]


def audit(
    library: str,
    version: StrPath | None = None,
    *,
    rule: OneOrMany = None,
    source: str | None = None,
    exclude: OneOrMany = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """List the inconsistencies within a release, the most likely to be fixed first.

    `version` takes the same forms as in `diff`. Without it, the newest loaded release is audited,
    or else the latest one is fetched. The `accepted` column has the accepted file's reason.
    """
    found = run_audit(home, library, version, rule, source, exclude, read_accepted(accepted))
    warn_caller(found.unchecked)
    findings = [finding for finding in found.findings if finding.rule in found.selected]
    return to_frame(to_rows(findings, COLUMNS), int32=["line"], lists=["names"])


@one_connection()
def run_audit(
    folder: StrPath | None,
    library: str,
    version: StrPath | None,
    rule: OneOrMany,
    source: str | None,
    exclude: OneOrMany,
    accepted: Sequence[Acceptance],
    progress: Progress = no_progress,
) -> Audit:
    """Load the release if necessary, and run every rule on it."""
    home, asked = configured_home(folder), as_list(rule)
    snapshots = parts_of(home, obtain(home, library, version, source, progress), version, source)
    _install_user_sql(home, progress)  # after loading, which installs it in the same run
    selected = select_rules(home, asked)
    patterns = exclude_patterns(home, exclude)
    findings = audit_snapshots(home, [snapshot.snapshot_id for snapshot in snapshots], patterns)
    return Audit(
        [Release(snapshot, version) for snapshot in snapshots],
        mark_accepted(findings, accepted),
        audit_rules(home),
        selected,
        unread_parts(home, snapshots, patterns) + ([] if asked else failed_rules(home)),
    )


def _install_user_sql(home: Home, progress: Progress) -> None:
    """Publish the users' SQL if it has changed, so that a check in CI runs their latest rules."""
    settings = Settings.find(home)
    if settings.sql:
        manifest = Lake.of(home).manifest()
        if wanted_user_files(settings, manifest) != manifest.user_files:
            runner.run(home, [], replace(settings, inputs=()), progress)
