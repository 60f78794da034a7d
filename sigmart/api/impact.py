"""`sigmart.impact`"""

from typing import TYPE_CHECKING

from sigmart.workflows.results import to_frame, warn_caller
from sigmart.workflows.upgrade.impact import COLUMNS, assess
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
    base: str | None = None,
    all: bool = False,
    deprecated: bool = False,
    exclude: str | list[str] | None = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """List the lines under `paths` that break or behave differently after an upgrade.

    By default each imported library goes from the release in use to its latest. Or give `upgrade`
    as (library, old, new) or a list of those, `lock` as two lock or requirements files, or `base`
    as a git ref that has the old ones. `deprecated` adds the uses of what the target deprecates,
    and alone it checks the releases in use. `exclude` takes patterns of paths or dotted names.

    Each row is one cause, and those of one call share a `finding` number. Of the `info` rows, only
    the likely breaks are listed without `all`. The `accepted` column has the accepted file's
    reason. A file or library that could not be checked gives a warning. Your code is not stored.
    """
    assessment = assess(
        configured_home(home),
        paths,
        upgrade,
        lock,
        read_accepted(accepted),
        base=base,
        deprecated=deprecated,
        exclude=exclude,
    )
    warn_caller([*assessment.problems, *assessment.plan.unknown_imports])
    findings = [finding for finding in assessment.findings if finding.is_shown(all, deprecated)]
    return to_frame(
        to_rows(findings, COLUMNS),
        int32=["line", "end_line", "cell", "cell_line", "finding"],
        booleans=["is_likely"],
    )
