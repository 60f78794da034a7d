"""When a release appeared on the package index, and which release came before it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from packaging.version import Version

from sigmart_pipelines.sources.index.links import ReleaseFile
from sigmart_pipelines.sources.index.selection import files_of
from sigmart_warehouse.core.atomic_files import write_atomically

_FILE_NAME = "release.json"


class ReleaseHistory(msgspec.Struct, frozen=True):
    """A release's place in time. It is cached, so that a download also has a date offline."""

    released_at: str | None = None
    previous_version: str | None = None

    def save(self, folder: Path) -> None:
        """Cache it. A folder that cannot be written is reported by the download."""
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / _FILE_NAME, msgspec.json.encode(self))


def cached_history(folder: Path) -> ReleaseHistory | None:
    """Read what was saved in a release's cache folder."""
    try:
        return msgspec.json.decode((folder / _FILE_NAME).read_bytes(), type=ReleaseHistory)
    except (OSError, msgspec.DecodeError):
        return None


def final_versions(files: Sequence[ReleaseFile]) -> list[Version]:
    """List the releases that are neither pre-releases nor yanked, the oldest first."""
    offered = {Version(file.version.public) for file in files if not file.link.is_yanked}
    return sorted(version for version in offered if not version.is_prerelease)


def history_of(files: Sequence[ReleaseFile], version: Version) -> ReleaseHistory:
    """Date a release by its first upload, since wheels for new platforms can come years later."""
    uploads = [file.link.uploaded_at for file in files_of(files, version) if file.link.uploaded_at]
    if not uploads:
        # Such as a folder of wheels, which need not list every release either.
        return ReleaseHistory()
    earlier = [final for final in final_versions(files) if final < Version(version.public)]
    return ReleaseHistory(min(uploads), str(earlier[-1]) if earlier else None)
