"""The plan of upgrades, and the steps that every way of building one shares."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from sigmart_impact.project.documents import Project
from sigmart_impact.project.exclusions import Exclusions
from sigmart_impact.upgrades.releases import PinnedReleases
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.releases import obtain_pair
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.identity import display_name, project_name
from sigmart_warehouse.query.selection import LoadedSnapshot, best_pair, loaded_snapshots

_USING_DUMP = "Using the loaded dump instead, so results may be incomplete."
OWN = "not compared: it is part of this project"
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


class Request(NamedTuple):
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
        upgrades = [upgrade, *self._find_companions(upgrade)]
        self.plan.entries.append(Entry(label, upgrades=upgrades, files=set(self._project.files)))
        self.plan.has_checked = True

    def _find_companions(self, upgrade: Upgrade) -> list[Upgrade]:
        """Pair the other imported libraries of the same wheels, such as mpl_toolkits."""
        loaded = loaded_snapshots(self._home)
        olds, news = (
            {
                other.library: other
                for other in loaded
                if side.distribution and other.library != side.library
                if other._replace(snapshot_id=side.snapshot_id, library=side.library) == side
            }
            for side in upgrade
        )
        shared = olds.keys() & news.keys()
        imported = {found.library for found in self._project.imports} if shared else set()
        return [Upgrade(olds[name], news[name]) for name in sorted(shared & imported)]

    def _add_requests(
        self, requests: list[Request], more_pins: Iterable[Pin] = ()
    ) -> list[tuple[Request, str]]:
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


def label_of(old: Pin, new: Pin) -> str:
    return f"{old.name} {old.version}" + (f" to {new.version}" if old != new else "")
