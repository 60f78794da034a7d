"""`sigmart.impact`"""

from typing import TYPE_CHECKING

from sigmart.workflows.impact import COLUMNS, assess
from sigmart.workflows.results import to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.analysis.findings import to_rows
from sigmart_warehouse.analysis.policy import read_accepted
from sigmart_warehouse.core.home import StrPath

if TYPE_CHECKING:
    import polars as pl


def impact(
    *paths: StrPath,
    upgrade: tuple[str, StrPath, StrPath] | list[tuple[str, StrPath, StrPath]] | None = None,
    lock: tuple[StrPath, StrPath] | None = None,
    all: bool = False,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """List the lines under `paths` that break or behave differently after an upgrade.

    Give `upgrade` as (library, old, new) or a list of those, or `lock` as two lock or requirements
    files. Each row is one cause, and those of one call share a `finding` number. Of the `info`
    rows, only the likely breaks are listed without `all`. The `accepted` column has the accepted
    file's reason. A file or library that could not be checked gives a warning. Your code is not
    stored in the warehouse.
    """
    assessment = assess(configured_home(home), paths, upgrade, lock, read_accepted(accepted))
    warn_caller(assessment.problems)
    findings = [finding for finding in assessment.findings if all or finding.section != "info"]
    return to_frame(
        to_rows(findings, COLUMNS),
        int32=["line", "end_line", "cell", "cell_line", "finding"],
        booleans=["is_likely"],
    )
