"""Finds the loaded releases that have not been announced yet.

The manifest records each announcement, so that a crash neither loses nor repeats one.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sigmart_warehouse.core.identity import identify
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import USAGE, Manifest


@dataclass(frozen=True)
class NewRelease:
    """A release to announce."""

    library: str
    version: str
    previous: str  # the loaded version just before it
    project: str
    name: str  # for `sigmart diff`: the library, or the project if several share the library

    @property
    def key(self) -> str:
        """The release's entry in `Manifest.announced`."""
        return announcement_key(self.name, self.version)


def announcement_key(library: str, version: str) -> str:
    """Build a release's entry in `Manifest.announced`."""
    return f"{library} {version_key(version)}"


def loaded_announcement_keys(manifest: Manifest) -> set[str]:
    """Return the announcement keys of all loaded releases."""
    return {
        announcement_key(line.name, version)
        for line, versions in _release_lines(manifest).items()
        for version in versions.values()
    }


def new_releases(manifest: Manifest) -> list[NewRelease]:
    """List the releases that follow the newest announced one, and new patches, oldest first.

    When a library is first loaded, only its newest release counts. Older releases that are loaded
    later are not announced.
    """
    announced = set(manifest.announced)
    found = []
    for line, versions in sorted(_release_lines(manifest).items()):
        marks = sorted(versions)
        # A line's name changes when a second project of its library is loaded.
        known = {
            mark
            for mark, version in versions.items()
            if announced
            & {announcement_key(line.name, version), announcement_key(line.library, version)}
        }
        for before, mark in pairwise(marks):
            if mark in known:
                continue
            is_patch = before in known and _series(versions[before]) == _series(versions[mark])
            if (mark > max(known) or is_patch) if known else mark == marks[-1]:
                found.append(
                    NewRelease(
                        line.library, versions[mark], versions[before], line.project, line.name
                    )
                )
    return found


class _Line(NamedTuple):
    library: str
    project: str
    name: str


def _release_lines(manifest: Manifest) -> dict[_Line, dict[str, str]]:
    """Group the loaded versions, by their sort keys, under their library and project."""
    snapshots = [snapshot for snapshot in manifest.snapshots if snapshot.source != USAGE]
    projects: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for snapshot, release in zip(snapshots, identify(snapshots), strict=True):
        is_private = release.library.startswith("_")  # such as _pytest, which has no public name
        if snapshot.version and release.version_key and not (release.is_stub or is_private):
            projects[release.library][release.project][release.version_key] = snapshot.version
    lines = {}
    for library, of_library in projects.items():
        for project, versions in of_library.items():
            is_shared = len(of_library) > 1 or project.startswith(f"{normalize_name(library)}-")
            lines[_Line(library, project, project if is_shared else library)] = versions
    return lines


def _series(version: str) -> tuple[int, int]:
    from packaging.version import Version

    parsed = Version(version)
    return parsed.major, parsed.minor
