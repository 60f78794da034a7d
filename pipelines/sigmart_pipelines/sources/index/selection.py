"""Which releases a requirement stands for, and which file of a release to read."""

import re
from collections.abc import Callable, Sequence

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from sigmart_pipelines.sources.index.links import Link, ReleaseFile

# Some projects publish, for some platforms, a wheel that only depends on the real one.
_PLACEHOLDER_BYTES = 20_000
_PLACEHOLDER_RATIO = 100


def wanted_versions(
    files: Sequence[ReleaseFile], specifier: SpecifierSet, allows_prereleases: bool
) -> list[Version]:
    """The newest patch of each minor release in a range; without a range, the newest release."""
    offered = {each.version for each in files if not each.link.is_yanked}
    matching = [each for each in offered if specifier.contains(each, prereleases=True)]
    if not (allows_prereleases or specifier.prereleases):
        matching = [each for each in matching if not each.is_prerelease] or matching
    # A build such as 2.6.0+cpu stands in only where the plain release is missing.
    matching.sort(key=lambda each: (Version(each.public), not each.local, each))
    newest = list({(each.epoch, each.major, each.minor): each for each in matching}.values())
    return newest if specifier else newest[-1:]


def files_of(files: Sequence[ReleaseFile], version: Version) -> list[ReleaseFile]:
    """Also those of its builds, such as 2.6.0+cpu, which `==2.6.0` matches."""
    return [each for each in files if version in (each.version, Version(each.version.public))]


def best_file(files: Sequence[ReleaseFile], measure: Callable[[Link], int | None]) -> ReleaseFile:
    """The smallest wheel for Python 3 on any platform, else the sdist, else any wheel."""
    files = sorted(files, key=lambda each: each.link.filename, reverse=True)
    files = [each for each in files if not each.version.local] or files
    files = [each for each in files if not each.link.is_yanked] or files
    wheels = [each for each in files if each.python and re.search(r"[a-z]3", each.python)]
    if not wheels:
        return min(files, key=lambda e: (bool(e.python), not e.link.filename.endswith(".zip")))
    if len(wheels) > 1 and any(each.link.size is None for each in wheels):
        # An HTML page states no sizes. Those of one platform hardly differ, so ask for one each.
        by_platform = {each.platform: each for each in reversed(wheels)}.values()
        wheels = [each.with_size(each.link.size or measure(each.link)) for each in by_platform]
    largest = max(each.link.size or 0 for each in wheels)

    def rank(wheel: ReleaseFile) -> tuple[bool, float, bool]:
        size = wheel.link.size or float("inf")
        is_placeholder = size < min(_PLACEHOLDER_BYTES, largest / _PLACEHOLDER_RATIO)
        return is_placeholder, size, wheel.platform != "any"

    return min(wheels, key=rank)
