"""Chooses the releases that match a requirement, and the file to read for a release."""

import re
from collections.abc import Callable, Sequence

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from sigmart_pipelines.sources.index.links import FileLink, ReleaseFile

# Some projects publish, for some platforms, a wheel that only depends on the real one.
_PLACEHOLDER_BYTES = 20_000
_PLACEHOLDER_RATIO = 100
# A fixed order, so that releases that are fetched apart are read for the same platform.
_PLATFORMS = ("any", "linux", "macosx", "win")


def wanted_versions(
    files: Sequence[ReleaseFile],
    specifier: SpecifierSet,
    allows_prereleases: bool,
    all_releases: bool,
) -> list[Version]:
    """Choose all that match, the newest patch of each minor release in a range, or the newest."""
    available = {file.version for file in files if not file.link.is_yanked}
    matching = [version for version in available if specifier.contains(version, prereleases=True)]
    if not (allows_prereleases or specifier.prereleases):
        matching = [version for version in matching if not version.is_prerelease] or matching
    # A local build such as 2.6.0+cpu is used only if the plain release is missing.
    matching.sort(key=lambda version: (Version(version.public), not version.local, version))
    if all_releases:
        return list({Version(version.public): version for version in matching}.values())
    newest = list(
        {(version.epoch, version.major, version.minor): version for version in matching}.values()
    )
    return newest if specifier else newest[-1:]


def files_of(files: Sequence[ReleaseFile], version: Version) -> list[ReleaseFile]:
    """List a release's files, including those of local builds such as 2.6.0+cpu."""
    return [file for file in files if version in (file.version, Version(file.version.public))]


def best_file(
    files: Sequence[ReleaseFile], measure: Callable[[FileLink], int | None]
) -> ReleaseFile:
    """Choose the smallest Python 3 wheel of the first platform, else the sdist, else any wheel."""
    files = sorted(files, key=lambda file: file.link.filename, reverse=True)
    files = [file for file in files if not file.version.local] or files
    files = [file for file in files if not file.link.is_yanked] or files
    wheels = [file for file in files if file.python and re.search(r"[a-z]3", file.python)]
    if not wheels:
        return min(
            files, key=lambda file: (bool(file.python), not file.link.filename.endswith(".zip"))
        )
    if len(wheels) > 1 and any(wheel.link.size is None for wheel in wheels):
        # HTML pages give no sizes. Wheels for one platform are about the same size, so request the
        # size of only one per platform.
        by_platform = {wheel.platform: wheel for wheel in reversed(wheels)}.values()
        wheels = [wheel.with_size(wheel.link.size or measure(wheel.link)) for wheel in by_platform]
    largest = max(wheel.link.size or 0 for wheel in wheels)

    def rank(wheel: ReleaseFile) -> tuple[bool, int, float]:
        size = wheel.link.size or float("inf")
        is_placeholder = size < min(_PLACEHOLDER_BYTES, largest / _PLACEHOLDER_RATIO)
        return is_placeholder, _platform_rank(wheel), size

    return min(wheels, key=rank)


def has_preferred_platform(file: ReleaseFile) -> bool:
    """Whether it is an sdist, or a wheel for Linux or for every platform."""
    return file.platform is None or _platform_rank(file) <= _PLATFORMS.index("linux")


def _platform_rank(wheel: ReleaseFile) -> int:
    tag = re.sub(r"^(many|musl)linux", "linux", wheel.platform or "")
    ranks = (rank for rank, name in enumerate(_PLATFORMS) if tag.startswith(name))
    return next(ranks, len(_PLATFORMS))
