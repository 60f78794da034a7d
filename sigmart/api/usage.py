"""`sigmart.usage`"""

from typing import TYPE_CHECKING

from sigmart.workflows.results import warn_caller
from sigmart.workflows.usage import load_usage
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.home import StrPath

if TYPE_CHECKING:
    import polars as pl


def usage(
    *paths: StrPath,
    against: tuple[str, StrPath],
    keep_strings: bool = False,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """Load the calls that the code under `paths` makes to a (library, version).

    An earlier scan of the same paths is replaced. Returns the project's row of `usage_scans`. A
    file that could not be read gives a warning. A string argument may be a secret, so without
    `keep_strings` it is stored only if it is the parameter's default or an accepted value.
    """
    located = configured_home(home)
    totals, problems = load_usage(located, paths, *against, keep_strings=keep_strings)
    warn_caller(problems)
    return totals.frame(located)
