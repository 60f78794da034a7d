"""Checks a project against a plan of upgrades, and keeps account of what it could not check."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from sigmart_impact.findings import list_dropped_imports, list_findings
from sigmart_impact.fixes.planning import FixPlan, plan_fixes
from sigmart_impact.messages import describe_outcome
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import CallOutcome, node_lines
from sigmart_impact.project.documents import Project, Skipped
from sigmart_impact.project.exclusions import Exclusions
from sigmart_impact.scanner.scan import Scan, scan
from sigmart_impact.upgrades.planner import Entry, Upgrade, UpgradePlan
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation
from sigmart_pipelines.load.summary import Progress
from sigmart_warehouse.analysis.diagnostics import unread_parts
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home

COLUMNS = (
    *("file", "line", "end_line", "severity", "name", "param", "old", "new"),
    *("cell", "cell_line", "library", "change", "keep", "doubt", "message", "code", "accepted"),
    *("finding", "is_likely", "replacement"),
)
_NO_USE = "no call or import in this code resolves to it"


class _Pass(NamedTuple):
    """One scan of some files, against one release of each library."""

    upgrades: list[Upgrade]
    library: Library
    scan: Scan
    findings: list[ImpactFinding]
    unread: dict[Upgrade, list[str]]  # the modules of either release that the code may need


@dataclass
class Assessment:
    """The result of checking a project against one or more upgrades."""

    plan: UpgradePlan
    project: Project
    findings: list[ImpactFinding] = field(default_factory=list)  # in the order of the code
    ignored: int = 0  # findings that a comment turned off
    passes: list[_Pass] = field(default_factory=list)

    @property
    def scans(self) -> list[Scan]:
        """One scan of each scanned file, although some are scanned against several releases."""
        return list({frozenset(done.scan.paths): done.scan for done in self.passes[::-1]}.values())

    @property
    def calls(self) -> Counter[CallOutcome]:
        """How many calls were resolved to the libraries, to other code, or not at all."""
        return sum((scanned.calls for scanned in self.scans), Counter())

    @property
    def skipped(self) -> list[Skipped]:
        """The files and cells that could not be read, if they could matter."""
        if not (self.plan.is_discovered or self.plan.gone or self.plan.unused):
            return [skipped for scanned in self.scans for skipped in scanned.skipped]
        documents = self.project.documents.values()
        return [skipped for document in documents for skipped in dict.fromkeys(document.skipped)]

    @property
    def unchecked(self) -> list[str]:
        """Everything that could matter and could not be checked, each with the reason."""
        parts = [*self.plan.failures, *self.plan.unchecked]
        parts += [
            f"{entry.label}: {_NO_USE}."
            for entry in self.plan.entries
            if entry.is_imported and not self._count_uses(entry)
        ]
        parts += [f"{skipped.place}: {skipped.reason}." for skipped in self.skipped]
        for done in self.passes:
            parts += [part for unread in done.unread.values() for part in unread]
        return list(dict.fromkeys(parts))

    @property
    def warnings(self) -> list[str]:
        """What the user should know, although it leaves nothing unchecked."""
        return list(dict.fromkeys(self.plan.warnings)) + [
            f"{entry.upgrades[0].old.library}: {_NO_USE}, so nothing was checked. Check the paths "
            "and the library's name."
            for entry in self.plan.entries
            if entry.upgrades and not (entry.is_imported or self._count_uses(entry))
        ]

    def describe_entries(self) -> list[str]:
        """Write one line for each upgrade of the plan."""
        return [
            f"{entry.label}: {(entry.verdict or self._describe(entry)).rstrip('.')}."
            for entry in self.plan.entries
        ]

    def _describe(self, entry: Entry) -> str:
        if not (uses := self._count_uses(entry)):
            return f"not checked: {_NO_USE}"
        causes, unread = set(), set()
        for done, upgrade in self._passes_of(entry):
            old_id = upgrade.old.snapshot_id
            causes |= {_cause(found) for found in done.findings if found.snapshot_id == old_id}
            unread |= {*done.unread[upgrade], *(skipped.file for skipped in done.scan.skipped)}
        findings = [found for found in self.findings if _cause(found) in causes]
        is_upgraded = any(old != new for old, new in entry.upgrades)
        return describe_outcome(findings, uses, len(unread), is_upgraded=is_upgraded)

    def _passes_of(self, entry: Entry) -> Iterator[tuple[_Pass, Upgrade]]:
        for done in self.passes:
            yield from ((done, upgrade) for upgrade in entry.upgrades if upgrade in done.upgrades)

    def _count_uses(self, entry: Entry) -> int:
        return sum(
            done.scan.uses[upgrade.old.snapshot_id] for done, upgrade in self._passes_of(entry)
        )

    def plan_fixes(self, paths: Sequence[str], *, unsafe: bool = False) -> FixPlan:
        """Plan the edits that keep today's behaviour, within the paths that were scanned."""
        wanted = [
            found for found in self.findings if found.section != "info" and not found.accepted
        ]
        plan, real_paths = FixPlan(), {file: path for path, file in self.project.files.items()}
        for found in wanted:
            if reason := self._refuse_fix(found, real_paths[found.file]):
                plan.refusals[found.finding] = reason
        for done in self.passes:
            numbers = {found.finding for found in done.findings} - plan.refusals.keys()
            if fixable := [found for found in wanted if found.finding in numbers]:
                more = plan_fixes(done.library, done.scan, fixable, paths, unsafe=unsafe)
                plan.changes += more.changes
                plan.refusals |= more.refusals
        return plan

    def _refuse_fix(self, finding: ImpactFinding, path: Path) -> str | None:
        """Say why there is no one behaviour that an edit could keep, if that is so."""
        entries = [entry for entry in self.plan.entries if path in entry.files]
        guesses = {upgrade: entry.is_guess for entry in entries for upgrade in entry.upgrades}
        own = next(
            (upgrade for upgrade in guesses if upgrade.old.snapshot_id == finding.snapshot_id), None
        )
        if own is None:
            return "the package must be installed again, or replaced"
        if any(other != own and other.subject == own.subject for other in guesses):
            return "the line runs with several releases"
        depends_on_release = finding.keep or finding.severity == "silent"
        return "the release in use is unknown" if guesses[own] and depends_on_release else None

    def unresolved_calls(self) -> Rows:
        """List the calls whose target is unknown, and which were therefore not checked."""
        values = []
        for document, call in (call for scanned in self.scans for call in scanned.unresolved):
            first, _ = node_lines(call)
            code = document.lines[first - 1].strip()
            callee = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            values.append((document.file, *document.place(first), callee, code))
        values.sort(key=lambda row: (row[0], row[1], row[3] or 0))
        return Rows(["file", "line", "cell", "cell_line", "callee", "code"], values)


def check_plan(
    home: Home, plan: UpgradePlan, project: Project, exclusions: Exclusions, progress: Progress
) -> Assessment:
    """Scan each file against the releases that it runs with, and match its uses to the changes."""
    result = Assessment(plan, project)
    numbers: dict[object, int] = {}  # of the findings, by their syntax node
    ignored = set()
    for upgrades, part in _split_into_passes(plan, project):
        progress("Scanning", 0, 0)
        with gc_paused():
            olds, news = (
                [side.snapshot_id for side in sides] for sides in zip(*upgrades, strict=True)
            )
            library = Library.read(home, olds, news)
            scanned = scan(part, library)
            progress("Comparing", 0, 0)
            findings = []
            for found in list_findings(home, library, scanned, upgrades, numbers):
                if not _is_ignored(found, scanned):
                    findings.append(found)
                elif found.section != "info":
                    ignored.add(found.finding)
            promote_to_old_generation()
        unread = {
            upgrade: _list_unread(home, upgrade, library, scanned, exclusions)
            for upgrade in upgrades
        }
        result.passes.append(_Pass(upgrades, library, scanned, findings, unread))
    # Two upgrades of one library may both have a change.
    distinct: dict[object, ImpactFinding] = {}
    for found in (found for done in result.passes for found in done.findings):
        distinct.setdefault(_cause(found), found)
    order = {file: position for position, file in enumerate(project.files.values())}
    findings = sorted(distinct.values(), key=lambda found: (order[found.file], found.line))
    if plan.gone:
        findings += list_dropped_imports(project, plan.gone, plan.doubt_of_gone, numbers)
    kept = [found for found in findings if not exclusions.covers_name(found.name)]
    return replace(result, findings=kept, ignored=len(ignored))


def _split_into_passes(
    plan: UpgradePlan, project: Project
) -> Iterator[tuple[list[Upgrade], Project]]:
    """Group the files by their upgrades. A library that has several needs a pass for each."""
    groups: dict[tuple[Upgrade, ...], list[Path]] = {}
    for path in project.files:
        entries = (entry for entry in plan.entries if path in entry.files)
        upgrades = dict.fromkeys(upgrade for entry in entries for upgrade in entry.upgrades)
        groups.setdefault(tuple(upgrades), []).append(path)
    for pending, paths in groups.items():
        part = project.select(paths)
        while pending:
            chosen = list({upgrade.subject: upgrade for upgrade in pending}.values())
            yield chosen, part
            pending = tuple(upgrade for upgrade in pending if upgrade not in chosen)


def _cause(finding: ImpactFinding) -> tuple[object, ...]:
    """Identify a cause, whichever pass found it."""
    change = (finding.name, finding.change, finding.param, finding.old, finding.new)
    return finding.finding, finding.section, *change


def _is_ignored(finding: ImpactFinding, scan: Scan) -> bool:
    document, site = scan.sites[finding.site_id]
    name = finding.name
    meant = {"*", finding.param, finding.change, name, name.rpartition(".")[2]}
    return not meant.isdisjoint(document.ignores(*site.lines))


def _list_unread(
    home: Home, upgrade: Upgrade, library: Library, scan: Scan, exclusions: Exclusions
) -> list[str]:
    """Name the parts of either release that were not read, and that the code may depend on."""
    parts = []
    for snapshot in dict.fromkeys(upgrade):
        if not (unread := unread_parts(home, [snapshot], exclusions.names)):
            continue
        side = library if snapshot == upgrade.old else library.later
        names = {
            found.name
            for _, site in scan.sites
            if site.kind != "unresolved"
            for found in site.candidates
        }
        needed = side.modules_reached_from(names)
        parts += [part for part in unread if part.partition(" ")[0] in needed]
    return parts
