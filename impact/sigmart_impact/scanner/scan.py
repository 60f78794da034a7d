"""Scans a project's files for their uses of a library."""

import ast
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import SELF_SET, VERSION_CHECK, CallOutcome, Site
from sigmart_impact.model.units import ProjectModule, Unit
from sigmart_impact.project.documents import Document, Project, Skipped
from sigmart_impact.scanner.definitions import walk_unit
from sigmart_impact.scanner.modules import Modules
from sigmart_impact.scanner.own_attributes import OwnAttributes
from sigmart_impact.scanner.program import Program
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation


@dataclass
class Scan:
    """The result of scanning a project."""

    files: int = 0
    sites: list[tuple[Document, Site]] = field(default_factory=list)  # in source order
    calls: Counter[CallOutcome] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)
    unresolved: list[tuple[Document, ast.Call]] = field(default_factory=list)
    paths: dict[str, Path] = field(default_factory=dict)  # the real path of each document's file
    uses: Counter[str] = field(default_factory=Counter)  # the resolved sites, by snapshot

    @property
    def scanned_files(self) -> int:
        """The number of files of which any part could be read."""
        return self.files - len({skipped.file for skipped in self.skipped if not skipped.cell})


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
        every = [unit for parts in units.values() for unit in parts]
        own, guarded = OwnAttributes(program, every), _find_guarded(every)
        for module, parts in units.items():
            found.skipped += dict.fromkeys(module.document.skipped)
            sites = _collect_sites(program, parts, own, guarded)
            found.sites += [(module.document, site) for site in sites]
            for unit in parts:
                found.calls.update(unit.calls.values())
                found.unresolved += [
                    (module.document, node)
                    for node, outcome in unit.calls.items()
                    if outcome is CallOutcome.unresolved
                ]
        found.uses.update(
            library.snapshot_of(site.candidates[0].name).snapshot_id
            for _, site in found.sites
            if site.kind != "unresolved" or site.candidates[0].public_name
        )
        promote_to_old_generation()  # keeps the garbage collector from traversing every tree
        return found


def _find_guarded(units: list[Unit]) -> set[Unit]:
    """Find the functions and modules that the project reaches only after a version check."""
    entries = defaultdict(list)
    for unit in units:
        for reached, is_guarded in unit.reached:
            if reached is not unit and reached is not unit.module:
                entries[reached].append((unit, is_guarded))
    guarded: set[Unit] = set()
    while more := {
        unit
        for unit in set(units) - guarded
        if unit.parent in guarded
        or (entries[unit] and all(is_so or other in guarded for other, is_so in entries[unit]))
    }:
        guarded |= more
    return guarded


def _collect_sites(
    program: Program, units: list[Unit], own: OwnAttributes, guarded: set[Unit]
) -> list[Site]:
    sites = []
    for unit in units:
        for site in unit.sites.values():
            added = [SELF_SET] * own.covers(site, unit) + [VERSION_CHECK] * (unit in guarded)
            if site.kind != "partial" or site.node not in program.called_partials:
                sites.append(site._replace(guards=site.guards.union(added)) if added else site)
    return sorted(sites, key=lambda site: (site.lines[0], site.node.col_offset))
