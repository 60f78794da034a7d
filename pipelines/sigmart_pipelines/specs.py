"""From what the user typed to an input."""

import os
from pathlib import Path

from sigmart_warehouse.manifest import InputSpec


def input_spec(
    location: str, library: str | None = None, version: str | None = None, base: Path = Path()
) -> InputSpec:
    """With its path made absolute, so that it means the same to every process."""
    return InputSpec(os.path.realpath(base / os.path.expanduser(location)), library, version)
