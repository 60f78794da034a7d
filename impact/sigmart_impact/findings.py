"""Turns a scan into findings: joins it to the diff, runs the checks, and weighs the results."""

from collections.abc import Iterable
from dataclasses import replace

from sigmart_impact.checks.runner import run_checks
from sigmart_impact.checks.weighing import Weigher
from sigmart_impact.messages import describe
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import REASSIGNED, VERSION_CHECK
from sigmart_impact.scanner.scan import Scan
from sigmart_impact.tables import call_frames, with_scan_columns
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.selection import LoadedSnapshot

_GUARDED = "the code checks the library version before this line"
_REASSIGNED = "the name was assigned again, and may hold another class"
_SAME_KIND = {
    "newly_deprecated": "deprecated",
    "keyword_removed": "param_removed",
    "param_renamed": "param_removed",
}
# A temporary table hides the warehouse's table of the same name from the rules of the diff.
_NARROW_NAMES = (
    "DROP TABLE IF EXISTS temp.names; "
    "CREATE TEMP TABLE names AS FROM names_in_reach({}, {}, 'sites_now')"
)
_QUERY = (
    "FROM call_impact('', {}, {}, site_table := 'sites_now', argument_table := 'arguments_now')"
)
Upgrades = Iterable[tuple[LoadedSnapshot, LoadedSnapshot]]


def list_findings(
    home: Home, library: Library, scan: Scan, upgrades: Upgrades
) -> list[ImpactFinding]:
    """List every cause that affects a site, in the order of the code."""
    # In this order, DuckDB has freed its memory before the checks index the new releases.
    found = _match_changes(home, library, scan, upgrades) + _run_checks(library, scan)
    weigher, findings = Weigher(library, scan), []
    numbers: dict[object, int] = {}
    for cause in sorted(_drop_repeats(found, scan), key=lambda finding: finding.site_id):
        if finding := weigher.weigh(cause):
            document, site = scan.sites[finding.site_id]
            number = numbers.setdefault(site.node, len(numbers) + 1)
            code = document.lines[site.lines[0] - 1].strip()
            findings.append(replace(finding, finding=number, message=describe(finding), code=code))
    return findings


def _match_changes(
    home: Home, library: Library, scan: Scan, upgrades: Upgrades
) -> list[ImpactFinding]:
    """Run `call_impact` on the scan's tables, which stay in memory and are never stored."""
    used = scan.count_uses(library)
    changed = [(old, new) for old, new in upgrades if old != new and used[old.snapshot_id]]
    if not changed:
        return []
    frames = with_scan_columns(call_frames(scan), {"snapshot_id": ""})
    findings: list[ImpactFinding] = []
    with connect(home) as connection:
        connection.register("sites_now", frames["call_sites"].to_arrow())
        connection.register("arguments_now", frames["call_arguments"].to_arrow())
        for old, new in changed:
            ids = [literal(old.snapshot_id), literal(new.snapshot_id)]
            connection.execute(_NARROW_NAMES.format(*ids)).fetchall()
            found = connection.sql(_QUERY.format(*ids))
            origin = {"library": old.library, "snapshot_id": old.snapshot_id}
            rows = Rows(found.columns, found.fetchall()).records()
            findings += [ImpactFinding.from_record(row | origin) for row in rows]
    return findings


def _run_checks(library: Library, scan: Scan) -> list[ImpactFinding]:
    """Find the causes that are not rows of the diff."""
    findings = []
    for site_id, cause in run_checks(library, scan):
        document, site = scan.sites[site_id]
        first, last = map(document.place, site.lines)
        is_guarded = VERSION_CHECK in site.guards
        doubt = (
            _GUARDED if is_guarded else _REASSIGNED if REASSIGNED in site.guards else cause.doubt
        )
        is_likely = bool(doubt) and not is_guarded and cause.severity == "breaking"
        snapshot = library.code.snapshot_of(site.candidates[0].name)
        record = {
            **cause._asdict(),
            **first._asdict(),
            "site_id": site_id,
            "library": snapshot.library,
            "snapshot_id": snapshot.snapshot_id,
            "names": [cause.name],
            "file": document.file,
            "end_line": last.line,
            "keep": None,
            "doubt": doubt,
            "severity": "info" if doubt else cause.severity,
            "is_likely": is_likely,
        }
        findings.append(ImpactFinding.from_record(record))
    return findings


def _drop_repeats(findings: list[ImpactFinding], scan: Scan) -> list[ImpactFinding]:
    """Keep the most certain row where the diff and a check report the same thing at one call."""
    best: dict[object, ImpactFinding] = {}
    for finding in findings:
        kind = _SAME_KIND.get(finding.change, finding.change)
        key = (scan.sites[finding.site_id][1].node, finding.name, kind, finding.param)
        if key not in best or _certainty(finding) > _certainty(best[key]):
            best[key] = finding
    return list(best.values())


def _certainty(finding: ImpactFinding) -> tuple[bool, bool]:
    return finding.doubt is None, finding.is_likely
