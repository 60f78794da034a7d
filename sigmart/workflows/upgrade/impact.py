"""Finds the lines of a project that an upgrade affects."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sigmart.workflows.arguments import OneOrMany, as_list
from sigmart.workflows.upgrade.plans import UpgradePlan, UpgradeRequest, plan_upgrades
from sigmart_impact.messages import describe_outcome
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath

if TYPE_CHECKING:
    from sigmart.workflows.upgrade.lock_changes import Lock
    from sigmart_impact.fixes.planning import FixPlan
    from sigmart_impact.model.library import Library
    from sigmart_impact.project.documents import Project
    from sigmart_impact.scanner.scan import Scan

COLUMNS = (
    *("file", "line", "end_line", "severity", "name", "param", "old", "new"),
    *("cell", "cell_line", "library", "change", "keep", "doubt", "message", "code", "accepted"),
    *("finding", "is_likely", "replacement"),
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

    def describe_libraries(self) -> list[str]:
        """Write one line for each library that the code imports, if they were found for it."""
        uses = self.scan.count_uses(self.library) if self.library else {}
        lines = []
        for library in self.plan.libraries:
            ids = {upgrade.old.snapshot_id for upgrade in library.upgrades}
            found = [finding for finding in self.findings if finding.snapshot_id in ids]
            is_upgraded = any(old != new for old, new in library.upgrades)
            verdict = library.verdict or describe_outcome(
                found, sum(uses[snapshot_id] for snapshot_id in ids), is_upgraded=is_upgraded
            )
            lines.append(f"{library.label}: {verdict.rstrip('.')}.")
        return lines

    def plan_fixes(self, paths: Iterable[StrPath]) -> "FixPlan":
        """Plan the edits that keep today's behaviour, within the paths that were scanned."""
        from sigmart_impact.fixes.planning import FixPlan, plan_fixes

        guessed = {
            upgrade.old.snapshot_id
            for library in self.plan.libraries
            for upgrade in library.upgrades
            if library.is_guess
        }
        refusals = {
            finding.finding: "the release in use is unknown"
            if finding.snapshot_id
            else "the package must be installed again, or replaced"
            for finding in self.findings
            if finding.section != "info" and not finding.accepted
            if finding.snapshot_id is None or finding.snapshot_id in guessed
        }
        fixable = [finding for finding in self.findings if finding.finding not in refusals]
        plan = FixPlan()
        if self.library:
            plan = plan_fixes(self.library, self.scan, fixable, [os.fspath(path) for path in paths])
        plan.refusals |= refusals
        return plan

    def unresolved_calls(self) -> Rows:
        """List the calls whose target is unknown, and which were therefore not checked."""
        from sigmart_impact.model.sites import node_lines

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
    *,
    base: str | None = None,
    deprecated: bool = False,
    exclude: OneOrMany = None,
) -> Assessment:
    """Load the releases, scan the code, and match its calls to the changes.

    Without `upgrade`, `lock` or `base`, the releases in use are compared with the latest ones, or
    with nothing if only their `deprecated` names are wanted.
    """
    from sigmart_impact.project.documents import Project
    from sigmart_impact.project.exclusions import Exclusions
    from sigmart_impact.project.files import find_files
    from sigmart_impact.scanner.scan import Scan

    if sum(map(bool, (upgrade, lock, base is not None))) > 1:
        cause = "the upgrade is given in more than one way"
        raise SigmartError("impact", cause, "Give either --upgrade, --lock or --base.")
    named, exclusions = [os.fspath(path) for path in paths], Exclusions(as_list(exclude))
    files = exclusions.filter_files(find_files(named), named)
    locks = _read_locks(lock, base, named, files)
    project = Project(files)
    plan = plan_upgrades(home, upgrade, locks, project, progress)
    if not (upgrade or locks):
        from sigmart.workflows.upgrade.current_releases import plan_current_releases

        plan_current_releases(
            plan, home, named, project, exclusions, progress, upgrades=not deprecated
        )
    result = Assessment(plan, Scan(len(files), skipped=plan.skipped), [], 0)
    if plan.upgrades:
        with gc_paused():
            result = _check_upgrades(home, plan, project, progress)
            promote_to_old_generation()
    last = max((finding.finding for finding in result.findings), default=0)
    dropped = [replace(finding, finding=n) for n, finding in enumerate(plan.findings, last + 1)]
    found = [item for item in result.findings + dropped if not exclusions.covers_name(item.name)]
    return replace(result, findings=mark_accepted(found, accepted))


def _read_locks(
    lock: tuple[StrPath, StrPath] | None,
    base: str | None,
    paths: Sequence[str],
    files: Mapping[Path, str],
) -> "tuple[Lock, Lock] | None":
    if lock is None and base is None:
        return None
    from sigmart_impact.dependencies import copies, version_files

    if lock is None:
        return copies.read_changes_since(str(base), version_files.project_folders(paths, files))
    old, new = (copies.read_stream(path) if copies.is_stream(path) else path for path in lock)
    return old, new


def _check_upgrades(
    home: Home, plan: UpgradePlan, project: "Project", progress: Progress
) -> Assessment:
    from sigmart_impact.findings import list_findings
    from sigmart_impact.model.library import Library
    from sigmart_impact.scanner.scan import scan

    progress("Scanning", 0, 0)
    olds, news = (
        [snapshot.snapshot_id for snapshot in side] for side in zip(*plan.upgrades, strict=True)
    )
    library = Library.read(home, olds, news)
    scanned = scan(project, library)
    uses = scanned.count_uses(library)
    plan.warn_if_unused({old.library for old, _ in plan.upgrades if uses[old.snapshot_id]})
    progress("Comparing", 0, 0)
    findings = list_findings(home, library, scanned, plan.upgrades)
    kept = [finding for finding in findings if not _is_ignored(finding, scanned)]
    ignored = {
        finding.finding
        for finding in findings
        if finding.section != "info" and _is_ignored(finding, scanned)
    }
    return Assessment(plan, scanned, kept, len(ignored), library)


def _is_ignored(finding: ImpactFinding, scan: "Scan") -> bool:
    document, site = scan.sites[finding.site_id]
    name = finding.name
    meant = {"*", finding.param, finding.change, name, name.rpartition(".")[2]}
    return not meant.isdisjoint(document.ignores(*site.lines))
