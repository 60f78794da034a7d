"""Finds the lines of a project that an upgrade affects."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sigmart.workflows.impact_messages import describe
from sigmart.workflows.upgrades import Upgrade, UpgradePlan, UpgradeRequest, plan_upgrades
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    from sigmart_pipelines.impact.fixes.planning import FixPlan
    from sigmart_pipelines.impact.model.library import Library
    from sigmart_pipelines.impact.scanner.scan import Scan

COLUMNS = (
    *("file", "line", "end_line", "severity", "name", "param", "old", "new"),
    *("cell", "cell_line", "library", "change", "keep", "doubt", "message", "code", "accepted"),
    *("finding", "is_likely", "replacement"),
)
_UNREAD = "nothing that the code does with the result reads it"
_QUERY = (
    "FROM call_impact('', {}, {}, site_table := 'sites_now', argument_table := 'arguments_now')"
)


@dataclass
class Assessment:
    """The result of checking a project against one or more upgrades."""

    plan: UpgradePlan
    scan: "Scan"
    findings: list[ImpactFinding]  # in the order of the code
    ignored: int  # findings that a comment turned off
    library: "Library | None" = None  # None if no library was checked

    @property
    def problems(self) -> list[str]:
        """Everything that could not be checked."""
        unread = self.library.code_problems() if self.library else []
        return [*self.plan.failures, *self.plan.warnings, *unread, *map(str, self.scan.skipped)]

    def plan_fixes(self, paths: Iterable[StrPath]) -> "FixPlan":
        """Plan the edits that keep today's behaviour, within the paths that were scanned."""
        from sigmart_pipelines.impact.fixes.planning import FixPlan, plan_fixes

        if self.library is None:
            return FixPlan()
        return plan_fixes(
            self.library, self.scan, self.findings, [os.fspath(path) for path in paths]
        )

    def unresolved_calls(self) -> Rows:
        """List the calls whose target is unknown, and which were therefore not checked."""
        from sigmart_pipelines.impact.model.sites import node_lines

        values = []
        for document, call in self.scan.unresolved:
            first, _ = node_lines(call)
            code = document.lines[first - 1].strip()
            callee = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            values.append((document.file, *document.place(first), callee, code))
        values.sort(key=lambda row: (row[0], row[1], row[3] or 0))
        return Rows(["file", "line", "cell", "cell_line", "callee", "code"], values)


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
        return Assessment(
            plan, Scan(len(files)), mark_accepted(_number(plan.findings, 0), accepted), 0
        )
    progress("Scanning", 0, 0)
    olds, news = (
        [snapshot.snapshot_id for snapshot in side] for side in zip(*plan.upgrades, strict=True)
    )
    library = Library.read(Lake.of(home), olds, news)
    scanned = scan(files, library)
    plan.warn_if_unused({site.candidates[0].name.partition(".")[0] for _, site in scanned.sites})
    progress("Comparing", 0, 0)
    matched = _match_changes_to_calls(home, scanned, plan.upgrades)
    findings = _complete(library, scanned, matched + _run_checks(library, scanned, plan.upgrades))
    kept = [finding for finding in findings if not _is_ignored(finding, scanned)]
    ignored = sum(
        finding.section != "info" and _is_ignored(finding, scanned) for finding in findings
    )
    kept += _number(plan.findings, len(findings))
    return Assessment(plan, scanned, mark_accepted(kept, accepted), ignored, library)


def _number(findings: list[ImpactFinding], after: int) -> list[ImpactFinding]:
    return [replace(finding, finding=number) for number, finding in enumerate(findings, after + 1)]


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
    return findings


def _run_checks(
    library: "Library", scan: "Scan", upgrades: Sequence[Upgrade]
) -> list[ImpactFinding]:
    """Find the causes that are not rows of the diff."""
    from sigmart_pipelines.impact.checks.runner import run_checks
    from sigmart_pipelines.impact.model.sites import VERSION_CHECK

    findings = []
    for site_id, cause in run_checks(library, scan):
        document, site = scan.sites[site_id]
        first, last = map(document.place, site.lines)
        is_guarded = VERSION_CHECK in site.guards
        doubt = (
            "the code checks the library version before this line" if is_guarded else cause.doubt
        )
        record = {
            **cause._asdict(),
            **first._asdict(),
            "site_id": site_id,
            "library": _library_of(cause.name, upgrades),
            "names": [cause.name],
            "file": document.file,
            "end_line": last.line,
            "keep": None,
            "doubt": doubt,
            "severity": "info" if doubt else cause.severity,
            "is_likely": bool(doubt) and not is_guarded and cause.severity == "breaking",
        }
        findings.append(ImpactFinding.from_record(record))
    return findings


def _library_of(name: str, upgrades: Sequence[Upgrade]) -> str:
    """Name the library that has a name. Only the standard library's names do not start with it."""
    root = name.partition(".")[0]
    return root if any(upgrade.old.library == root for upgrade in upgrades) else "stdlib"


def _complete(library: "Library", scan: "Scan", found: list[ImpactFinding]) -> list[ImpactFinding]:
    """Sort the causes, number their calls, weigh them against the code, and put them into words."""
    from sigmart_pipelines.impact.checks.relevance import Relevance

    relevance, findings = Relevance(library), []
    numbers: dict[object, int] = {}
    for finding in sorted(found, key=lambda finding: finding.site_id):
        document, site = scan.sites[finding.site_id]
        name, param = finding.name, finding.param
        is_default = finding.change == "default_changed" and finding.severity == "silent"
        if is_default and param and relevance.is_unread(document, site, name, param):
            finding = replace(finding, severity="info", doubt=_UNREAD)
        if finding.is_likely and site.kind == "unresolved":
            finding = replace(finding, is_likely=scan.may_be_library_method(finding.site_id))
        if finding.change in ("name_removed", "param_removed"):
            notice = library.deprecation(name, param)
            finding = replace(finding, replacement=notice["replacement"] if notice else None)
        number = numbers.setdefault(site.node, len(numbers) + 1)
        code = document.lines[site.lines[0] - 1].strip()
        findings.append(replace(finding, finding=number, message=describe(finding), code=code))
    return findings


def _is_ignored(finding: ImpactFinding, scan: "Scan") -> bool:
    document, site = scan.sites[finding.site_id]
    name = finding.name
    meant = {"*", finding.param, finding.change, name, name.rpartition(".")[2]}
    return not meant.isdisjoint(document.ignores(*site.lines))
