"""Plans an upgrade: one that is named, a change of the version files, or one to the latest."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from packaging.requirements import Requirement
from packaging.version import Version

from sigmart_impact.dependencies import version_files
from sigmart_impact.dependencies.copies import Sides
from sigmart_impact.dependencies.dates import find_project_date
from sigmart_impact.dependencies.manifests import MANIFESTS
from sigmart_impact.dependencies.providers import (
    find_providers,
    is_named_after,
    select_possible_providers,
    top_modules,
)
from sigmart_impact.dependencies.version_files import Dependencies, Dependency
from sigmart_impact.project.documents import Project
from sigmart_impact.project.exclusions import Exclusions
from sigmart_impact.project.files import display_path
from sigmart_impact.project.imports import Import, find_own_modules
from sigmart_impact.upgrades.releases import PinnedReleases
from sigmart_impact.upgrades.version_changes import VersionChanges, compare_versions
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.releases import obtain_pair
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, Pin
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.identity import display_name, has_stub_name, project_name
from sigmart_warehouse.core.libraries import PYTHON, STDLIB
from sigmart_warehouse.lake.manifest import format_problems
from sigmart_warehouse.query.selection import LoadedSnapshot, best_pair

_USING_DUMP = "Using the loaded dump instead, so results may be incomplete."
_OWN = "not compared: it is part of this project"
_NO_VERSIONS = (
    "Give either --upgrade LIBRARY OLD NEW or --lock OLD_FILE NEW_FILE, or run it in a project "
    "that has a lock file, pyproject.toml, requirements, environment.yml or a virtual environment."
)
Found = TypeVar("Found")


class Upgrade(NamedTuple):
    """The two snapshots of one library's upgrade."""

    old: LoadedSnapshot
    new: LoadedSnapshot

    @property
    def subject(self) -> tuple[str, str]:
        """The library and its project. One scan can have only one upgrade of each."""
        return self.old.library, project_name(self.old.library, self.old.distribution)


@dataclass
class Entry:
    """One distribution's upgrade, which gets a line in the report."""

    label: str
    verdict: str | None = None  # if it is known without a scan
    upgrades: list[Upgrade] = field(default_factory=list)  # one for each library in it
    files: set[Path] = field(default_factory=set)  # those that run with the old release
    is_guess: bool = False  # only a date or the lower bound of a range suggests the release in use
    is_imported: bool = False  # the files are known to import it


@dataclass
class UpgradePlan:
    """The upgrades to check, and what happened to the other libraries."""

    entries: list[Entry] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # bumped, but not named in the code
    warnings: list[str] = field(default_factory=list)
    # What could not be checked. A failure makes the exit status non-zero even without --fail-on.
    failures: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    gone: dict[str, Pin] = field(default_factory=dict)  # modules that are no longer installed
    doubt_of_gone: str | None = None
    is_discovered: bool = False  # no upgrade was named
    has_checked: bool = False  # some library is compared, or needs no comparison


class _Request(NamedTuple):
    """Two pins to compare, for the libraries that the code uses."""

    old: Pin
    new: Pin
    libraries: set[str]
    entry: Entry


def prefer_source(obtain: Callable[[str | None], Found], warnings: list[str]) -> Found:
    """Use the library's source code if possible, since only it shows what calls return."""
    try:
        return obtain("source")
    except SigmartError as error:
        try:
            found = obtain(None)
        except SigmartError:
            raise error from None
        warnings.append(f"{error.subject}: {error.cause}. {_USING_DUMP}")
        return found


class Planner:
    """Builds a plan, and loads the releases that it needs."""

    def __init__(
        self, home: Home, project: Project, exclusions: Exclusions, progress: Progress
    ) -> None:
        self.plan = UpgradePlan()
        self._home, self._progress = home, progress
        self._project, self._exclusions = project, exclusions
        self._releases = PinnedReleases(home, progress)
        self._project_date: str | None = None

    def add_named(self, library: str, old: StrPath, new: StrPath) -> None:
        """Plan the upgrade of one library, for all the files."""

        def obtain(source: str | None) -> Upgrade:
            return Upgrade(*obtain_pair(self._home, library, old, new, source, self._progress))

        upgrade = prefer_source(obtain, self.plan.warnings)
        if any(entry.upgrades[0].subject == upgrade.subject for entry in self.plan.entries):
            remedy = "Check each upgrade in a run of its own."
            raise SigmartError(library, "is upgraded twice", remedy)
        name = display_name(upgrade.old.library, upgrade.old.distribution)
        label = f"{name} {upgrade.old.version or old} to {upgrade.new.version or new}"
        self.plan.entries.append(Entry(label, upgrades=[upgrade], files=set(self._project.files)))
        self.plan.has_checked = True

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
            entry = Entry(_label(old, new), files=self._files_of(folder, rivals))
            libraries = set() if has_stub_name(old.name) else releases.libraries(old.name) & used
            if entry.files and old in unlisted:
                self._fail(entry, unlisted[old])
            elif entry.files and libraries:
                requests.append(_Request(old, new, libraries, entry))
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
        plan.entries += [Entry(name, _OWN) for name in sorted(withheld & own)]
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
                    requests.append(_Request(*pair, libraries, entry))
        for request, library in self._add_requests(requests):
            plan.failures.append(f"{library}: {request.new} has no Python code for it.")
        plan.entries.sort(key=lambda entry: entry.label)
        self._add_unknown(unknown)
        plan.entries += [Entry(name, "excluded") for name in sorted(excluded)]
        plan.entries += [
            Entry(name, _OWN)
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
            self._add_entry(Entry(_label(old, old) + choice, verdict))
            self.plan.has_checked = True
            return None
        entry.label = _label(old, new) + choice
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

    def _add_requests(
        self, requests: list[_Request], more_pins: Iterable[Pin] = ()
    ) -> list[tuple[_Request, str]]:
        """Load the releases and add their upgrades. Return the libraries that a new one lacks."""
        releases, missing = self._releases, []
        pins = [pin for request in requests for pin in (request.old, request.new)]
        releases.load([*pins, *more_pins])  # in one run, since each run publishes the warehouse
        for request in requests:
            old, new, libraries, entry = request
            reason = releases.failure(old) or releases.failure(new)
            libraries = {library for library in libraries if releases.snapshots(old, library)}
            for library in sorted(libraries):
                if news := releases.snapshots(new, library):
                    entry.upgrades.append(
                        Upgrade(*best_pair(releases.snapshots(old, library), news))
                    )
                elif not reason:
                    missing.append((request, library))
            if entry.upgrades:
                self._add_entry(entry)
                self.plan.has_checked = True
                self.plan.warnings += [f"{old.name}: {reason} {_USING_DUMP}"] if reason else []
            elif reason:
                self._fail(entry, reason)
            elif not libraries:
                self._add_entry(Entry(entry.label, "not checked: it has no Python code"))
                self.plan.unchecked.append(f"{entry.label}: it has no Python code.")
        return missing

    def _add_entry(self, entry: Entry) -> None:
        """Add an entry, or add its files to an equal one that another folder has."""
        for known in self.plan.entries:
            if (known.label, known.verdict) == (entry.label, entry.verdict):
                known.files |= entry.files
                return
        self.plan.entries.append(entry)

    def _fail(self, entry: Entry, reason: str) -> None:
        self._add_entry(Entry(entry.label, f"not checked: {reason}"))
        self.plan.failures.append(f"{entry.label}: {reason}")

    def _files_of(self, folder: Path, rivals: Iterable[Path]) -> set[Path]:
        """List the files that run with a folder's release, if other folders state one too.

        A file follows the nearest of these folders above it, and every one if none is above it.
        """
        own = self._project.nearest_code_folder(folder)
        stating = {own, *map(self._project.nearest_code_folder, rivals)}
        return {
            path
            for path in self._project.files
            if next((parent for parent in path.parents if parent in stating), own) == own
        }


def _label(old: Pin, new: Pin) -> str:
    return f"{old.name} {old.version}" + (f" to {new.version}" if old != new else "")


def _has_lower_bound(requirement: Requirement) -> bool:
    return any(specifier.operator in (">", ">=", "~=", "==") for specifier in requirement.specifier)
