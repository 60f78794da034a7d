"""The arguments that `diff`, `audit` and `impact` share."""

from collections.abc import Sequence

from sigmart_pipelines.config.settings import Settings
from sigmart_warehouse.core.home import Home

OneOrMany = str | Sequence[str] | None  # a repeatable option: one value or a list


def as_list(words: OneOrMany) -> list[str]:
    """Turn a repeatable option into a list."""
    return [words] if isinstance(words, str) else list(words or ())


def exclude_patterns(home: Home, exclude: OneOrMany) -> list[str]:
    """Combine the given exclude patterns with those in sigmart.toml."""
    return [*as_list(exclude), *Settings.find(home).exclude]
