"""Scans a project's files for their uses of a library."""

import ast
import warnings
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import SELF_SET, CallOutcome, Site
from sigmart_impact.model.units import ProjectModule, Unit
from sigmart_impact.project.documents import Document, Project, Skipped
from sigmart_impact.scanner.definitions import walk_unit
from sigmart_impact.scanner.modules import Modules
from sigmart_impact.scanner.own_attributes import OwnAttributes
from sigmart_impact.scanner.program import Program
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation
from sigmart_pipelines.readers.syntax.naming import last_part


@dataclass
class Scan:
    """The result of scanning a project."""

    files: int = 0
    sites: list[tuple[Document, Site]] = field(default_factory=list)  # in source order
    calls: Counter[CallOutcome] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)
    unresolved: list[tuple[Document, ast.Call]] = field(default_factory=list)
    own_members: set[str] = field(default_factory=set)  # the names that its classes define
    paths: dict[str, Path] = field(default_factory=dict)  # the real path of each document's file
    uses: Counter[str] = field(default_factory=Counter)  # the resolved sites, by snapshot

    @property
    def scanned_files(self) -> int:
        """The number of files of which any part could be read."""
        return self.files - len({skipped.file for skipped in self.skipped if not skipped.cell})

    def may_be_library_method(self, site_id: int) -> bool:
        """Check an unresolved site: is it a call, of a method that the project does not define?

        The file must also use the library elsewhere, or the object is probably another package's.
        """
        document, site = self.sites[site_id]
        name = last_part(site.candidates[0].name)
        is_method_call = isinstance(site.node, ast.Call) and name not in self.own_members
        return is_method_call and document.file in self._files_with_uses

    @cached_property
    def _files_with_uses(self) -> set[str]:
        return {document.file for document, site in self.sites if site.kind != "unresolved"}


def scan(project: Project, library: Library) -> Scan:
    """Find every use of the library in the project."""
    # Hide the parser's warnings about the annotations that are written as strings.
    with gc_paused(), warnings.catch_warnings(action="ignore"):
        modules = Modules(project.documents, library.roots)
        program = Program(library, modules.find, walk_unit)
        for module in modules.scanned:
            program.ensure_walked(module)
        program.walk_pending()
        units: dict[ProjectModule, list[Unit]] = {module: [module] for module in modules.scanned}
        for function in program.functions.values():
            units.get(function.module, []).append(function)
        found = Scan(len(project.files), paths={name: path for path, name in project.files.items()})
        own = OwnAttributes(program, [unit for parts in units.values() for unit in parts])
        for module, parts in units.items():
            found.skipped += dict.fromkeys(module.document.skipped)
            found.sites += [(module.document, site) for site in _collect_sites(program, parts, own)]
            for unit in parts:
                found.calls.update(unit.calls.values())
                found.unresolved += [
                    (module.document, node)
                    for node, outcome in unit.calls.items()
                    if outcome is CallOutcome.unresolved
                ]
        found.uses.update(
            library.code.snapshot_of(site.candidates[0].name).snapshot_id
            for _, site in found.sites
            if site.kind != "unresolved" or site.candidates[0].public_name
        )
        for cls in program.classes.values():
            found.own_members.update(name for name, fact in cls.attributes.items() if fact.writes)
        promote_to_old_generation()  # keeps the garbage collector from traversing every tree
        return found


def _collect_sites(program: Program, units: list[Unit], own: OwnAttributes) -> list[Site]:
    sites = [
        site._replace(guards=site.guards | {SELF_SET}) if own.covers(site, unit) else site
        for unit in units
        for site in unit.sites.values()
        if site.kind != "partial" or site.node not in program.called_partials
    ]
    return sorted(sites, key=lambda site: (site.lines[0], site.node.col_offset))
