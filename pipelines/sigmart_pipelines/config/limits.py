"""Limits on input, far above real sizes, so that a broken file is refused quickly."""

from typing import Annotated

import msgspec

from sigmart_warehouse.core.errors import InputError

PositiveInt = Annotated[int, msgspec.Meta(ge=1)]

_HARMLESS_BYTES = 64_000_000  # the expansion ratio is not checked below this size


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The [limits] table of sigmart.toml."""

    file_mb: PositiveInt = 1024  # one file or archive member that is read whole
    archive_members: PositiveInt = 500_000
    archive_depth: PositiveInt = 3  # archives within archives
    expanded_mb: PositiveInt = 8192  # all that is unpacked from one archive
    expansion_ratio: PositiveInt = 250  # unpacked size over packed size
    download_seconds: PositiveInt = 1800  # one file from the package index, with its retries

    def check(self, name: str, found: float, subject: str) -> None:
        """Refuse `subject` if `found` is past the limit called `name`."""
        if found > (limit := getattr(self, name)):
            raise InputError(
                subject,
                f"it exceeds the limit {name} = {limit}",
                f"If the file is valid, raise {name} under [limits] in sigmart.toml.",
            )

    def check_expansion(self, unpacked: int, packed: int, subject: str) -> None:
        """Refuse an archive that unpacks to too much, in total or for its size."""
        self.check("expanded_mb", unpacked / 1e6, subject)
        if unpacked > _HARMLESS_BYTES:
            self.check("expansion_ratio", unpacked / max(packed, 1), subject)
