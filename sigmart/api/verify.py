"""`sigmart.verify`"""

from typing import TYPE_CHECKING

from sigmart.workflows.maintenance import problem_rows
from sigmart.workflows.results import to_frame
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.core.home import StrPath
from sigmart_warehouse.repair.verify import verify_home

if TYPE_CHECKING:
    import polars as pl


def verify(*, home: StrPath | None = None) -> "pl.DataFrame":
    """Check a home, and return a row for each problem: severity, file, problem and remedy."""
    return to_frame(problem_rows(verify_home(configured_home(home))))
