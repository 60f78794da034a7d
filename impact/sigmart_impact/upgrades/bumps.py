"""Plans the upgrades between two states of a project's version files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sigmart_impact.dependencies import version_files
from sigmart_impact.dependencies.copies import Sides
from sigmart_impact.dependencies.manifests import MANIFESTS
from sigmart_impact.dependencies.providers import (
    is_named_after,
    select_possible_providers,
)
from sigmart_impact.project.imports import find_own_modules
from sigmart_impact.upgrades.planner import OWN, Entry, Planner, Request, label_of
from sigmart_impact.upgrades.version_changes import VersionChanges, compare_versions
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_warehouse.core.identity import has_stub_name
from sigmart_warehouse.core.libraries import PYTHON, STDLIB
from sigmart_warehouse.lake.manifest import format_problems


class BumpPlanner(Planner):
    """Plans the bumps that the code may use, and the imports that lose their package."""

    def add_changes(self, sides: Sides, folders: Sequence[Path]) -> None:
        """Plan every bump between two states of the version files that the code may use."""
        plan, releases = self.plan, self._releases
        changes = self._compare(sides, folders)
        imports = {found.name for found in self._project.imports}
        named = self._project.named_modules
        used = {STDLIB, *map(library_of, imports | named)}  # environment.yml also pins Python
        used = {library for library in used if not self._exclusions.covers_name(library)}
        names = {*changes.new_pins, *changes.ranges, *(pin.name for pin in changes.dropped)}
        wanted = select_possible_providers(names, imports, find_own_modules(folders)) | {PYTHON}
        wanted |= {name for name in names if any(is_named_after(name, text) for text in named)}
        wanted = {name for name in wanted if not has_stub_name(name)}
        for name, reason in sorted(changes.unpinned.items()):
            if name in wanted:
                self._fail(Entry(name), reason)
            else:
                plan.unused.append(name)
        olds = [*(bump.old for bump in changes.bumps), *changes.dropped]
        unlisted = releases.learn_libraries(pin for pin in olds if pin.name in wanted)
        requests = []
        for old, new, folder in changes.bumps:
            rivals = [version_files.folder_of(stated.path) for stated in changes.new_pins[old.name]]
            entry = Entry(label_of(old, new), files=self._files_of(folder, rivals))
            libraries = set() if has_stub_name(old.name) else releases.libraries(old.name) & used
            if entry.files and old in unlisted:
                self._fail(entry, unlisted[old])
            elif entry.files and libraries:
                requests.append(Request(old, new, libraries, entry))
            elif old.name not in plan.unused:
                plan.unused.append(old.name)
        plan.unchecked += [
            f"{pin}: it was dropped, and its modules are unknown: {unlisted[pin]}"
            for pin in changes.dropped
            if pin in unlisted
        ]
        plan.has_checked |= bool(plan.unused)
        dropped = [pin for pin in changes.dropped if releases.libraries(pin.name) & used]
        missing = self._add_requests(requests, dropped)
        for request, library in missing:
            plan.gone |= dict.fromkeys(releases.modules(request.old, library), request.old)
        self._add_dropped(changes, used)
        plan.unchecked += [
            f"{library}: {request.new} has no Python code for it, and another pin provides it."
            for request, library in missing
            if request.old not in plan.gone.values()
        ]

    def _compare(self, sides: Sides, folders: Sequence[Path]) -> VersionChanges:
        """Find the changes that can be checked, and record the others."""
        plan, stated = self.plan, [*sides.old.values(), *sides.new.values()]
        plan.failures += sides.errors
        plan.unchecked += sides.unread
        for problem in (problem for listed in stated for problem in listed.skipped):
            messages = plan.failures if problem.severity == "error" else plan.warnings
            messages.extend(format_problems([problem]))
        manifests = version_files.find_version_files(folders, list(MANIFESTS))
        own = version_files.find_own_names(
            [*stated, *version_files.read_version_files(manifests, []).values()]
        )
        changes = compare_versions(
            *(version_files.keep_from_index(side, own) for side in (sides.old, sides.new))
        )
        bumped = {bump.old.name for bump in changes.bumps}
        withheld = {bump.old.name for bump in compare_versions(sides.old, sides.new).bumps} - bumped
        plan.entries += [Entry(name, OWN) for name in sorted(withheld & own)]
        is_excluded = self._exclusions.covers_name
        return replace(
            changes,
            unpinned={name: why for name, why in changes.unpinned.items() if not is_excluded(name)},
            bumps=[bump for bump in changes.bumps if not is_excluded(bump.old.name)],
            dropped=[
                pin
                for pin in changes.dropped
                if not (has_stub_name(pin.name) or is_excluded(pin.name))
            ],
        )

    def _add_dropped(self, changes: VersionChanges, used: set[str]) -> None:
        """Record the modules that the old pins install and the new ones do not."""
        plan, releases = self.plan, self._releases
        for pin in changes.dropped:
            for library in releases.libraries(pin.name) & used:
                plan.gone |= dict.fromkeys(releases.modules(pin, library) or [library], pin)
        if not plan.gone:
            return
        # Another distribution may have taken over, as psycopg2-binary does from psycopg2.
        unlisted = releases.learn_libraries(changes.added)
        releases.load(pin for pin in changes.added if releases.libraries(pin.name) & used)
        for name, stated in changes.new_pins.items():
            for library in releases.libraries(name) & used:
                for module in releases.modules(stated[-1].pin, library):
                    plan.gone.pop(module, None)
        for unknown in [*unlisted, *filter(releases.failure, changes.added)]:
            plan.doubt_of_gone = f"{unknown} could not be read, and may provide it"
