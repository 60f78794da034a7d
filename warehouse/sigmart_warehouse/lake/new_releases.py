"""Finds the loaded releases that have not been announced yet.

The manifest records each announcement, so that a crash neither loses nor repeats one.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import USAGE, Manifest, Snapshot


@dataclass(frozen=True)
class NewRelease:
    """A release to announce."""

    library: str
    version: str
    previous: str  # the loaded version just before it


def announcement_key(library: str, version: str) -> str:
    """Build a release's entry in `Manifest.announced`."""
    return f"{library} {version_key(version)}"


def loaded_announcement_keys(manifest: Manifest) -> set[str]:
    """Return the announcement keys of all loaded releases."""
    return {
        announcement_key(snapshot.project, version) for snapshot, version in _versioned(manifest)
    }


def new_releases(manifest: Manifest) -> list[NewRelease]:
    """List the releases that follow the newest announced one, and new patches, oldest first.

    When a library is first loaded, only its newest release counts. Older releases that are loaded
    later are not announced.
    """
    by_library: dict[str, dict[str, str]] = defaultdict(dict)
    for snapshot, version in _versioned(manifest):
        if not snapshot.library.startswith("_"):  # such as _pytest, which has no public name
            by_library[snapshot.project][announcement_key(snapshot.project, version)] = version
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
    return (
        (snapshot, snapshot.version)
        for snapshot in manifest.snapshots
        if snapshot.version and snapshot.source != USAGE
    )


def _series(version: str) -> tuple[int, int]:
    from packaging.version import Version

    parsed = Version(version)
    return parsed.major, parsed.minor
