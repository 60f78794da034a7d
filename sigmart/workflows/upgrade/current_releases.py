"""Plans `impact` without options: each imported library's release in use, against its latest."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from sigmart.workflows.upgrade.lock_changes import PinnedReleases
from sigmart.workflows.upgrade.plans import LibraryPlan, Upgrade, UpgradePlan
from sigmart_impact.dependencies.imports import find_imports, find_own_modules
from sigmart_impact.dependencies.providers import find_providers, top_modules
from sigmart_impact.dependencies.version_files import (
    Dependency,
    find_dependencies,
    project_folders,
)
from sigmart_impact.project.documents import Project
from sigmart_impact.project.exclusions import Exclusions
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.sources.files.archives import expand
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, Pin
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.selection import best_pair

_NO_VERSIONS = (
    "Give either --upgrade LIBRARY OLD NEW or --lock OLD_FILE NEW_FILE, or run it in a project "
    "that has a lock file, pyproject.toml, requirements, environment.yml or a virtual environment."
)


def plan_current_releases(
    plan: UpgradePlan,
    home: Home,
    paths: Sequence[str],
    project: Project,
    exclusions: Exclusions,
    progress: Progress,
    *,
    upgrades: bool,
) -> None:
    """Add every imported library. Without `upgrades`, its release in use is its own target."""
    progress("Finding the releases in use", 0, 0)
    plan.is_discovered = True
    folders = project_folders(paths, project.files)
    documents = project.documents.values()
    plan.skipped = [skipped for document in documents for skipped in document.skipped]
    imports, own = find_imports(documents), find_own_modules(folders)
    planner = _Planner(home, folders, progress)
    dependencies = planner.dependencies
    plan.failures += dependencies.errors
    excluded = set(filter(exclusions.covers_name, map(library_of, imports)))
    imports = {name for name in imports if library_of(name) not in excluded}
    providers = find_providers(imports, own, dependencies, planner.list_modules)
    libraries = {name: set(map(library_of, provided)) for name, provided in providers.items()}
    unknown = set(map(library_of, imports)).difference(own, *libraries.values())
    if unknown and not providers:
        listed = ", ".join(sorted(unknown)[:5]) + ", ..." * (len(unknown) > 5)
        cause = f"the versions in use are unknown (of {listed}). {' '.join(dependencies.errors)}"
        raise SigmartError(", ".join(paths), cause.strip(), _NO_VERSIONS)
    pairs: dict[str, tuple[Pin, Pin]] = {}
    for name in sorted(providers):
        dependency = dependencies.by_name[name]
        if exclusions.covers_name(name):
            excluded.add(name)
        elif dependency.pin or dependency.allowed or not libraries[name] <= own:
            plan.warnings += (
                [dependencies.conflicts[name]] if name in dependencies.conflicts else []
            )
            if pair := planner.choose_pair(plan, dependency, upgrades):
                pairs[name] = pair
    planner.releases.load(dict.fromkeys(pin for pair in pairs.values() for pin in pair))
    for name, pair in pairs.items():
        planner.add_pair(plan, dependencies.by_name[name], pair, libraries[name])
    plan.libraries.sort(key=lambda library: library.label)
    reason = "none of the project's dependencies is known to provide it"
    plan.libraries += [LibraryPlan(name, f"not checked: {reason}") for name in sorted(unknown)]
    plan.unknown_imports = [f"{name} was not checked: {reason}." for name in sorted(unknown)]
    plan.libraries += [LibraryPlan(name, "excluded") for name in sorted(excluded)]


class _Planner:
    def __init__(self, home: Home, folders: Sequence[Path], progress: Progress) -> None:
        self.dependencies, self.releases = (
            find_dependencies(folders),
            PinnedReleases(home, progress),
        )
        self._index, self._limits, self._progress = Index(), Settings.find(home).limits, progress

    def list_modules(self, name: str) -> Collection[str] | None:
        """List the modules that a distribution installs. None if they are unknown."""
        if installed := self.dependencies.installed_files.get(name):
            return top_modules(installed)
        with suppress(SigmartError):  # it is reported if the code imports it
            dependency = self.dependencies.by_name[name]
            pin = dependency.pin or self._list_allowed(dependency)[-1]
            if loaded := self.releases.snapshots(pin):
                return {
                    module
                    for snapshot in loaded
                    for module in self.releases.modules(pin, snapshot.library) or [snapshot.library]
                }
            self._progress(f"Listing the modules of {pin}", 0, 0)
            path = self._index.obtain(self._index.locate(pin), self._limits)
            [archive] = list_files(str(path), self._limits)
            members = [
                entry.path[len(archive.path) + 1 :] for entry in expand(archive, self._limits)
            ]
            if path.suffix != ".whl":
                members = [member.partition("/")[2] for member in members]
                members = [member.removeprefix("src/").removeprefix("lib/") for member in members]
            return top_modules(members) - {"setup", "tests", "test", "docs", "conftest"}
        return None

    def _list_allowed(self, dependency: Dependency) -> list[Pin]:
        if dependency.allowed is None:
            raise SigmartError(dependency.name, f"it comes from {NOT_FROM_INDEX}", "Use --upgrade.")
        return self._index.pins(dependency.allowed, dependency.index_options)

    def choose_pair(
        self, plan: UpgradePlan, dependency: Dependency, upgrades: bool
    ) -> tuple[Pin, Pin] | None:
        """Choose the releases to compare, or else record why there are none."""
        name, old = dependency.name, dependency.pin
        try:
            allowed = [old] if old else self._list_allowed(dependency)
            if not upgrades:
                return allowed[-1], allowed[-1]
            latest = self._find_latest(plan, dependency)
            if Version(latest.version) > Version(allowed[-1].version):
                return allowed[-1], latest
            if not old and not _has_lower_bound(dependency):
                cause = f"{dependency.file} does not say which release is in use"
                raise SigmartError(name, cause, "Pin it, or use --upgrade.")
        except SigmartError as error:
            label = f"{name} {old.version}" if old else name
            plan.add_failure(LibraryPlan(label), error.explanation)
            return None
        if Version(latest.version) > Version(allowed[0].version):
            return allowed[0], latest
        plan.up_to_date.append(name)
        verdict = "safe (it is the latest release)"
        plan.libraries.append(LibraryPlan(f"{name} {allowed[0].version}", verdict))
        return None

    def _find_latest(self, plan: UpgradePlan, dependency: Dependency) -> Pin:
        try:
            return self._index.pins(Requirement(dependency.name), dependency.index_options)[-1]
        except SigmartError as error:
            newest = self.releases.newest_version(dependency.name)
            if not (
                newest and dependency.pin and Version(newest) > Version(dependency.pin.version)
            ):
                cause = error.cause.removeprefix("no such file or folder, and ")
                raise SigmartError(error.subject, cause, error.remedy) from error
            plan.warnings.append(
                f"{dependency.name}: the package index did not name its latest release, so the "
                f"newest loaded one, {newest}, is used."
            )
            return Pin(dependency.name, newest)

    def add_pair(
        self, plan: UpgradePlan, dependency: Dependency, pair: tuple[Pin, Pin], libraries: set[str]
    ) -> None:
        """Add the upgrade of each imported library that the distribution installs."""
        old, new = pair
        label = f"{old.name} {old.version}" + f" to {new.version}" * (old != new)
        allowed = dependency.allowed
        is_guess = bool(allowed and old != new and allowed.specifier.contains(new.version, True))
        if allowed:
            series = "the oldest series" if is_guess else "the newest"
            label += f" ({old.version} is {series} that {dependency.file} allows)"
        sides = [
            (self.releases.snapshots(old, library), self.releases.snapshots(new, library))
            for library in sorted(libraries)
        ]
        found = [Upgrade(*best_pair(olds, news)) for olds, news in sides if olds and news]
        reason = self.releases.failure(old) or self.releases.failure(new)
        if not found:
            gone = f"{new} does not install {', '.join(sorted(libraries))}."
            has_old = any(olds for olds, _ in sides)
            plan.add_failure(
                LibraryPlan(label), reason or (gone if has_old else "it has no Python code.")
            )
            return
        plan.upgrades += found
        plan.libraries.append(LibraryPlan(label, None, tuple(found), is_guess))
        plan.warnings += [f"{old.name}: {reason} Using the loaded dump instead."] * bool(reason)
        plan.failures += [
            f"{library} was not checked: {new} has no Python code for it."
            for library in sorted(libraries - {upgrade.old.library for upgrade in found})
            if self.releases.snapshots(old, library)
        ]


def _has_lower_bound(dependency: Dependency) -> bool:
    specifiers = dependency.allowed.specifier if dependency.allowed else ()
    return any(specifier.operator in (">", ">=", "~=", "==") for specifier in specifiers)
