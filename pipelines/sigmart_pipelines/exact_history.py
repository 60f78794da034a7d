"""Finds the exact releases in which a callable or parameter changed, by bisection."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from packaging.version import Version

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.index.errors import UNREACHABLE
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.libraries import distribution_to_fetch
from sigmart_warehouse.lake.manifest import InputSpec
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot

COLUMNS = ["name", "param", "event", "version", "released_at", "after", "old", "new", "is_exact"]
_EVENTS = {(False, True): "added", (True, True): "changed", (True, False): "removed"}
_OFFLINE = "Without --exact, `sigmart show` needs no network and uses the loaded releases."


@dataclass(frozen=True)
class _State:
    """The callable or parameter in one release: a row of `exact_states`."""

    is_present: bool
    value: str | None = None
    effective: str | None = None
    released_at: datetime | None = None

    def differs_from(self, other: "_State") -> bool:
        both_effective = None not in (self.effective, other.effective)
        return (self.is_present, self.value) != (other.is_present, other.value) or (
            both_effective and self.effective != other.effective
        )

    @property
    def default(self) -> str | None:
        is_replaced = self.effective not in (None, self.value)
        return f"{self.value} (in effect {self.effective})" if is_replaced else self.value


def exact_history(
    home: Home,
    release: LoadedSnapshot,
    name: str,
    param: str | None,
    progress: Progress = no_progress,
) -> Rows:
    """List when the callable or parameter was added, changed and removed.

    Each release is read in a temporary home, so that the statistics of the user's stay as they are.
    """
    distribution = release.distribution or distribution_to_fetch(release.library)
    progress(f"Listing the releases of {distribution}", 0, 0)
    try:
        on_index = Index().versions(distribution)
    except InputError as error:
        cause = f"the exact release cannot be found without the package index: {error.cause}"
        raise SigmartError(name, cause, _OFFLINE) from error
    loaded = _states(home, name, param)
    states = {version: loaded[version] for version in on_index if version in loaded}
    untried = [version for version in on_index if version not in states]
    while version := _next_to_read(states, untried):
        untried.remove(version)
        progress(f"Reading {distribution} {version}", 0, 0)
        states |= _read_release(home, f"{distribution}=={version}", release.library, name, param)
    events = [(name, param, *event) for event in _events(states, on_index)]
    if not events:
        subject = f"{name}({param})" if param else name
        cause = f"not found in the {len(states)} releases of {distribution} that were read"
        raise SigmartError(subject, cause, "Check the spelling, or load a release that has it.")
    return Rows(COLUMNS, events)


def _next_to_read(states: dict[Version, _State], untried: list[Version]) -> Version | None:
    """Choose the newest release, and then the middle of each range in which something changed."""
    known = sorted(states)
    if untried and (not known or untried[-1] > known[-1]):
        return untried[-1]
    for low, high in zip([None, *known], known, strict=False):
        between = [version for version in untried if (not low or low < version) and version < high]
        if between and states[high].differs_from(states[low] if low else _State(False)):
            return between[len(between) // 2]
    return None


def _states(home: Home, name: str, param: str | None) -> dict[Version, _State]:
    rows = Query.named("exact_states", name=name, param=param).rows(home).values
    return {Version(Version(version).public): _State(*state) for version, *state in rows}


def _read_release(
    home: Home, pin: str, library: str, name: str, param: str | None
) -> dict[Version, _State]:
    """A release that cannot be read has no state, and the search goes around it."""
    settings = Settings.find(home)
    with tempfile.TemporaryDirectory(prefix="sigmart-") as folder:
        scratch = Home(Path(folder).resolve())
        alone = Settings(workers=settings.workers, limits=settings.limits)
        summary = runner.run(scratch, [InputSpec(pin, library)], alone, no_progress)
        for problem in summary.rejected:
            if problem.code == UNREACHABLE:
                raise SigmartError(pin, problem.message, _OFFLINE)
        return _states(scratch, name, param) if summary.admissions else {}


def _events(states: dict[Version, _State], on_index: list[Version]) -> Iterator[tuple[object, ...]]:
    after, old = None, _State(False)
    for version, new in sorted(states.items()):
        if new.differs_from(old):
            event = _EVENTS[old.is_present, new.is_present]
            is_exact = on_index.index(version) == (on_index.index(after) + 1 if after else 0)
            yield (
                event,
                str(version),
                new.released_at,
                after and str(after),
                old.default,
                new.default,
                is_exact,
            )
        after, old = version, new
