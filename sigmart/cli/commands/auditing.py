"""sigmart audit"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli.terminal import Format, FormatOption, print_rows, progress_bar, say
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.formats import Rows

if TYPE_CHECKING:
    from sigmart_warehouse.findings import Finding

_BLIND_SPOTS = {
    "mypy": "A mypy cache does not tell the values of defaults, so most rules cannot apply.",
    "catalog": "A catalog does not tell annotations, kinds or classes, so some rules cannot apply.",
}


def audit(
    context: typer.Context,
    library: Annotated[str, typer.Argument(help="Import or distribution name.")],
    version: Annotated[
        str | None,
        typer.Argument(help="A version, or a checkout's path. Default: the newest that is loaded."),
    ] = None,
    source: Annotated[str | None, typer.Option(help="source, griffe, mypy or catalog.")] = None,
    rule: Annotated[list[str] | None, typer.Option(help="Only this rule. Repeatable.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Leave out a module. Repeatable.")
    ] = None,
    accepted: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Findings that are accepted, with reasons.")
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="SEVERITY", help="Exit with 1 on this or worse, or on a named rule."),
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """List the inconsistencies within a release, best first.

    Example: sigmart audit scikit-learn 1.5.2
    """
    from sigmart.api.auditing import COLUMNS, audited_release, findings_of, rules
    from sigmart_warehouse import findings

    for name in sorted(set(rule or ()) - rules().keys()):
        raise SigmartError(
            "--rule", f"{name!r} is not known", f"Choose from: {', '.join(rules())}."
        )
    threshold = findings.Threshold.parse(fail_on or (), findings.CHANGE_SEVERITIES, rules())
    entries = findings.read_accepted(accepted) if accepted else []
    with progress_bar() as progress:
        release = audited_release(context.obj, library, version, source, progress)
    everything = findings.mark_accepted(findings_of(context.obj, release, exclude or ()), entries)
    found = [each for each in everything if not rule or each["rule"] in rule]

    if format in (Format.table, Format.markdown):
        columns = list(COLUMNS[:5])
        shown = [each for each in found if not each["accepted"]]
    else:
        columns, shown = [*COLUMNS, *["accepted"] * bool(accepted)], found
    if shown or format is not Format.table:
        print_rows(Rows(columns, [tuple(map(each.get, columns)) for each in shown]), format)
    _summarize(release.label, found)
    if release.source in _BLIND_SPOTS:
        say(_BLIND_SPOTS[release.source])
    for entry in findings.unused(entries, everything):
        say(f"warning: {accepted}: the entry for {entry.name} matches nothing.")
    if threshold.failures(found):
        raise typer.Exit(1)


def _summarize(label: str, found: "list[Finding]") -> None:
    from sigmart.api.auditing import rules

    counts = Counter(each["rule"] for each in found if not each["accepted"])
    total = counts.total()
    accepted = f", and {len(found) - total} accepted" if len(found) > total else ""
    say(f"{label}: {total} finding{'s' * (total != 1)}{accepted}.")
    for rule, count in counts.items():
        say(f"{count:5} {rule}: {rules()[rule].fields['remedy']}")


COMMANDS = [audit]
