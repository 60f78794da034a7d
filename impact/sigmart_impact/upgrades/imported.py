"""Plans the upgrade of each imported library, from the release in use to the latest."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from sigmart_impact.dependencies import version_files
from sigmart_impact.dependencies.dates import find_project_date
from sigmart_impact.dependencies.providers import (
    find_providers,
    is_named_after,
    top_modules,
)
from sigmart_impact.dependencies.version_files import Dependencies, Dependency
from sigmart_impact.project.files import display_path
from sigmart_impact.project.imports import Import, find_own_modules
from sigmart_impact.upgrades.planner import OWN, Entry, Planner, Request, label_of
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, Pin
from sigmart_warehouse.core.errors import SigmartError

_NO_VERSIONS = (
    "Give either --upgrade LIBRARY OLD NEW or --lock OLD_FILE NEW_FILE, or run it in a project "
    "that has a lock file, pyproject.toml, requirements, environment.yml or a virtual environment."
)


class ImportPlanner(Planner):
    """Finds the releases by itself, from the project's imports and version files."""

    _project_date: str | None = None

    def add_imported(self, folders: Sequence[Path], *, upgrades: bool) -> None:
        """Plan each imported library, from its release in use to its latest or else to itself."""
        self._progress("Finding the releases in use", 0, 0)
        plan, is_excluded = self.plan, self._exclusions.covers_name
        plan.is_discovered = True
        dependencies = version_files.find_dependencies(folders)
        plan.failures += dependencies.errors
        if any(one.allowed for known in dependencies.by_name.values() for one in known):
            self._project_date = find_project_date(folders, self._releases.index)
        plan.warnings += [
            f"{display_path(path)}: its format cannot be read, so its versions were not used."
            for path in version_files.find_version_files(folders, version_files.UNSUPPORTED_LOCKS)
        ]
        own = find_own_modules([*folders, *dependencies.own_folders])
        excluded = set(filter(is_excluded, (found.library for found in self._project.imports)))
        imports = [found for found in self._project.imports if found.library not in excluded]
        names = {found.name for found in imports}
        own |= {
            library_of(used)
            for used in names
            for name in dependencies.own_names
            if is_named_after(name, used)
        }
        providers = find_providers(
            names, own, dependencies, lambda name: self._list_modules(dependencies, name)
        )
        explained = own.union(*(map(library_of, provided) for provided in providers.values()))
        unknown = [found for found in imports if found.library not in explained]
        if not providers and (needed := sorted({f.library for f in unknown if not f.is_optional})):
            listed = ", ".join(needed[:5]) + ", ..." * (len(needed) > 5)
            cause = f"the versions in use are unknown (of {listed}). {' '.join(plan.failures)}"
            raise SigmartError(display_path(folders[0]), cause.strip(), _NO_VERSIONS)
        excluded.update(filter(is_excluded, providers))
        requests = []
        for name in sorted(providers.keys() - excluded):
            known, libraries = dependencies.by_name[name], set(map(library_of, providers[name]))
            importers = {found.path for found in imports if found.name in providers[name]}
            for dependency in known:
                files = self._files_of(dependency.folder, [other.folder for other in known])
                is_own = libraries <= own and not (dependency.pin or dependency.allowed)
                if is_own or importers.isdisjoint(files):
                    continue
                entry = Entry(name, files=files, is_imported=not libraries <= own)
                pythons = dependencies.pythons_of(dependency.folder)
                if pair := self._choose_pair(dependency, pythons, entry, upgrades):
                    requests.append(Request(*pair, libraries, entry))
        for request, library in self._add_requests(requests):
            plan.failures.append(f"{library}: {request.new} has no Python code for it.")
        plan.entries.sort(key=lambda entry: entry.label)
        self._add_unknown(unknown)
        plan.entries += [Entry(name, "excluded") for name in sorted(excluded)]
        plan.entries += [
            Entry(name, OWN)
            for name in sorted(dependencies.withheld)
            if any(is_named_after(name, used) for used in names)
        ]

    def _add_unknown(self, imports: list[Import]) -> None:
        reason = "none of the project's dependencies is known to provide it."
        needed = {found.library for found in imports if not found.is_optional}
        for library in sorted({found.library for found in imports}):
            self.plan.entries.append(Entry(library, f"not checked: {reason}"))
            if library in needed:
                self.plan.unchecked.append(f"{library}: {reason}")

    def _list_modules(self, dependencies: Dependencies, name: str) -> Collection[str] | None:
        """List the modules that a distribution installs. None if they are unknown."""
        if installed := dependencies.installed_files.get(name):
            return top_modules(installed)
        with suppress(SigmartError):  # it is reported if the code imports it
            return self._releases.list_top_modules(self._allowed(dependencies.by_name[name][0])[-1])
        return None

    def _allowed(
        self, dependency: Dependency, pythons: Sequence[str] = (), *, all_releases: bool = False
    ) -> list[Pin]:
        """List the releases that the project may be using, oldest first."""
        if dependency.pin:
            return [dependency.pin]
        if dependency.allowed is None:
            raise SigmartError(dependency.name, f"it comes from {NOT_FROM_INDEX}", "Use --upgrade.")
        return self._releases.index.pins(
            dependency.allowed, dependency.index_options, pythons, all_releases
        )

    def _choose_pair(
        self, dependency: Dependency, pythons: list[str], entry: Entry, upgrades: bool
    ) -> tuple[Pin, Pin] | None:
        """Choose the releases to compare and label the entry, or record why there are none."""
        entry.label += f" {dependency.pin.version}" if dependency.pin else ""
        try:
            old, choice = dependency.pin, ""
            if old is None:
                old, choice, entry.is_guess = self._choose_in_range(dependency, pythons, upgrades)
            new = self._find_latest(dependency, pythons) if upgrades else old
        except SigmartError as error:
            self._fail(entry, error.explanation)
            return None
        if upgrades and Version(new.version) <= Version(old.version):
            verdict = "nothing to compare (it is the latest release)"
            self._add_entry(Entry(label_of(old, old) + choice, verdict))
            self.plan.has_checked = True
            return None
        entry.label = label_of(old, new) + choice
        return old, new

    def _choose_in_range(
        self, dependency: Dependency, pythons: list[str], upgrades: bool
    ) -> tuple[Pin, str, bool]:
        """Choose the release in use. Also return how it was chosen, and whether that is a guess."""
        file, allowed = display_path(dependency.path), self._allowed(dependency, pythons)
        if day := self._project_date:
            for pin in reversed(self._allowed(dependency, pythons, all_releases=True)):
                if (uploaded := self._releases.index.released_at(pin)) and uploaded[:10] <= day:
                    choice = f" ({pin.version} is the newest that {file} allowed on {day})"
                    return pin, choice, True
        newest = allowed[-1]
        latest = self._find_latest(dependency, pythons) if upgrades else None
        if not latest or Version(latest.version) > Version(newest.version):
            return newest, f" ({newest.version} is the newest that {file} allows)", False
        if not (dependency.allowed and _has_lower_bound(dependency.allowed)):
            cause = f"{file} does not say which release is in use"
            raise SigmartError(dependency.name, cause, "Pin it, or use --upgrade.")
        return allowed[0], f" ({allowed[0].version} is the oldest series that {file} allows)", True

    def _find_latest(self, dependency: Dependency, pythons: list[str]) -> Pin:
        name, in_use = dependency.name, dependency.pin
        try:
            latest, overall = (
                self._releases.index.pins(Requirement(name), dependency.index_options, wanted)[-1]
                for wanted in (pythons, [])
            )
        except SigmartError as error:
            newest = self._releases.newest_version(name)
            if not (newest and in_use and Version(newest) > Version(in_use.version)):
                cause = error.cause.removeprefix("no such file or folder, and ")
                raise SigmartError(error.subject, cause, error.remedy) from error
            self.plan.warnings.append(
                f"{name}: the package index did not name its latest release, so the newest loaded "
                f"one, {newest}, is used."
            )
            return Pin(name, newest)
        if latest != overall:
            self.plan.warnings.append(
                f"{overall} does not support the project's Python, so {latest.version} counts as "
                "the latest release. Use --upgrade to check another."
            )
        return latest


def _has_lower_bound(requirement: Requirement) -> bool:
    return any(specifier.operator in (">", ">=", "~=", "==") for specifier in requirement.specifier)
