"""Finds how a project's pins changed, for each folder, file and environment marker."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from sigmart_impact.dependencies.version_files import VersionFiles, allowed_pythons, folder_of
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, Pin, PinFile
from sigmart_warehouse.core.libraries import PYTHON


class StatedPin(NamedTuple):
    """A pin, and the file that has it."""

    pin: Pin
    path: Path


class Bump(NamedTuple):
    """A change from one release to another, for the code in one folder."""

    old: Pin
    new: Pin
    folder: Path


@dataclass
class VersionChanges:
    """How the new version files differ from the old ones."""

    new_pins: dict[str, list[StatedPin]]  # by distribution
    ranges: set[str]  # the distributions that either side names without a pin
    bumps: list[Bump] = field(default_factory=list)
    dropped: list[Pin] = field(default_factory=list)
    added: list[Pin] = field(default_factory=list)
    unpinned: dict[str, str] = field(default_factory=dict)  # why each cannot be compared


def compare_versions(old: VersionFiles, new: VersionFiles) -> VersionChanges:
    """Find the changes. A distribution that is pinned several times can have several bumps."""
    old, new = ({path: _pin_python(file) for path, file in side.items()} for side in (old, new))
    olds, news = _by_name(old), _by_name(new)
    ranges = {name for side in (old, new) for listed in side.values() for name in listed.unpinned}
    changes = VersionChanges(news, ranges)
    for path, listed in old.items():
        for name in {*listed.unpinned, *(pin.name for pin in listed.pins)}:
            is_pinned = all(_is_pinned_for(path, side.get(name, [])) for side in (olds, news))
            if not is_pinned and (reason := _describe_unpinned(name, path, old, new)):
                changes.unpinned[name] = reason
    for name in sorted({*olds, *news}):
        before, after = olds.get(name, []), news.get(name, [])
        if before and after:
            changes.bumps += _pair_pins(before, after)
        elif name not in changes.unpinned:
            (changes.dropped if before else changes.added).append((before or after)[-1].pin)
    return changes


def _pin_python(listed: PinFile) -> PinFile:
    """Replace a range of Python, as Poetry and conda state it, with its oldest minor version."""
    unpinned = dict(listed.unpinned)
    stated = unpinned.pop(PYTHON, "").removeprefix(PYTHON)
    oldest = allowed_pythons(stated)[:1] if stated else []
    pins = [Pin(PYTHON, version.rpartition(".")[0]) for version in oldest]
    return replace(listed, pins=[*listed.pins, *pins], unpinned=unpinned)


def _by_name(files: VersionFiles) -> dict[str, list[StatedPin]]:
    pins: dict[str, list[StatedPin]] = {}
    for path, listed in files.items():
        for pin in listed.pins:
            pins.setdefault(pin.name, []).append(StatedPin(pin, path))
    return {name: sorted(stated, key=_version) for name, stated in pins.items()}


def _version(stated: StatedPin) -> Version:
    return Version(stated.pin.version)


def _is_pinned_for(path: Path, pins: list[StatedPin]) -> bool:
    return any(folder_of(path).is_relative_to(folder_of(stated.path)) for stated in pins)


def _describe_unpinned(name: str, path: Path, old: VersionFiles, new: VersionFiles) -> str | None:
    """Describe a change from or to a range, a repository or a URL. None if there is none."""
    before = old[path]
    # The entry may have moved to another file of the folder.
    files = [path, *(other for other in new if folder_of(other) == folder_of(path))]
    after = next((new[file] for file in files if _entry(name, new.get(file))), PinFile())
    was, now = _entry(name, before), _entry(name, after)
    if name not in before.unpinned and name not in after.unpinned:
        return None
    if was != now:
        return (
            f"it changes from {was} to {now or 'nothing'}, and only releases that are pinned with "
            "== can be compared. Use --upgrade, or lock both files."
        )
    if before.sources.get(name) != after.sources.get(name):
        return f"it comes from {NOT_FROM_INDEX}, which has changed. Use --upgrade."
    return None


def _entry(name: str, listed: PinFile | None) -> str | None:
    if listed is None:
        return None
    return next((str(pin) for pin in listed.pins if pin.name == name), listed.unpinned.get(name))


def _pair_pins(before: list[StatedPin], after: list[StatedPin]) -> list[Bump]:
    """Pair each old pin with what replaces it, and each new pin with what it replaces."""
    bumps = []
    for old in before:
        if closest := _closest(old, after):
            new = next((new for new in closest if _version(new) >= _version(old)), closest[-1])
            bumps.append(Bump(old.pin, new.pin, folder_of(old.path)))
    for new in after:
        if closest := _closest(new, before):
            old = next((old for old in closest[::-1] if _version(old) <= _version(new)), closest[0])
            bumps.append(Bump(old.pin, new.pin, folder_of(new.path)))
    return [
        bump
        for bump in dict.fromkeys(bumps)
        if Version(bump.old.version) != Version(bump.new.version)
    ]


def _closest(stated: StatedPin, others: list[StatedPin]) -> list[StatedPin]:
    """Keep the pins of the nearest folder above, and of the same file and marker if possible."""

    def closeness(other: StatedPin) -> tuple[int, bool, bool]:
        depth = len(folder_of(other.path).parts)
        return depth, other.path == stated.path, other.pin.marker == stated.pin.marker

    applying = [other for other in others if _is_pinned_for(stated.path, [other])]
    best = max(map(closeness, applying), default=None)
    return [other for other in applying if closeness(other) == best]
