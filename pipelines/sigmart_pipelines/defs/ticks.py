"""Decides which runs the sensor and the schedule request. It does not import Dagster."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field

from sigmart_pipelines.config.input_specs import is_address, is_requirement
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.plan.configured_inputs import configured_inputs, pending_run_reason
from sigmart_pipelines.load.plan.discovery import rejection
from sigmart_pipelines.load.plan.expansion import expand, resolve_ranges
from sigmart_pipelines.load.plan.ingest_cache import IngestCache, current_records, fingerprint
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.index.errors import UNREACHABLE, fetch_problem
from sigmart_pipelines.sources.index.threads import map_in_threads
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import InputSpec, Manifest

FIRST_RETRY_SECONDS = 60
LONGEST_RETRY_SECONDS = 3600
LONGEST_SETTLING_SECONDS = 900  # a log file in a watched folder must not hold it up for ever
_PENDING_RUN = "pending run"  # the cursor's key for a run that no input asks for
_INDEX_SECONDS = 40  # Dagster gives a tick 60


@dataclass
class PendingWork:
    """The inputs to load. Files and releases get separate runs, so a slow index delays no file."""

    files: list[InputSpec] = field(default_factory=list)
    releases: list[InputSpec] = field(default_factory=list)
    run_reason: str | None = None

    @property
    def runs(self) -> list[list[InputSpec]]:
        """The inputs of each run to request."""
        runs = [spec for spec in (self.files, self.releases) if spec]
        return runs or ([[]] if self.run_reason else [])


class _PendingInputs:
    """The configured inputs that are new or have changed. It never asks the package index."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self.manifest = manifest = Lake.of(home).manifest()
        self.run_reason = pending_run_reason(home, manifest, settings) if manifest.number else None
        specs = configured_inputs(settings, manifest)
        self.fetched = [
            spec
            for spec, expansion in expand(specs).items()
            if expansion.open_range or any(expansion.parts.values()) or is_address(spec.location)
        ]
        current = current_records(manifest, specs, settings.limits, ask_index=False)
        self.due: dict[InputSpec, list[Entry]] = {}
        for spec in specs:
            if spec not in current and (files := self._files(spec, settings)) is not None:
                self.due[spec] = files

    def _files(self, spec: InputSpec, settings: Settings) -> list[Entry] | None:
        """None if a run would have nothing new to say."""
        try:
            if is_requirement(spec) or is_address(spec.location):
                return []
            return list_files(spec.location, settings.limits) or None  # empty: dumps are to come
        except InputError as error:
            return None if rejection(error) in self.manifest.problems else []


def scheduled_work(home: Home, settings: Settings, now: float) -> PendingWork:
    """Decide what the schedule loads: settled files, and new releases on the package index."""
    pending = _PendingInputs(home, settings)
    files = [
        spec
        for spec, entries in pending.due.items()
        if spec not in pending.fetched
        and all(
            abs(now - entry.modified / 1e9) >= settings.sensor.settle_seconds for entry in entries
        )
    ]
    pool = ThreadPoolExecutor(1)
    try:
        asking = pool.submit(_with_new_answer, pending.fetched, pending.manifest, settings)
        releases = asking.result(_INDEX_SECONDS)
    except TimeoutError:
        releases = pending.fetched  # a run has the time
    finally:
        pool.shutdown(wait=False)
    return PendingWork(files, releases, None if home.is_locked() else pending.run_reason)


def _with_new_answer(
    specs: Sequence[InputSpec], manifest: Manifest, settings: Settings
) -> list[InputSpec]:
    """Those for which the index or a lake has something to load, or a problem not on record."""
    if not specs:
        return []
    index, expansions = Index(), expand(specs)
    resolve_ranges(expansions, index)
    records = IngestCache(manifest, settings.limits, expansions)
    reported = set(manifest.problems)
    down = {
        record.input
        for record in manifest.records
        for p in record.problems
        if p.code == UNREACHABLE
    }
    due = []
    for spec, expansion in expansions.items():
        if is_address(spec.location):
            due += [] if records.lookup(spec) else [spec]
            continue
        pins = [pin for part, pin in expansion.parts.items() if pin and not records.lookup(part)]
        answers = list(map_in_threads(index.locate, pins))
        refusals = [fetch_problem(answer) for answer in answers if isinstance(answer, InputError)]
        problems = [*expansion.problems, *refusals]
        is_back = spec in down and all(problem.code != UNREACHABLE for problem in problems)
        if len(refusals) < len(answers) or is_back or not reported.issuperset(problems):
            due.append(spec)
    return due


@dataclass
class _Watch:
    """One thing that is due, as the sensor has seen it so far."""

    state: str
    first_seen: float
    next_try: float
    tries: int = 0


class Watcher:
    """The sensor's state, which Dagster keeps between ticks as a cursor."""

    def __init__(self, cursor: str | None) -> None:
        try:
            stored = json.loads(cursor or "")
            self._watches = {key: _Watch(**watch) for key, watch in stored["watches"].items()}
            self.reported: str = stored["reported"]  # the state of the home that Dagster knows
        except (ValueError, TypeError, KeyError, AttributeError):  # a person can edit it in the UI
            self._watches, self.reported = {}, ""

    @property
    def cursor(self) -> str:
        """The state as text."""
        watches = {key: asdict(watch) for key, watch in self._watches.items()}
        return json.dumps({"watches": watches, "reported": self.reported})

    @property
    def waiting(self) -> int:
        """The number of inputs that are still changing or waiting for a retry."""
        return len(self._watches)

    def poll(self, home: Home, settings: Settings, now: float) -> PendingWork:
        """Choose the work for one run. What is still due afterwards is retried ever less often."""
        pending = _PendingInputs(home, settings)
        states = {ascii(spec): fingerprint(spec, files) for spec, files in pending.due.items()}
        if pending.run_reason:
            states[_PENDING_RUN] = pending.run_reason
        self._watches = {
            key: self._seen(key, state, now, settings.sensor.settle_seconds)
            for key, state in states.items()
        }
        ready = {key for key, watch in self._watches.items() if watch.next_try <= now}
        specs = [spec for spec in pending.due if ascii(spec) in ready]
        work = PendingWork(files=[spec for spec in specs if spec not in pending.fetched])
        work.releases = [] if work.files else specs
        if _PENDING_RUN in ready:
            work.run_reason = pending.run_reason
        for key in ready & {_PENDING_RUN, *map(ascii, work.files + work.releases)}:
            watch = self._watches[key]
            pause = min(FIRST_RETRY_SECONDS * 2 ** min(watch.tries, 20), LONGEST_RETRY_SECONDS)
            self._watches[key] = _Watch(watch.state, now, now + pause, watch.tries + 1)
        return work

    def _seen(self, key: str, state: str, now: float, settle_seconds: int) -> _Watch:
        watch = self._watches.get(key)
        if watch and watch.state == state:
            return watch
        first_seen = watch.first_seen if watch and not watch.tries else now
        is_overdue = now - first_seen >= max(LONGEST_SETTLING_SECONDS, 2 * settle_seconds)
        return _Watch(state, first_seen, now if is_overdue else now + settle_seconds)
