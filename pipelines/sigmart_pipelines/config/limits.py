"""Bounds on input, far above real ones, so that a broken file is refused quickly."""

from dataclasses import dataclass

from sigmart_warehouse.core.errors import InputError

_HARMLESS_BYTES = 64_000_000  # so much may be unpacked from an archive of any size


@dataclass(frozen=True)
class Limits:
    file_mb: int = 1024  # one file or archive member that is read whole
    archive_members: int = 500_000
    archive_depth: int = 3  # archives within archives
    expanded_mb: int = 8192  # all that is unpacked from one archive
    expansion_ratio: int = 250  # unpacked size over packed size

    def check(self, name: str, found: float, subject: str) -> None:
        """Refuse `subject` if `found` is past the limit called `name`."""
        if found > (limit := getattr(self, name)):
            raise InputError(
                subject,
                f"it is past the limit {name} = {limit}",
                f"If the file is sound, raise {name} under [limits] in sigmart.toml.",
            )

    def check_expansion(self, unpacked: int, packed: int, subject: str) -> None:
        self.check("expanded_mb", unpacked / 1e6, subject)
        if unpacked > _HARMLESS_BYTES:
            self.check("expansion_ratio", unpacked / max(packed, 1), subject)
