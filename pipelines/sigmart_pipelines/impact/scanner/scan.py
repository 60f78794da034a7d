"""Scans a project's files for their uses of a library."""

import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sigmart_pipelines.impact.model.library import Library
from sigmart_pipelines.impact.model.sites import CallOutcome, Site
from sigmart_pipelines.impact.model.units import ProjectModule, Unit
from sigmart_pipelines.impact.project.documents import Document, Skipped
from sigmart_pipelines.impact.scanner.definitions import walk_unit
from sigmart_pipelines.impact.scanner.modules import Modules
from sigmart_pipelines.impact.scanner.program import Program
from sigmart_pipelines.load.gc_tuning import gc_paused, promote_to_old_generation


@dataclass
class Scan:
    """The result of scanning a project."""

    files: int = 0
    sites: list[tuple[Document, Site]] = field(default_factory=list)  # in source order
    calls: Counter[CallOutcome] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)


def scan(files: Mapping[Path, str], library: Library) -> Scan:
    """Find every use of the library in `files`, which is the result of `find_files`."""
    # Hide the parser's warnings about the project's code, such as invalid escape sequences.
    with gc_paused(), warnings.catch_warnings(action="ignore"):
        modules = Modules(files, library.roots)
        program = Program(library, modules.find, walk_unit)
        for module in modules.scanned:
            program.ensure_walked(module)
        program.walk_pending()
        units: dict[ProjectModule, list[Unit]] = {module: [module] for module in modules.scanned}
        for function in program.functions.values():
            units.get(function.module, []).append(function)
        found = Scan(len(files))
        for module, parts in units.items():
            found.skipped += dict.fromkeys(module.document.skipped)
            found.sites += [(module.document, site) for site in _collect_sites(program, parts)]
            for unit in parts:
                found.calls.update(unit.calls.values())
        promote_to_old_generation()  # keeps the garbage collector from traversing every tree
        return found


def _collect_sites(program: Program, units: list[Unit]) -> list[Site]:
    sites = [
        site
        for unit in units
        for site in unit.sites.values()
        if site.kind != "partial" or site.node not in program.called_partials
    ]
    return sorted(sites, key=lambda site: (site.lines[0], site.node.col_offset))
