"""Compares two lock files, and loads the releases that they pin."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress
from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_pipelines.sources.lock_files.text import read_text
from sigmart_pipelines.sources.pins import Pin, PinFile
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.identity import has_stub_name, identify, project_name
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import InputSpec, Problem, format_problems
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot, loaded_snapshots, snapshots_of_release

Lock = StrPath | PinFile  # a lock or requirements file, or its content


@dataclass
class LockChanges:
    """How a new lock file differs from an old one."""

    new_pins: list[Pin]
    bumps: list[tuple[Pin, Pin]] = field(default_factory=list)
    dropped: list[Pin] = field(default_factory=list)
    added: list[Pin] = field(default_factory=list)
    stubs: list[str] = field(default_factory=list)  # bumped, but they cannot change what runs
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # changes that cannot be checked


def compare_locks(old_path: Lock, new_path: Lock) -> LockChanges:
    """Find the changes. If a lock pins several versions, compare the newest dropped and added."""
    old, new = _read(old_path), _read(new_path)
    changes = LockChanges(new.pins)
    for problem in [*old.skipped, *new.skipped]:
        messages = changes.failures if problem.severity == "error" else changes.warnings
        messages += format_problems([problem])
    olds, news = _by_name(old), _by_name(new)
    for name in sorted({*olds, *news, *old.unpinned}):
        before, after = olds.get(name, {}), news.get(name, {})
        came = after.keys() - before.keys()
        if has_stub_name(name):
            changes.stubs += [name] * bool(before and came)
        elif before and came:
            went = before.keys() - after.keys() or before
            changes.bumps.append((before[max(went)], after[max(came)]))
        elif before and after:
            continue
        elif name in old.unpinned or name in new.unpinned:
            was, now = _requirement(name, old), _requirement(name, new)
            if was != now:
                changes.failures.append(
                    f"{name} was not checked: it changes from {was} to {now}, and only releases "
                    "that are pinned with == can be compared. Use --upgrade, or lock both files."
                )
        elif before:
            changes.dropped.append(before[max(before)])
        else:
            changes.added.append(after[max(after)])
    return changes


def _read(path: Lock) -> PinFile:
    if isinstance(path, PinFile):
        return path
    read_text(Path(path))  # says why, if the file cannot be read
    if (listed := read_pins(path)) is None:
        raise SigmartError(
            path,
            "not a lock or requirements file",
            "Give requirements with == pins, uv.lock, poetry.lock, pdm.lock, Pipfile.lock or "
            "pylock.toml.",
        )
    if listed.unpinned and not listed.pins:
        raise SigmartError(
            path,
            "pins no release, so the versions in use are unknown",
            "Resolve it first, for example with `uv pip compile`, or use --upgrade.",
        )
    return listed


def _by_name(listed: PinFile) -> dict[str, dict[str, Pin]]:
    """Index the pins by distribution, and then by their version's sort key."""
    pins: dict[str, dict[str, Pin]] = {}
    for pin in listed.pins:
        pins.setdefault(pin.name, {})[version_key(pin.version)] = pin
    return pins


def _requirement(name: str, listed: PinFile) -> str:
    pinned = (str(pin) for pin in listed.pins if pin.name == name)
    return next(pinned, listed.unpinned.get(name, "nothing"))


class PinnedReleases:
    """Loads pins, each from its lock file's own index, and finds their snapshots."""

    def __init__(self, home: Home, progress: Progress) -> None:
        self._home, self._progress = home, progress
        self._problems: dict[Pin, list[Problem]] = {}
        self._index_snapshots()

    def _index_snapshots(self) -> None:
        loaded = loaded_snapshots(self._home)
        self._loaded = dict(zip(loaded, identify(loaded), strict=True))

    def load(self, pins: Iterable[Pin]) -> None:
        """Load, in one run, those pins whose source code is not loaded or tried yet."""
        lacking = [pin for pin in pins if pin not in self._problems and not self._has_source(pin)]
        if not lacking:
            return
        specs = [InputSpec(str(pin), pin=pin) for pin in lacking]
        summary = runner.run(self._home, specs, Settings.find(self._home), self._progress)
        for pin in lacking:
            self._problems[pin] = [
                problem
                for problem in summary.problems
                if problem.origin == str(pin) or _is_file_of(pin, problem.origin)
            ]
        self._index_snapshots()

    def failure(self, pin: Pin) -> str | None:
        """Say why a pin could not be loaded. None if it was, or if it has no Python code."""
        if pin not in self._problems or self._has_source(pin):
            return None
        problems = [problem for problem in self._problems[pin] if problem.code != "yanked"]
        if problems and all(problem.code == "skipped_file" for problem in problems):
            return None
        return problems[0].message if problems else "it could not be loaded."

    def libraries(self, name: str) -> set[str]:
        """List the libraries that any loaded release of a distribution installs."""
        return {snapshot.library for snapshot in self._of_distribution(name)}

    def newest_version(self, name: str) -> str | None:
        """Find the newest loaded version of a distribution."""
        return next(filter(None, (loaded.version for loaded in self._of_distribution(name))), None)

    def likely_libraries(self, pin: Pin) -> set[str]:
        """List a distribution's libraries, or else guess its import name."""
        return self.libraries(pin.name) or {pin.name.replace("-", "_")}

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
