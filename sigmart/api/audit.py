"""`sigmart.audit`"""

from typing import TYPE_CHECKING

from sigmart.workflows.arguments import OneOrMany, as_list, exclude_patterns
from sigmart.workflows.audit import COLUMNS, install_user_sql, obtain_audited
from sigmart.workflows.results import to_frame, warn_caller
from sigmart_pipelines.config.settings import configured_home
from sigmart_warehouse.analysis.audit import (
    audit_snapshots,
    failed_rules,
    require_stored_rules,
    select_rules,
)
from sigmart_warehouse.analysis.findings import to_rows
from sigmart_warehouse.analysis.policy import mark_accepted, read_accepted
from sigmart_warehouse.core.home import StrPath

if TYPE_CHECKING:
    import polars as pl


def audit(
    library: str,
    version: StrPath | None = None,
    *,
    rule: OneOrMany = None,
    source: str | None = None,
    exclude: OneOrMany = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> "pl.DataFrame":
    """List the inconsistencies within a release, the most likely to be fixed first.

    `version` takes the same forms as in `diff`. Without it, the newest loaded release is audited,
    or else the latest one is fetched. The `accepted` column has the accepted file's reason.
    """
    located = configured_home(home)
    install_user_sql(located)
    rules, entries = select_rules(located, as_list(rule)), read_accepted(accepted)
    snapshots = obtain_audited(located, library, version, source)
    ids = [snapshot.snapshot_id for snapshot in snapshots]
    warn_caller(failed_rules(located))
    require_stored_rules(located, as_list(rule))
    findings = audit_snapshots(located, ids, exclude_patterns(located, exclude))
    findings = mark_accepted((finding for finding in findings if finding.rule in rules), entries)
    return to_frame(to_rows(findings, COLUMNS), int32=["line"], lists=["names"])
