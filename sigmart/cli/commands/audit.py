"""sigmart audit"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import checks, options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, progress_bar, say
from sigmart_warehouse.analysis.findings import AuditFinding, to_rows
from sigmart_warehouse.analysis.policy import Threshold
from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    from sigmart_pipelines.releases import Release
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
    from sigmart.api.audit import COLUMNS, run_audit

    accepted_file = checks.AcceptedFile.from_options(accepted, update_accepted, reason)
    entries = accepted_file.entries
    with progress_bar() as progress:
        found = run_audit(
            context.obj.root, library, version, rule, source, exclude, entries, progress
        )
    threshold = Threshold.parse(fail_on, found.rules, allow_incomplete=allow_incomplete)
    everything = accepted_file.update(found.findings, lambda one: one.rule in found.selected)
    findings = [finding for finding in everything if finding.rule in found.selected]
    release = found.releases[0]

    if format in (Format.table, Format.markdown):
        unaccepted = [finding for finding in findings if not finding.accepted]
        rows = Rows([*COLUMNS[:5], "location"], [_table_row(row, release) for row in unaccepted])
    else:
        rows = to_rows(findings, COLUMNS)
    if rows.values or format is not Format.table:
        print_rows(rows, format)
    _summarize(" and ".join(part.label for part in found.releases), findings, found.rules)
    for limited in sorted(
        {part.snapshot.source for part in found.releases} & {*_SOURCE_LIMITATIONS}
    ):
        say(_SOURCE_LIMITATIONS[limited])
    checks.warn_of_unused([entry for entry in entries if not entry.change], everything)
    checks.exit_if_failed(threshold, findings, found.unchecked)


def _table_row(finding: AuditFinding, release: "Release") -> tuple[str, ...]:
    cells = finding.rule, finding.severity, finding.name, finding.param or "", finding.evidence
    return *cells, release.locate(finding.file, finding.line)


def _summarize(label: str, findings: list[AuditFinding], rules: "dict[str, SqlFile]") -> None:
    counts = Counter(finding.rule for finding in findings if not finding.accepted)
    total = counts.total()
    accepted = f", and {len(findings) - total} accepted" if len(findings) > total else ""
    say(f"{label}: {pluralize(total, 'finding')}{accepted}.")
    for rule, count in counts.items():
        say(f"{count:5} {rule}: {rules[rule].fields.get('remedy', rules[rule].summary)}")


COMMANDS = [audit]
