"""What the sensor and the schedule decide, apart from Dagster."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.plan.configured_inputs import loose_end, standing_inputs
from sigmart_pipelines.load.plan.discovery import rejection
from sigmart_pipelines.load.plan.expansion import close_ranges, expand
from sigmart_pipelines.load.plan.ingest_cache import Receipts, current_receipts, fingerprint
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
_INDEX_SECONDS = 40  # Dagster gives a tick 60


@dataclass
class Work:
    """Files and releases are for separate runs, so that a slow index holds up no file."""

    files: list[InputSpec] = field(default_factory=list)
    releases: list[InputSpec] = field(default_factory=list)
    loose_end: str | None = None

    @property
    def runs(self) -> list[list[InputSpec]]:
        """The inputs of each."""
        runs = [each for each in (self.files, self.releases) if each]
        return runs or ([[]] if self.loose_end else [])


class _Survey:
    """The standing inputs that are not loaded as they are now. Never asks the index."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self.manifest = manifest = Lake.of(home).manifest()
        self.loose_end = loose_end(home, manifest, settings) if manifest.number else None
        specs = standing_inputs(settings, manifest)
        self.fetched = [
            spec
            for spec, each in expand(specs).items()
            if each.open_range or any(each.parts.values())
        ]
        current = current_receipts(manifest, specs, settings.limits, ask_index=False)
        self.due: dict[InputSpec, list[Entry]] = {}
        for spec in specs:
            if spec not in current and (files := self._files(spec, settings)) is not None:
                self.due[spec] = files

    def _files(self, spec: InputSpec, settings: Settings) -> list[Entry] | None:
        """None if a run would have nothing new to say."""
        try:
            if is_requirement(spec):
                return []
            return list_files(spec.location, settings.limits) or None  # empty: dumps are to come
        except InputError as error:
            return None if rejection(error) in self.manifest.problems else []


def scheduled_work(home: Home, settings: Settings, now: float) -> Work:
    survey = _Survey(home, settings)
    files = [
        spec
        for spec, entries in survey.due.items()
        if spec not in survey.fetched
        and all(
            abs(now - each.modified / 1e9) >= settings.sensor.settle_seconds for each in entries
        )
    ]
    pool = ThreadPoolExecutor(1)
    try:
        asking = pool.submit(_with_new_answer, survey.fetched, survey.manifest, settings)
        releases = asking.result(_INDEX_SECONDS)
    except TimeoutError:
        releases = survey.fetched  # a run has the time
    finally:
        pool.shutdown(wait=False)
    return Work(files, releases, None if home.is_locked() else survey.loose_end)


def _with_new_answer(
    specs: Sequence[InputSpec], manifest: Manifest, settings: Settings
) -> list[InputSpec]:
    """Those for which the index has a release to load, or a problem that is not yet on record."""
    if not specs:
        return []
    index, receipts = Index(), Receipts(manifest, settings.limits)
    expansions = expand(specs)
    close_ranges(expansions, index)
    reported = set(manifest.problems)
    down = {
        each.input for each in manifest.receipts for p in each.problems if p.code == UNREACHABLE
    }
    due = []
    for spec, expansion in expansions.items():
        pins = [pin for part, pin in expansion.parts.items() if pin and not receipts.of_part(part)]
        answers = list(map_in_threads(index.locate, pins))
        refusals = [fetch_problem(each) for each in answers if isinstance(each, InputError)]
        problems = [*expansion.problems, *refusals]
        is_back = spec in down and all(each.code != UNREACHABLE for each in problems)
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
    """The sensor's memory, which Dagster keeps between ticks as a cursor."""

    def __init__(self, cursor: str | None) -> None:
        try:
            self._watches = {key: _Watch(**each) for key, each in json.loads(cursor or "").items()}
        except (ValueError, TypeError, AttributeError):  # a person can edit it in the UI
            self._watches = {}

    @property
    def cursor(self) -> str:
        return json.dumps({key: asdict(each) for key, each in self._watches.items()})

    @property
    def waiting(self) -> int:
        return len(self._watches)

    def look(self, home: Home, settings: Settings, now: float) -> Work:
        """One run's worth. What is still due after its run is asked for at growing intervals."""
        survey = _Survey(home, settings)
        states = {ascii(spec): fingerprint(spec, files) for spec, files in survey.due.items()}
        if survey.loose_end:
            states["loose end"] = survey.loose_end
        self._watches = {
            key: self._seen(key, state, now, settings.sensor.settle_seconds)
            for key, state in states.items()
        }
        ready = {key for key, each in self._watches.items() if each.next_try <= now}
        specs = [each for each in survey.due if ascii(each) in ready]
        work = Work(files=[each for each in specs if each not in survey.fetched])
        work.releases = [] if work.files else specs
        if "loose end" in ready:
            work.loose_end = survey.loose_end
        for key in ready & {"loose end", *map(ascii, work.files + work.releases)}:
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
