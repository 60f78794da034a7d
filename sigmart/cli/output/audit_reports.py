"""An audit for people: a row for each finding, and a count for each rule."""

from collections import Counter
from collections.abc import Sequence

from sigmart.api.audit import COLUMNS, Audit
from sigmart.cli.output.terminal import Format, pluralize, print_rows, say
from sigmart_warehouse.analysis.findings import AuditFinding, to_rows
from sigmart_warehouse.core.formats import Rows

_SOURCE_LIMITATIONS = {
    "mypy": "A mypy cache does not contain default values, so most rules cannot run.",
    "catalog": "A catalog has no annotations, kinds or classes, so some rules cannot run.",
}


def print_audit(audit: Audit, findings: Sequence[AuditFinding], format: Format) -> None:
    """Print the findings, and then what to do about each rule's."""
    unaccepted = [finding for finding in findings if not finding.accepted]
    if format in (Format.table, Format.markdown):
        rows = Rows([*COLUMNS[:5], "location"], [_row(audit, finding) for finding in unaccepted])
    else:
        rows = to_rows(findings, COLUMNS)
    if rows.values or format is not Format.table:
        print_rows(rows, format)
    label = " and ".join(part.label for part in audit.releases)
    accepted = len(findings) - len(unaccepted)
    also = f", and {accepted} accepted" if accepted else ""
    say(f"{label}: {pluralize(len(unaccepted), 'finding')}{also}.")
    for rule, count in Counter(finding.rule for finding in unaccepted).items():
        file = audit.rules[rule]
        say(f"{count:5} {rule}: {file.fields.get('remedy', file.summary)}")
    for source, limitation in _SOURCE_LIMITATIONS.items():
        if any(part.snapshot.source == source for part in audit.releases):
            say(limitation)


def _row(audit: Audit, finding: AuditFinding) -> tuple[str, ...]:
    cells = finding.rule, finding.severity, finding.name, finding.param or "", finding.evidence
    return *cells, audit.releases[0].locate(finding.file, finding.line)
