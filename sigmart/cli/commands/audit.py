"""sigmart audit"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, progress_bar, say
from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    from sigmart_pipelines.releases import Release
    from sigmart_warehouse.analysis.findings import AuditFinding
    from sigmart_warehouse.schema.sql_catalog import SqlFile

_SOURCE_LIMITATIONS = {
    "mypy": "A mypy cache does not contain default values, so most rules cannot run.",
    "catalog": "A catalog has no annotations, kinds or classes, so some rules cannot run.",
}


def audit(
    context: typer.Context,
    library: options.Library,
    version: Annotated[
        str | None,
        typer.Argument(
            metavar="[VERSION]",
            help=f"{options.RELEASE_HELP} Default: the newest loaded release, or else latest.",
        ),
    ] = None,
    rule: Annotated[
        list[str] | None,
        typer.Option("--rule", metavar="RULE", help="Run only this rule. Repeatable."),
    ] = None,
    source: options.Source = None,
    exclude: options.Exclude = None,
    accepted: options.Accepted = None,
    update_accepted: options.UpdateAccepted = False,
    reason: options.Reason = None,
    fail_on: options.FailOn = None,
    allow_incomplete: options.AllowIncomplete = False,
    format: options.RowFormat = Format.table,
) -> None:
    """List the inconsistencies within a release.

    What a maintainer is most likely to fix comes first.

    Example: sigmart audit scikit-learn 1.5.2
    """
    from sigmart.cli import checks
    from sigmart.workflows.arguments import exclude_patterns
    from sigmart.workflows.audit import COLUMNS, install_user_sql, obtain_audited
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_pipelines.releases import Release
    from sigmart_warehouse.analysis.audit import (
        audit_rules,
        audit_snapshots,
        failed_rules,
        require_stored_rules,
        select_rules,
    )
    from sigmart_warehouse.analysis.diagnostics import unread_parts
    from sigmart_warehouse.analysis.findings import to_rows
    from sigmart_warehouse.analysis.policy import Threshold, mark_accepted

    accepted_file = checks.AcceptedFile.from_options(accepted, update_accepted, reason)
    entries, home = accepted_file.entries, configured_home(context.obj.root)
    with progress_bar() as progress:
        install_user_sql(home, progress)
        rules = select_rules(home, rule or ())
        threshold = Threshold.parse(fail_on, audit_rules(home), allow_incomplete=allow_incomplete)
        snapshots = obtain_audited(home, library, version, source, progress)
    require_stored_rules(home, rule or ())
    ids = [snapshot.snapshot_id for snapshot in snapshots]
    everything = audit_snapshots(home, ids, exclude_patterns(home, exclude))
    everything = mark_accepted(everything, entries)
    everything = accepted_file.update(everything, lambda finding: finding.rule in rules)
    release = Release(snapshots[0], version)
    findings = [finding for finding in everything if finding.rule in rules]

    if format in (Format.table, Format.markdown):
        unaccepted = [finding for finding in findings if not finding.accepted]
        rows = Rows([*COLUMNS[:5], "location"], [_table_row(row, release) for row in unaccepted])
    else:
        rows = to_rows(findings, COLUMNS)
    if rows.values or format is not Format.table:
        print_rows(rows, format)
    others = [snapshot.label for snapshot in snapshots[1:]]
    _summarize(" and ".join([release.label, *others]), findings, audit_rules(home))
    for limited in sorted(_SOURCE_LIMITATIONS.keys() & {snapshot.source for snapshot in snapshots}):
        say(_SOURCE_LIMITATIONS[limited])
    checks.warn_of_unused([entry for entry in entries if not entry.change], everything)
    unchecked = unread_parts(home, snapshots, exclude_patterns(home, exclude))
    checks.exit_if_failed(threshold, findings, unchecked + ([] if rule else failed_rules(home)))


def _table_row(finding: "AuditFinding", release: "Release") -> tuple[str, ...]:
    cells = finding.rule, finding.severity, finding.name, finding.param or "", finding.evidence
    return *cells, release.locate(finding.file, finding.line)


def _summarize(label: str, findings: "list[AuditFinding]", rules: "dict[str, SqlFile]") -> None:
    counts = Counter(finding.rule for finding in findings if not finding.accepted)
    total = counts.total()
    accepted = f", and {len(findings) - total} accepted" if len(findings) > total else ""
    say(f"{label}: {pluralize(total, 'finding')}{accepted}.")
    for rule, count in counts.items():
        say(f"{count:5} {rule}: {rules[rule].fields.get('remedy', rules[rule].summary)}")


COMMANDS = [audit]
