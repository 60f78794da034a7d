"""Plans the edits for a project's findings, and says why the others get none."""

import ast
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sigmart_impact.fixes import calls, names
from sigmart_impact.fixes.edits import Code, Edit, NotFixable, refuse_overlap
from sigmart_impact.fixes.files import FileChange, edit_file, require_writable
from sigmart_impact.model.library import Library
from sigmart_impact.scanner.scan import Scan
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.sources.git import is_in_git
from sigmart_warehouse.analysis.findings import ImpactFinding


@dataclass
class FixPlan:
    """The files to change. Findings are identified by their `finding` number."""

    changes: list[tuple[FileChange, set[int]]] = field(default_factory=list)
    refusals: dict[int, str] = field(default_factory=dict)  # why a finding gets no edit

    @property
    def fixed(self) -> set[int]:
        """The findings that the changes deal with."""
        return {number for _, numbers in self.changes for number in numbers}

    def write(self) -> list[str]:
        """Write the files, and return those of them whose old text git does not have.

        A file that cannot be written moves to `refusals`.
        """
        uncommitted = {
            change.path for change, _ in self.changes if not is_in_git(change.path, change.before)
        }
        for change, numbers in list(self.changes):
            try:
                change.write()
            except NotFixable as reason:
                self.changes.remove((change, numbers))
                self.refusals.update(dict.fromkeys(numbers, str(reason)))
        return [change.file for change, _ in self.changes if change.path in uncommitted]


def plan_fixes(
    library: Library,
    scan: Scan,
    findings: Sequence[ImpactFinding],
    paths: Sequence[str],
    *,
    unsafe: bool,
) -> FixPlan:
    """Plan the edits for the findings, within the scanned `paths`. `unsafe` adds unproven ones."""
    by_file: dict[str, list[ImpactFinding]] = defaultdict(list)
    for finding in findings:
        by_file[finding.file].append(finding)
    planner = _Planner(library, scan, unsafe)
    for file, causes in by_file.items():
        code = Code(scan.sites[causes[0].site_id][0])
        edits, fixed = planner.plan_document(code, causes)
        if not fixed:
            continue
        try:
            require_writable(scan.paths[file], paths)
            planner.plan.changes.append((edit_file(scan.paths[file], code, edits), fixed))
        except NotFixable as reason:
            planner.plan.refusals.update(dict.fromkeys(fixed, str(reason)))
    return planner.plan


class _Planner:
    def __init__(self, library: Library, scan: Scan, unsafe: bool) -> None:
        self.library, self.scan, self.unsafe, self.plan = library, scan, unsafe, FixPlan()
        sites = [site for _, site in scan.sites]
        self.callees = Counter[ast.AST](
            site.node for site in sites if site.kind in ("call", "partial")
        )
        self.overridden = {
            last_part(site.candidates[0].name) for site in sites if site.kind == "member"
        } - {"__init__"}

    def plan_document(self, code: Code, causes: list[ImpactFinding]) -> tuple[list[Edit], set[int]]:
        """Edit each call or import completely or not at all, since half an edit hides the rest."""
        groups: dict[ast.AST, list[ImpactFinding]] = defaultdict(list)
        for cause in causes:
            node: ast.AST = self.scan.sites[cause.site_id][1].node
            groups[code.parents[node] if isinstance(node, ast.alias) else node].append(cause)
        edits: list[Edit] = []
        fixed: set[int] = set()
        for node, group in groups.items():
            numbers = {cause.finding for cause in group}
            try:
                more = self._plan_node(code, node, group)
                refuse_overlap(edits + more)
                if not self.unsafe and (doubt := max(edit.doubt for edit in more)):
                    raise NotFixable(f"{doubt}, so the edit needs --unsafe-fixes")
            except NotFixable as reason:
                self.plan.refusals.update(dict.fromkeys(numbers, str(reason)))
            else:
                edits += more
                fixed |= numbers
        return edits, fixed

    def _plan_node(self, code: Code, node: ast.AST, causes: list[ImpactFinding]) -> list[Edit]:
        sites = [self.scan.sites[cause.site_id][1] for cause in causes]
        removals = [cause for cause in causes if cause.change == "name_removed"]
        others = [cause for cause in causes if cause.change != "name_removed"]
        if any(cause.doubt for cause in removals):
            raise NotFixable("the finding is not certain")
        if isinstance(node, ast.ImportFrom) and not others:
            return names.fix_import(self.library, code, node, {site.node for site in sites})
        if self.callees[node] > 1:
            raise NotFixable("the line calls more than one callable")
        named = node.func if isinstance(node, ast.Call) else node
        is_overridden = isinstance(named, ast.Attribute) and named.attr in self.overridden
        if is_overridden and not ast.unparse(named).startswith("super("):
            raise NotFixable("the project overrides this method")
        edits = names.fix_dotted_name(self.library, code, sites[0]) if removals else []
        if not others:
            return edits
        if not isinstance(node, ast.Call) or len({cause.site_id for cause in causes}) > 1:
            raise NotFixable("no edit is known to keep the behaviour")
        return edits + calls.fix_call(self.library, code, sites[0], others)
