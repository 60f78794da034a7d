"""What went wrong without stopping the work."""

import warnings
from collections.abc import Iterable

from sigmart_warehouse.lake.manifest import Problem


def worded(problems: Iterable[Problem]) -> list[str]:
    return [f"{each.origin}: {each.message}" for each in problems]


def warn_caller(messages: Iterable[str]) -> None:
    """For a public function to call: each warning names the line that called that function."""
    for message in messages:
        warnings.warn(message, stacklevel=3)
