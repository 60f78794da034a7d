"""Bounds on input, far above real ones, so that a broken file is refused quickly."""

from dataclasses import dataclass

from sigmart_warehouse.errors import InputError


@dataclass(frozen=True)
class Limits:
    file_mb: int = 1024  # one file or archive member that is read whole
    archive_members: int = 500_000
    expanded_mb: int = 8192  # all that is unpacked from one archive

    def check(self, name: str, found: float, subject: str) -> None:
        """Refuse `subject` if `found` is past the limit called `name`."""
        if found > (limit := getattr(self, name)):
            raise InputError(
                subject,
                f"it is past the limit {name} = {limit}",
                f"If the file is sound, raise {name} under [limits] in sigmart.toml.",
            )
