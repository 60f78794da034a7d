"""Turns a scan into findings: joins it to the diff, and runs the checks."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from sigmart_impact.advice import advise
from sigmart_impact.checks import deprecations, names, subclasses
from sigmart_impact.messages import describe
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import (
    REASSIGNED,
    SELF_SET,
    VERSION_CHECK,
    Cause,
    Node,
    Site,
    node_lines,
)
from sigmart_impact.project.documents import Document, Project
from sigmart_impact.scanner.scan import Scan
from sigmart_impact.tables import call_frames, with_scan_columns
from sigmart_pipelines.readers.syntax.naming import library_of, parent_of
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.changes import compared, one_pair
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.selection import LoadedSnapshot

_NO_SITE = -1  # for a finding that does not come from the scanner
_CALLS = ("call", "partial", "forwarded")
# Each check, with the kinds of site that it examines.
_CHECKS: dict[Callable[[Library, Site], Iterator[Cause]], tuple[str, ...]] = {
    subclasses.check_abstract_methods: ("subclass",),
    subclasses.check_member: ("member",),
    names.check_imported_module: ("import",),
    names.check_private_method: ("call", "reference"),
    names.check_result: ("result",),
    deprecations.check_deprecated: (*_CALLS, "reference", "import", "assignment"),
}
_SAME_KIND = {
    "newly_deprecated": "deprecated",
    "keyword_removed": "param_removed",
    "param_renamed": "param_removed",
}
_QUERY = """
    FROM call_impact(
        '', {}, {}, site_table := 'sites_now', argument_table := 'arguments_now',
        change_table := 'listed_changes'
    )
"""
Upgrades = Iterable[tuple[LoadedSnapshot, LoadedSnapshot]]


def list_findings(
    home: Home, library: Library, scan: Scan, upgrades: Upgrades, numbers: dict[object, int]
) -> list[ImpactFinding]:
    """List every cause that affects a site. `numbers` has each syntax node's finding number."""
    # In this order, DuckDB has freed its memory before the checks index the new releases.
    found = _match_changes(home, library, scan, upgrades) + _run_checks(library, scan)
    findings = []
    for finding in sorted(_drop_repeats(found, scan), key=lambda finding: finding.site_id):
        document, site = scan.sites[finding.site_id]
        findings.append(_add_text(advise(library, finding), document, site.node, numbers))
    return findings


def list_dropped_imports(
    project: Project, gone: Mapping[str, Pin], doubt: str | None, numbers: dict[object, int]
) -> list[ImpactFinding]:
    """List the imports of the modules in `gone`, which maps each to the pin that installed it."""
    own = {path.parent.name if path.stem == "__init__" else path.stem for path in project.files}
    findings = {}
    for name, path, node, is_optional in project.imports:
        document = project.documents[path]
        module = (
            parent_of(name) if getattr(node, "module", None) in gone and name not in gone else name
        )
        if module not in gone or {"*", "name_removed"} & {*document.ignores(*node_lines(node))}:
            continue
        reason = "the project has a module of this name" if library_of(name) in own else doubt
        reason = "the import is optional" if is_optional else reason
        message = f"{module} is gone: it came with {gone[module]}, and no new pin provides it."
        cause = Cause("breaking", "name_removed", module, message, doubt=reason)
        finding = _to_finding(cause, document, node, site_id=_NO_SITE, library=library_of(name))
        findings[node, module] = _add_text(finding, document, node, numbers)
    return list(findings.values())


def _add_text(
    finding: ImpactFinding, document: Document, node: Node, numbers: dict[object, int]
) -> ImpactFinding:
    return replace(
        finding,
        finding=numbers.setdefault(node, len(numbers) + 1),
        message=describe(finding),
        code=document.lines[node_lines(node)[0] - 1].strip(),
    )


def _to_finding(cause: Cause, document: Document, node: Node, **fields: object) -> ImpactFinding:
    first, last = map(document.place, node_lines(node))
    record = cause._asdict() | first._asdict() | fields
    severity = "info" if cause.doubt else cause.severity
    return ImpactFinding.from_record(
        record
        | {
            "names": [cause.name],
            "file": document.file,
            "end_line": last.line,
            "keep": None,
            "severity": severity,
        }
    )


def _match_changes(
    home: Home, library: Library, scan: Scan, upgrades: Upgrades
) -> list[ImpactFinding]:
    """Run `call_impact` on the scan's tables, which stay in memory and are never stored."""
    changed = [(old, new) for old, new in upgrades if old != new and scan.uses[old.snapshot_id]]
    if not changed:
        return []
    frames = with_scan_columns(call_frames(scan, library, keep_strings=True), {"snapshot_id": ""})
    findings: list[ImpactFinding] = []
    with connect(home) as connection:
        connection.register("sites_now", frames["call_sites"].to_arrow())
        connection.register("arguments_now", frames["call_arguments"].to_arrow())
        for old, new in changed:
            ids = [literal(old.snapshot_id), literal(new.snapshot_id)]
            with compared(connection, one_pair(old.snapshot_id, new.snapshot_id)):
                found = connection.sql(_QUERY.format(*ids))
                rows = Rows(found.columns, found.fetchall()).records()
            origin = {"library": old.library, "snapshot_id": old.snapshot_id}
            findings += [ImpactFinding.from_record(row | origin) for row in rows]
    return findings


def _run_checks(library: Library, scan: Scan) -> list[ImpactFinding]:
    """Find the causes that are not rows of the diff."""
    checks = list(_CHECKS) if library.is_upgraded else [deprecations.check_deprecated]
    return [
        _report_cause(library, scan, site_id, cause)
        for site_id, (_, site) in enumerate(scan.sites)
        for check in checks
        if site.kind in _CHECKS[check]
        for cause in check(library, site)
        if not (SELF_SET in site.guards and isinstance(site.node, ast.Attribute))
    ]


def _report_cause(library: Library, scan: Scan, site_id: int, cause: Cause) -> ImpactFinding:
    document, site = scan.sites[site_id]
    handled = "ImportError" if site.kind == "import" else "AttributeError"
    if VERSION_CHECK in site.guards:
        cause = cause._replace(doubt="the code checks the library version before this line")
    elif handled in site.guards and cause.severity == "breaking":
        cause = cause._replace(doubt="the code handles the error")
    elif REASSIGNED in site.guards:
        cause = cause._replace(doubt="the name was assigned again, and may hold another class")
    elif SELF_SET in site.guards and cause.change == "name_removed":
        cause = cause._replace(doubt="the project uses it itself")
    snapshot = library.snapshot_of(site.candidates[0].name)
    return _to_finding(
        cause,
        document,
        site.node,
        site_id=site_id,
        library=snapshot.library,
        snapshot_id=snapshot.snapshot_id,
    )


def _drop_repeats(findings: list[ImpactFinding], scan: Scan) -> list[ImpactFinding]:
    """Keep the most certain row where several sites of one node report the same thing."""
    best: dict[object, ImpactFinding] = {}
    for found in sorted(findings, key=lambda found: (found.doubt is not None, not found.is_likely)):
        kind = _SAME_KIND.get(found.change, found.change)
        best.setdefault((scan.sites[found.site_id][1].node, found.name, kind, found.param), found)
    return list(best.values())
