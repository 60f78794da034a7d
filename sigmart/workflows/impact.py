"""Finds the lines of a project that an upgrade affects."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sigmart.workflows.upgrades import Upgrade, UpgradePlan, UpgradeRequest, plan_upgrades
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    from sigmart_pipelines.impact.scanner.scan import Scan

COLUMNS = (
    *("file", "line", "end_line", "severity", "name", "param", "old", "new"),
    *("cell", "cell_line", "library", "change", "keep", "doubt", "message", "code", "accepted"),
)
_QUERY = (
    "FROM call_impact('', {}, {}, site_table := 'sites_now', argument_table := 'arguments_now')"
)
_MESSAGES = {
    "name_removed": "{name} is gone.",
    "param_removed": "{name} no longer takes {param}.",
    "param_renamed": "{name}: {old} is now called {new}.",
    "param_added": "{name} now requires {param}.",
    "default_removed": "{name} now requires {param}.",
    "param_moved": "{name}: {param} has another position. Pass it by keyword.",
    "param_kind_changed": "{name}: {param} is now {kind}.",
    "default_changed": "{name}: the default of {param} changes from {old} to {new}.",
    "kind_changed": "{name} was a {old} and is now a {new}.",
    "async_changed": "{name} changes from {old} to {new}.",
}


@dataclass
class Assessment:
    """The result of checking a project against one or more upgrades."""

    plan: UpgradePlan
    scan: "Scan"
    findings: list[ImpactFinding]  # in the order of the code
    ignored: int  # findings that a comment turned off

    @property
    def problems(self) -> list[str]:
        """Everything that could not be checked."""
        return [*self.plan.failures, *self.plan.warnings, *map(str, self.scan.skipped)]


def assess(
    home: Home,
    paths: Iterable[StrPath],
    upgrade: UpgradeRequest | Sequence[UpgradeRequest] | None,
    lock: tuple[StrPath, StrPath] | None,
    accepted: Sequence[Acceptance],
    progress: Progress = no_progress,
) -> Assessment:
    """Load the releases, scan the code, and match its calls to the changes."""
    from sigmart_pipelines.impact.model.library import Library
    from sigmart_pipelines.impact.project.files import find_files
    from sigmart_pipelines.impact.scanner.scan import Scan, scan
    from sigmart_warehouse.lake.lake import Lake

    files = find_files([os.fspath(path) for path in paths])
    plan = plan_upgrades(home, upgrade, lock, files, progress)
    if not plan.upgrades:
        return Assessment(plan, Scan(len(files)), mark_accepted(plan.findings, accepted), 0)
    progress("Scanning", 0, 0)
    olds, news = (
        [snapshot.snapshot_id for snapshot in side] for side in zip(*plan.upgrades, strict=True)
    )
    library = Library.read(Lake.of(home), olds, news)
    scanned = scan(files, library)
    plan.warn_if_unused({site.candidates[0].name.partition(".")[0] for _, site in scanned.sites})
    progress("Comparing", 0, 0)
    findings = [
        _add_message_and_code(finding, scanned)
        for finding in _match_changes_to_calls(home, scanned, plan.upgrades)
    ]
    kept = [finding for finding in findings if not _is_ignored(finding, scanned)]
    ignored = sum(
        finding.severity != "info" and _is_ignored(finding, scanned) for finding in findings
    )
    return Assessment(plan, scanned, mark_accepted(kept + plan.findings, accepted), ignored)


def _match_changes_to_calls(
    home: Home, scan: "Scan", upgrades: Sequence[Upgrade]
) -> list[ImpactFinding]:
    """Run `call_impact` on the scan's tables, which stay in memory and are never stored."""
    from sigmart_pipelines.impact.tables import call_frames, with_scan_columns
    from sigmart_warehouse.query.connection import connect
    from sigmart_warehouse.query.macro_calls import literal

    frames = with_scan_columns(call_frames(scan), {"snapshot_id": ""})
    used = {site.candidates[0].name.partition(".")[0] for _, site in scan.sites}
    findings: list[ImpactFinding] = []
    with connect(home) as connection:
        connection.register("sites_now", frames["call_sites"].to_arrow())
        connection.register("arguments_now", frames["call_arguments"].to_arrow())
        for old, new in (upgrade for upgrade in upgrades if upgrade.old.library in used):
            ids = map(literal, (old.snapshot_id, new.snapshot_id))
            found = connection.sql(_QUERY.format(*ids))
            rows = Rows(found.columns, found.fetchall()).records()
            findings += [ImpactFinding.from_record({**row, "library": old.library}) for row in rows]
    return sorted(findings, key=lambda finding: finding.site_id)


def _add_message_and_code(finding: ImpactFinding, scan: "Scan") -> ImpactFinding:
    document, site = scan.sites[finding.site_id]
    code = document.lines[site.lines[0] - 1].strip()
    return replace(finding, message=_message(finding), code=code)


def _message(finding: ImpactFinding) -> str:
    change, new = finding.change, finding.new
    if change == "newly_deprecated":
        subject = ": ".join(filter(None, [finding.name, finding.param]))
        return f"{subject} is now deprecated. {new or ''}".strip()
    known = {
        key: "an unknown value" if value is None else value for key, value in vars(finding).items()
    }
    sentences = [_MESSAGES[change].format(**known, kind=str(new).replace("_", "-"))]
    if change == "name_removed" and new:
        sentences.append(f"Try {new}.")
    if change == "param_removed" and finding.severity == "silent":
        sentences.append("The argument now goes to another parameter.")
    if keep := finding.keep:
        sentences.append(f"Pass {keep} to keep today's behaviour.")
    if finding.doubt:
        sentences.append(f"Not certain: {finding.doubt}.")
    return " ".join(sentences)


def _is_ignored(finding: ImpactFinding, scan: "Scan") -> bool:
    document, site = scan.sites[finding.site_id]
    name = finding.name
    meant = {"*", finding.param, finding.change, name, name.rpartition(".")[2]}
    return not meant.isdisjoint(document.ignores(*site.lines))
