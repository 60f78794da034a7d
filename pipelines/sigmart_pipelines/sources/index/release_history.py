"""When each release of a project appeared on the package index."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from packaging.version import Version

from sigmart_pipelines.sources.index.links import ReleaseFile
from sigmart_warehouse.core.atomic_files import write_atomically
from sigmart_warehouse.lake.manifest import ListedRelease

_FILE_NAME = "releases.json"


class ReleaseHistory(msgspec.Struct, frozen=True):
    """A project's releases, the oldest first. It is cached, so that dates are known offline."""

    releases: list[ListedRelease]

    @classmethod
    def of(cls, files: Sequence[ReleaseFile]) -> "ReleaseHistory":
        """Date a release by its first upload, since wheels for new platforms can come later."""
        by_version = defaultdict(list)
        for file in files:
            by_version[Version(file.version.public)].append(file.link)
        releases = [
            ListedRelease(
                str(version),
                min(filter(None, (link.uploaded_at for link in links)), default=None),
                all(link.is_yanked for link in links),
            )
            for version, links in sorted(by_version.items())
        ]
        return cls(releases)

    @classmethod
    def cached(cls, folder: Path) -> "ReleaseHistory":
        """Read what was saved in a project's cache folder, if anything."""
        try:
            return msgspec.json.decode((folder / _FILE_NAME).read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls([])

    def save(self, folder: Path) -> None:
        """Cache it. A folder that cannot be written is reported by the download."""
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / _FILE_NAME, msgspec.json.encode(self))

    @property
    def finals(self) -> list[ListedRelease]:
        """The releases without the pre-releases."""
        return [one for one in self.releases if not Version(one.version).is_prerelease]

    def find(self, version: Version) -> ListedRelease | None:
        """Look up a release, or the one that a local build such as 2.6.0+cpu belongs to."""
        public = Version(version.public)
        return next((one for one in self.releases if Version(one.version) == public), None)

    def dates(self, version: Version) -> tuple[str | None, str | None]:
        """Return when a release appeared, and the final release before it."""
        if not ((release := self.find(version)) and release.released_at):
            return None, None  # such as a folder of wheels, which need not list every release
        earlier = ReleaseHistory(self.releases[: self.releases.index(release)]).finals
        return release.released_at, earlier[-1].version if earlier else None
