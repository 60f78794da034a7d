"""Decides which releases `impact` compares: those that are named, or those of two lock files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.releases import obtain_pair
from sigmart_warehouse.analysis.findings import ImpactFinding
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.identity import project_name
from sigmart_warehouse.core.libraries import STDLIB
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.query.selection import LoadedSnapshot, best_pair

if TYPE_CHECKING:
    from sigmart.workflows.upgrade.lock_changes import Lock, LockChanges, PinnedReleases
    from sigmart_impact.project.documents import Project, Skipped
    from sigmart_pipelines.sources.pins import Pin

_USING_DUMP = "Using the loaded dump instead, so results may be incomplete."
Found = TypeVar("Found")
UpgradeRequest = tuple[str, StrPath, StrPath]  # a library, with its old and new release


class Upgrade(NamedTuple):
    """The two snapshots of one library's upgrade."""

    old: LoadedSnapshot
    new: LoadedSnapshot


class LibraryPlan(NamedTuple):
    """A library that the code was found to import."""

    label: str
    verdict: str | None = None  # if it is known without a scan
    upgrades: tuple[Upgrade, ...] = ()
    is_guess: bool = False  # only the lower bound of a range suggests the release in use


@dataclass
class UpgradePlan:
    """The upgrades to check, and what happened to the other bumped libraries."""

    upgrades: list[Upgrade] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # bumped, but not named in the code
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # bumped, but could not be checked
    findings: list[ImpactFinding] = field(default_factory=list)  # imports of dropped libraries
    is_discovered: bool = False  # no upgrade was named; the remaining fields are only for that case
    libraries: list[LibraryPlan] = field(default_factory=list)
    up_to_date: list[str] = field(default_factory=list)
    unknown_imports: list[str] = field(default_factory=list)  # a warning for each
    skipped: "list[Skipped]" = field(default_factory=list)  # files whose imports are unknown

    @property
    def has_checked(self) -> bool:
        """Whether any library was compared, or was found to need no comparison."""
        return bool(self.upgrades or self.unused or self.up_to_date)

    def add_failure(self, library: LibraryPlan, reason: str) -> None:
        """Record a library of the project that could not be checked."""
        self.libraries.append(library._replace(verdict=f"not checked: {reason}"))
        self.failures.append(f"{library.label} was not checked: {reason}")

    def warn_if_unused(self, used: set[str]) -> None:
        """Warn about each upgraded library in which the scanner found no use to check."""
        self.warnings += [
            f"{library}: no call or import in this code resolves to it, so nothing was checked. "
            "Check the paths and the library's name."
            for library in sorted({upgrade.old.library for upgrade in self.upgrades} - used)
        ]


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


def plan_upgrades(
    home: Home,
    upgrade: UpgradeRequest | Sequence[UpgradeRequest] | None,
    lock: "tuple[Lock, Lock] | None",
    project: "Project",
    progress: Progress,
) -> UpgradePlan:
    """Load the releases that --upgrade or --lock names."""
    plan = UpgradePlan()
    _publish_if_behind(home, progress, plan.warnings)  # first, since it may replace snapshots
    if upgrade:
        requests = [upgrade] if isinstance(upgrade[0], str) else upgrade
        for request in dict.fromkeys(map(tuple, cast("Sequence[UpgradeRequest]", requests))):
            _add(plan, home, *cast("UpgradeRequest", request), progress)
    elif lock:
        _add_lock_changes(plan, home, lock, project, progress)
    return plan


def _publish_if_behind(home: Home, progress: Progress, warnings: list[str]) -> None:
    """Update a home that CI has cached, which may hold the rules of an earlier sigmart."""
    if not home.database.is_file() or is_published(home, Lake.of(home).manifest()):
        return
    try:
        runner.run(home, [], Settings.find(home), progress)
    except SigmartError as error:
        warnings.append(f"{error.subject}: {error.cause}. Using the warehouse as it is.")


def _add(
    plan: UpgradePlan, home: Home, library: str, old: StrPath, new: StrPath, progress: Progress
) -> None:
    pair = prefer_source(lambda s: obtain_pair(home, library, old, new, s, progress), plan.warnings)
    projects = {
        (old.library, project_name(old.library, old.distribution))
        for old, _ in [*plan.upgrades, pair]
    }
    if len(projects) <= len(plan.upgrades):
        raise SigmartError(library, "is upgraded twice", "Check each upgrade in a run of its own.")
    plan.upgrades.append(Upgrade(*pair))


def _add_lock_changes(
    plan: UpgradePlan,
    home: Home,
    lock: "tuple[Lock, Lock]",
    project: "Project",
    progress: Progress,
) -> None:
    """Load every old release, to learn its import names, and the new ones that the code uses."""
    from sigmart.workflows.upgrade.lock_changes import PinnedReleases, compare_locks
    from sigmart_impact.project.documents import find_words

    changes, releases = compare_locks(*lock), PinnedReleases(home, progress)
    plan.warnings += changes.warnings
    plan.failures += changes.failures
    plan.unused += changes.stubs
    olds = [*(old for old, _ in changes.bumps), *changes.dropped]
    releases.load(pin for pin in olds if not releases.libraries(pin.name))
    used = find_words(
        project.files, {name for pin in olds for name in releases.likely_libraries(pin)}
    )
    used.add(STDLIB)  # environment.yml also pins Python itself
    # One run for all, since each run copies the warehouse.
    releases.load(
        pin
        for pins in [*changes.bumps, changes.dropped]
        for pin in pins
        if releases.libraries(pin.name) & used
    )
    for old, new in changes.bumps:
        _add_bump(plan, releases, old, new, used)
    _add_dropped(plan, releases, changes, used, project)


def _add_bump(
    plan: UpgradePlan, releases: "PinnedReleases", old: "Pin", new: "Pin", used: set[str]
) -> None:
    not_checked = f"{old.name} {old.version} to {new.version} was not checked"
    libraries = releases.libraries(old.name)
    if not libraries and (reason := releases.failure(old)):
        plan.failures.append(f"{not_checked}: {reason}")
    elif not libraries and releases.likely_libraries(old) & used:
        plan.warnings.append(f"{not_checked}: it contains no Python code.")
    elif used.isdisjoint(libraries):
        plan.unused.append(old.name)
    for library in sorted(libraries & used):
        olds, news = releases.snapshots(old, library), releases.snapshots(new, library)
        reason = releases.failure(old) or releases.failure(new)
        if olds and news:
            plan.upgrades.append(Upgrade(*best_pair(olds, news)))
            if reason:
                plan.warnings.append(f"{old.name}: {reason} {_USING_DUMP}")
        elif reason:
            plan.failures.append(f"{not_checked}: {reason}")


def _add_dropped(
    plan: UpgradePlan,
    releases: "PinnedReleases",
    changes: "LockChanges",
    used: set[str],
    project: "Project",
) -> None:
    """Report the imports of libraries that the old lock installs and the new one does not."""
    from sigmart.workflows.upgrade.dropped_imports import find_dropped_imports

    gone: dict[str, Pin] = {}
    for pin in changes.dropped:
        if not releases.libraries(pin.name) and (reason := releases.failure(pin)):
            plan.warnings.append(f"{pin} was dropped, and its import names are unknown: {reason}")
        for library in releases.likely_libraries(pin) & used:
            gone |= dict.fromkeys(releases.modules(pin, library) or [library], pin)
    for old, new in changes.bumps:
        for library in releases.libraries(old.name) & used:
            if not releases.snapshots(new, library) and not releases.failure(new):
                gone |= dict.fromkeys(releases.modules(old, library), old)
    if not gone:
        return
    # Another distribution may have taken over, as psycopg2-binary does from psycopg2.
    releases.load(changes.added)
    for pin in changes.new_pins:
        for library in releases.libraries(pin.name) & used:
            for module in releases.modules(pin, library):
                gone.pop(module, None)
    unknown = next((pin for pin in changes.added if releases.failure(pin)), None)
    doubt = f"{unknown} could not be read, and may provide it" if unknown else None
    plan.findings += find_dropped_imports(project, gone, doubt)
