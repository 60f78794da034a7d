"""Inconsistencies within one release, as the rules in sql/audits find them."""

from collections.abc import Sequence

from sigmart_warehouse.analysis.findings import AuditFinding
from sigmart_warehouse.analysis.policy import drop_excluded
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.user_sql import user_sql
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_folder


def audit_snapshots(
    home: Home, snapshot_ids: Sequence[str], exclude: Sequence[str]
) -> list[AuditFinding]:
    """Run every rule on the snapshots of one release. The likeliest to be fixed comes first."""
    if len(snapshot_ids) == 1:
        rows = Query.named("snapshot_audit", id=snapshot_ids[0]).rows(home)
    else:
        ids = ", ".join(map(literal, snapshot_ids))
        rows = Query(f"FROM internal.release_audit([{ids}])").rows(home)
    return drop_excluded(map(AuditFinding.from_record, rows.records()), exclude)


def audit_rules(home: Home | None = None) -> dict[str, SqlFile]:
    """Map the name of each audit rule to its SQL file. A home adds its users' rules."""
    files = [*in_folder("audits"), *(user_sql(home).files.values() if home else ())]
    return {file.fields["rule"]: file for file in files if "rule" in file.fields}


def failed_rules(home: Home) -> list[str]:
    """Name the users' files that could not be installed, and may hold rules that did not run."""
    return [
        f"{file.path} did not run: {error}"
        for file, error in user_sql(home).failed
        if file.folder == "audits" or not file.text
    ]


def select_rules(home: Home, names: Sequence[str]) -> list[str]:
    """Validate the names of rules. No name at all selects every rule."""
    rules = audit_rules(home)
    for name in names:
        if name not in rules:
            user_sql(home).raise_if_failed(name)
            raise SigmartError(name, "not an audit rule", f"Choose from: {', '.join(rules)}.")
    return list(names or rules)
