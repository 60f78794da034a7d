"""Which loaded releases are news. The manifest remembers, so a crash neither loses nor repeats."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Snapshot


@dataclass(frozen=True)
class NewRelease:
    library: str
    version: str
    previous: str  # the loaded version just before it


def mark_of(library: str, version: str) -> str:
    """A release's entry in `Manifest.announced`."""
    return f"{library} {version_key(version)}"


def loaded_marks(manifest: Manifest) -> set[str]:
    return {mark_of(each.project, version) for each, version in _versioned(manifest)}


def new_releases(manifest: Manifest) -> list[NewRelease]:
    """Those after the newest that was known, and new patches; oldest first.

    Of a library's first load, only the newest. History that is filled in later is no news.
    """
    by_library: dict[str, dict[str, str]] = defaultdict(dict)
    for snapshot, version in _versioned(manifest):
        if not snapshot.library.startswith("_"):  # such as _pytest, which has no public name
            by_library[snapshot.project][mark_of(snapshot.project, version)] = version
    announced = set(manifest.announced)
    found = []
    for library, versions in sorted(by_library.items()):
        marks = sorted(versions)
        known = announced.intersection(marks)
        for before, mark in pairwise(marks):
            if mark in known:
                continue
            is_patch = before in known and _series(versions[before]) == _series(versions[mark])
            if (mark > max(known) or is_patch) if known else mark == marks[-1]:
                found.append(NewRelease(library, versions[mark], versions[before]))
    return found


def _versioned(manifest: Manifest) -> Iterator[tuple[Snapshot, str]]:
    return ((e, e.version) for e in manifest.snapshots if e.version and e.source != USAGE)


def _series(version: str) -> tuple[int, int]:
    from packaging.version import Version

    parsed = Version(version)
    return parsed.major, parsed.minor
