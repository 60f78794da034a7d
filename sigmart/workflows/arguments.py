"""The arguments that `diff`, `audit` and `impact` share."""

from collections.abc import Sequence

from sigmart_pipelines.config.settings import Settings
from sigmart_warehouse.core.home import Home

Words = str | Sequence[str] | None  # a repeatable option, of which one need not be in a list


def listed(words: Words) -> list[str]:
    return [words] if isinstance(words, str) else list(words or ())


def excluded(home: Home, exclude: Words) -> list[str]:
    """The given patterns, and those that sigmart.toml lists."""
    return [*listed(exclude), *Settings.find(home).exclude]
