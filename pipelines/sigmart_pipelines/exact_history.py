"""Finds the exact releases in which a callable or parameter changed, by bisection."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from packaging.version import Version

from sigmart_pipelines.config.release_dates import utc_time
from sigmart_pipelines.config.settings import Settings, configured_home
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.index.errors import UNREACHABLE
from sigmart_warehouse.core.errors import InputError, SigmartError
from sigmart_warehouse.core.formats import Record, Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.libraries import distribution_to_fetch, normalize_name
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec, ListedRelease
from sigmart_warehouse.publish.transaction import check_and_commit, lock_for_writing
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot

COLUMNS = ["name", "param", "event", "version", "released_at", "after", "old", "new", "is_exact"]
_EVENTS = {(False, True): "added", (True, True): "changed", (True, False): "removed"}
_OFFLINE = "Without --exact, `sigmart show` needs no network and uses the loaded releases."
_TRUSTED_FOR = timedelta(days=1)  # after that, the index is asked whether there are new releases


@dataclass(frozen=True)
class _State:
    """The callable or parameter in one release: a row of `exact_states`."""

    is_present: bool
    value: str | None = None
    effective: str | None = None
    noted: Sequence[str] = ()  # versions that the parameter's description names

    def differs_from(self, other: "_State") -> bool:
        both_effective = None not in (self.effective, other.effective)
        return (self.is_present, self.value) != (other.is_present, other.value) or (
            both_effective and self.effective != other.effective
        )


def exact_history(
    home: Home,
    release: LoadedSnapshot,
    name: str,
    param: str | None,
    progress: Progress = no_progress,
) -> Rows:
    """List when the callable or parameter was added, changed and removed, and store the answer."""
    home = configured_home(home.root)
    distribution = normalize_name(release.distribution or distribution_to_fetch(release.library))
    manifest = Lake.of(home).manifest()
    events = [row for row in manifest.exact_changes if (row["name"], row["param"]) == (name, param)]
    listing = manifest.listings.get(distribution, [])
    if not (events and listing and events[0]["searched_at"] > _time(-_TRUSTED_FOR)):
        progress(f"Listing the releases of {distribution}", 0, 0)
        try:
            listing = Index().releases(distribution)
        except InputError as error:
            cause = f"the exact release cannot be found without the package index: {error.cause}"
            if not events:
                raise SigmartError(name, cause, _OFFLINE) from error
            _warn(f"Releases after {events[0]['searched_until']} were not searched: {error.cause}")
            listing = []
    on_index = {Version(one.version): one for one in listing}
    if not events or any(version > Version(events[0]["searched_until"]) for version in on_index):
        states = _stored_states(events) | _states(home, name, param)
        states = {version: states[version] for version in on_index if version in states}
        untried = [version for version in on_index if version not in states]
        while version := _next_to_read(states, untried, [*on_index]):
            untried.remove(version)
            progress(f"Reading {distribution} {version}", 0, 0)
            pin = f"{distribution}=={version}"
            states |= _read_release(home, pin, release.library, name, param)
        subject = {"library": release.library, "name": name, "param": param}
        if not (events := [subject | event for event in _events(states, on_index)]):
            cause = f"not found in the {len(states)} releases of {distribution} that were read"
            remedy = "Check the spelling, or load a release that has it."
            raise SigmartError(f"{name}({param})" if param else name, cause, remedy)
        progress("Storing the result", 0, 0)
        _store(home, events, {distribution: listing})
    return Rows(COLUMNS, list(map(_shown, events)))


def _next_to_read(
    states: dict[Version, _State], untried: list[Version], on_index: list[Version]
) -> Version | None:
    """Choose the newest release, and then the likeliest in each range in which something changed.

    That is one that a docstring names, or else the first of a series. Once such a release has the
    change, the one before it usually settles the matter.
    """
    known = sorted(states)
    if untried and (not known or untried[-1] > known[-1]):
        return untried[-1]
    noted = {Version(version) for state in states.values() for version in state.noted}
    first_of_series = set({one.release[:2]: one for one in reversed(on_index)}.values())
    for low, high in zip([None, *known], known, strict=False):
        between = [version for version in untried if (not low or low < version) and version < high]
        if between and states[high].differs_from(states[low] if low else _State(False)):
            for likely in (noted, first_of_series):
                if candidates := [version for version in between if version in likely]:
                    return candidates[len(candidates) // 2]
                if high in likely:
                    return between[-1]
            return between[len(between) // 2]
    return None


def _stored_states(events: list[Record]) -> dict[Version, _State]:
    """Recover from an earlier search's events what it saw in the releases around them."""
    states = {}
    for row in events:
        old = _State(row["event"] != "added", row["old_written"], row["old_effective"])
        new = _State(row["event"] != "removed", row["new_written"], row["new_effective"])
        if row["after"]:
            states[Version(row["after"])] = old
        states[Version(row["version"])] = states[Version(row["searched_until"])] = new
    return states


def _states(home: Home, name: str, param: str | None) -> dict[Version, _State]:
    rows = Query.named("exact_states", name=name, param=param).rows(home).values
    return {Version(Version(version).public): _State(*state) for version, *state in rows}


def _read_release(
    home: Home, pin: str, library: str, name: str, param: str | None
) -> dict[Version, _State]:
    """Read it in a temporary home, so that the statistics of the user's stay as they are.

    A release that cannot be read has no state, and the search goes around it.
    """
    settings = Settings.find(home)
    with tempfile.TemporaryDirectory(prefix="sigmart-") as folder:
        scratch = Home(Path(folder).resolve())
        alone = Settings(workers=settings.workers, limits=settings.limits)
        summary = runner.load_on_demand(scratch, [InputSpec(pin, library)], alone, no_progress)
        for problem in summary.rejected:
            if problem.code == UNREACHABLE:
                raise SigmartError(pin, problem.message, _OFFLINE)
        return _states(scratch, name, param) if summary.admissions else {}


def _events(
    states: dict[Version, _State], on_index: dict[Version, ListedRelease]
) -> Iterator[Record]:
    after, old = None, _State(False)
    previous = dict(zip(on_index, [None, *on_index], strict=False))
    for version, new in sorted(states.items()):
        if new.differs_from(old):
            yield {
                "event": _EVENTS[old.is_present, new.is_present],
                "version": str(version),
                "released_at": on_index[version].released_at,
                "after": after and str(after),
                "old_written": old.value,
                "new_written": new.value,
                "old_effective": old.effective,
                "new_effective": new.effective,
                "is_exact": previous[version] == after,
                "searched_until": str(max(on_index)),
                "searched_at": _time(),
            }
        after, old = version, new


def _store(home: Home, events: list[Record], listings: dict[str, list[ListedRelease]]) -> None:
    subject = events[0]["name"], events[0]["param"]
    try:
        with lock_for_writing(home) as lake:
            manifest = lake.manifest().with_listings(listings)
            others = [
                row for row in manifest.exact_changes if (row["name"], row["param"]) != subject
            ]
            check_and_commit(home, lake, replace(manifest, exact_changes=others + events))
    except SigmartError as error:  # such as a read-only home, whose user still wants the answer
        _warn(f"The result was not stored: {error.subject}: {error.cause}")


def _shown(event: Record) -> tuple[object, ...]:
    row = {**event, "released_at": (time := event["released_at"]) and datetime.fromisoformat(time)}
    for side in ("old", "new"):
        written, effective = event[f"{side}_written"], event[f"{side}_effective"]
        is_replaced = effective not in (None, written)
        row[side] = f"{written} (in effect {effective})" if is_replaced else written
    return tuple(row[column] for column in COLUMNS)


def _time(from_now: timedelta = timedelta()) -> str:
    return utc_time((datetime.now(UTC) + from_now).isoformat())


def _warn(message: str) -> None:
    logging.getLogger("sigmart").warning("%s", message)
