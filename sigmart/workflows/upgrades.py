"""Decides which releases `impact` compares: those that are named, or those of two lock files."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from sigmart.workflows.releases import obtain_pair
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.stamp import is_published
from sigmart_warehouse.query.selection import (
    LoadedSnapshot,
    is_version,
    library_snapshots,
    snapshots_of_release,
)

Found = TypeVar("Found")


class Upgrade(NamedTuple):
    """The two snapshots of one library's upgrade."""

    old: LoadedSnapshot
    new: LoadedSnapshot


@dataclass
class UpgradePlan:
    """The upgrades to check, and what happened to the other bumped libraries."""

    upgrades: list[Upgrade] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)  # bumped, but not named in the code
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # bumped, but could not be checked


def prefer_source(obtain: Callable[[str | None], Found], warnings: list[str]) -> Found:
    """Use the library's source code if possible, since only it shows what calls return."""
    try:
        return obtain("source")
    except SigmartError as error:
        try:
            found = obtain(None)
        except SigmartError:
            raise error from None
        warnings.append(
            f"{error.subject}: {error.cause}. Using the loaded dump instead, so results may be "
            "incomplete."
        )
        return found


def plan_upgrades(
    home: Home,
    upgrade: tuple[str, StrPath, StrPath] | None,
    lock: tuple[StrPath, StrPath] | None,
    files: Collection[Path],
    progress: Progress,
) -> UpgradePlan:
    """Load the releases that --upgrade or --lock names."""
    plan = UpgradePlan()
    _publish_if_behind(home, progress, plan.warnings)  # first, since it may replace snapshots
    if upgrade and not lock:
        _add(plan, home, *upgrade, progress)
    elif lock and not upgrade:
        _add_bumps(plan, home, _bumps(*lock, plan.warnings), files, progress)
    else:
        raise SigmartError(
            "impact",
            "needs exactly one of --upgrade and --lock",
            "Give either --upgrade LIBRARY OLD NEW or --lock OLD_FILE NEW_FILE.",
        )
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
    plan.upgrades.append(Upgrade(*pair))


def _bumps(old: StrPath, new: StrPath, warnings: list[str]) -> dict[str, tuple[str, str]]:
    """Find the bumps. If a lock pins several versions, compare the newest dropped and added."""
    olds, news = _pins(old, warnings), _pins(new, warnings)
    bumps = {}
    for name in sorted(olds.keys() & news.keys()):
        before, after = olds[name], news[name]
        if came := after.keys() - before.keys():
            bumps[name] = (before[max(before.keys() - after.keys() or before)], after[max(came)])
    return bumps


def _pins(path: StrPath, warnings: list[str]) -> dict[str, dict[str, str]]:
    """Read each distribution's pinned versions, by their sort key."""
    from sigmart_pipelines.sources.lock_files.detection import read_pins
    from sigmart_pipelines.sources.lock_files.text import read_text

    read_text(Path(path))  # says why, if the file cannot be read
    if (listed := read_pins(path)) is None:
        raise SigmartError(
            path,
            "not a lock or requirements file",
            "Give requirements with == pins, uv.lock, poetry.lock, pdm.lock, Pipfile.lock or "
            "pylock.toml.",
        )
    warnings += [f"{problem.origin}: {problem.message}" for problem in listed.skipped]
    pins: dict[str, dict[str, str]] = {}
    for pin in listed.pins:
        if is_version(pin.version):
            pins.setdefault(pin.name, {})[version_key(pin.version)] = pin.version
    return pins


def _add_bumps(
    plan: UpgradePlan,
    home: Home,
    bumps: dict[str, tuple[str, str]],
    files: Collection[Path],
    progress: Progress,
) -> None:
    """Load every old release, to learn its import names, and the new ones that the code uses."""
    from sigmart.workflows.load import load
    from sigmart_pipelines.impact.project.documents import find_words

    rejected = {}
    if unknown := [
        f"{name}=={old}" for name, (old, _) in bumps.items() if not _libraries_of(home, name)
    ]:
        summary = load(home, unknown, progress=progress)
        rejected = {problem.origin: problem.message for problem in summary.rejected}
    libraries = {name: _libraries_of(home, name) for name in bumps}
    used = find_words(files, set().union(*libraries.values()))
    # One run for all: each run copies the warehouse. `_add` reports those that fail.
    if lacking := [
        f"{name}=={version}"
        for name, versions in bumps.items()
        for version in versions
        if any(_lacks_source(home, library, version) for library in libraries[name] & used)
    ]:
        load(home, lacking, progress=progress)
    for name, (old, new) in bumps.items():
        if not libraries[name]:
            reason = rejected.get(f"{name}=={old}", "it could not be loaded.")
            plan.failures.append(f"{name} {old} to {new} was not checked: {reason}")
        elif used.isdisjoint(libraries[name]):
            plan.unused.append(name)
        for library in sorted(libraries[name] & used):
            try:
                _add(plan, home, library, old, new, progress)
            except SigmartError as error:
                plan.failures.append(f"{name} {old} to {new} was not checked: {error}")


def _lacks_source(home: Home, library: str, version: str) -> bool:
    return not snapshots_of_release(library_snapshots(home, library), version, "source")


def _libraries_of(home: Home, distribution: str) -> set[str]:
    """The loaded libraries that a distribution installs."""
    from packaging.utils import canonicalize_name

    from sigmart_warehouse.query.query import Query

    if not home.database.is_file():
        return set()
    rows = Query("SELECT library, distribution FROM snapshots").rows(home).values
    stated = {library for library, name in rows if canonicalize_name(name or "") == distribution}
    return stated or {snapshot.library for snapshot in library_snapshots(home, distribution)}
