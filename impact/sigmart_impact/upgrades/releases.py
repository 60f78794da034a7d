"""Loads the releases that a project pins, and finds their snapshots."""

from collections.abc import Iterable
from functools import cache, partial

from sigmart_impact.dependencies.providers import top_modules
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.sources.files.archives import expand
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.index.threads import map_in_threads
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.identity import identify, project_name
from sigmart_warehouse.core.libraries import PYTHON, STDLIB, normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import InputSpec, Problem
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot, loaded_snapshots, snapshots_of_release

_NOT_LIBRARIES = {"setup", "tests", "test", "docs", "conftest"}


class PinnedReleases:
    """Loads pins, each from its lock file's own index, and finds their snapshots."""

    def __init__(self, home: Home, progress: Progress) -> None:
        self._home, self._progress = home, progress
        self.index = Index()
        self._announce_listing = cache(partial(progress, "Listing the dependencies' modules", 0, 0))
        self._problems: dict[Pin, list[Problem]] = {}
        self._listed: dict[str, set[str]] = {}  # the libraries of distributions that are not loaded
        self._index_snapshots()

    def _index_snapshots(self) -> None:
        loaded = loaded_snapshots(self._home)
        self._loaded = dict(zip(loaded, identify(loaded), strict=True))

    def load(self, pins: Iterable[Pin]) -> None:
        """Load, in one run, those pins whose source code is not loaded or tried yet."""
        lacking = [
            pin
            for pin in dict.fromkeys(pins)
            if pin not in self._problems and not self._has_source(pin)
        ]
        if not lacking:
            return
        specs = [InputSpec(str(pin), pin=pin) for pin in lacking]
        settings = Settings.find(self._home)
        summary = runner.load_on_demand(self._home, specs, settings, self._progress)
        for pin in lacking:
            self._problems[pin] = [
                problem
                for problem in summary.problems
                if problem.origin == str(pin) or _is_file_of(pin, problem.origin)
            ]
        self._index_snapshots()

    def learn_libraries(self, pins: Iterable[Pin]) -> dict[Pin, str]:
        """Find out what the pins install, without loading them. Return why it failed for any."""
        unknown = [pin for pin in dict.fromkeys(pins) if not self.libraries(pin.name)]
        if unknown:
            self._announce_listing()
        failures = {}
        for pin, modules in zip(unknown, map_in_threads(self._list_file, unknown), strict=True):
            if isinstance(modules, InputError):
                failures[pin] = modules.explanation
            else:
                self._listed[pin.name] = set(map(library_of, modules))
        return failures

    def failure(self, pin: Pin) -> str | None:
        """Say why a pin could not be loaded. None if it was, or if it has no Python code."""
        if pin not in self._problems or self._has_source(pin):
            return None
        problems = [problem for problem in self._problems[pin] if problem.code != "yanked"]
        if problems and all(problem.code == "skipped_file" for problem in problems):
            return None
        return problems[0].message if problems else "it could not be loaded."

    def libraries(self, name: str) -> set[str]:
        """List the libraries that any loaded or listed release of a distribution installs."""
        loaded = {snapshot.library for snapshot in self._of_distribution(name)}
        return loaded | self._listed.get(name, set())

    def newest_version(self, name: str) -> str | None:
        """Find the newest loaded version of a distribution."""
        return next(filter(None, (loaded.version for loaded in self._of_distribution(name))), None)

    def snapshots(self, pin: Pin, library: str | None = None) -> list[LoadedSnapshot]:
        """List a pin's snapshots, best first. A local build such as 1.0+cpu may stand for 1.0."""
        loaded = [
            snapshot
            for snapshot in self._of_distribution(pin.name)
            if library in (None, snapshot.library)
        ]
        return snapshots_of_release(loaded, pin.version) or [
            snapshot
            for snapshot in loaded
            if snapshot.version
            and version_key(snapshot.version.partition("+")[0]) == version_key(pin.version)
        ]

    def modules(self, pin: Pin, library: str) -> list[str]:
        """List the modules that a pin installs, without namespace packages, which are shared."""
        return [
            module
            for snapshot in self.snapshots(pin, library)[:1]
            for (module,) in Query(
                f"SELECT module FROM modules WHERE snapshot_id = {literal(snapshot.snapshot_id)} "
                "AND (file IS NOT NULL OR is_package IS NOT true)"
            )
            .rows(self._home)
            .values
        ]

    def list_top_modules(self, pin: Pin) -> set[str]:
        """List what a pin installs, without loading it."""
        if loaded := self.snapshots(pin):
            libraries = {snapshot.library for snapshot in loaded}
            return {module for name in libraries for module in self.modules(pin, name) or [name]}
        self._announce_listing()
        return self._list_file(pin)

    def _list_file(self, pin: Pin) -> set[str]:
        if pin.name == PYTHON:
            return {STDLIB}
        download = self.index.locate(pin)
        if (members := self.index.list_wheel(download)) is not None:
            return top_modules(members) - _NOT_LIBRARIES
        limits = Settings.find(self._home).limits
        path = self.index.obtain(download, limits)
        [archive] = list_files(str(path), limits)
        members = [entry.path[len(archive.path) + 1 :] for entry in expand(archive, limits)]
        if path.suffix != ".whl":
            members = [member.partition("/")[2] for member in members]
            members = [member.removeprefix("src/").removeprefix("lib/") for member in members]
        return top_modules(members) - _NOT_LIBRARIES

    def _has_source(self, pin: Pin) -> bool:
        return any(snapshot.source == "source" for snapshot in self.snapshots(pin))

    def _of_distribution(self, name: str) -> list[LoadedSnapshot]:
        return [
            snapshot
            for snapshot, release in self._loaded.items()
            if release.project == project_name(snapshot.library, name)
        ]


def _is_file_of(pin: Pin, origin: str) -> bool:
    return normalize_name(origin).startswith(normalize_name(f"{pin.name}-{pin.version}"))
