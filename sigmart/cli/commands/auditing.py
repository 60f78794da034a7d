"""sigmart audit"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import checks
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
        typer.Argument(
            help="A version, latest, or a checkout's path. Default: the newest that is loaded, "
            "or else latest."
        ),
    ] = None,
    rule: Annotated[list[str] | None, typer.Option(help="Only this rule. Repeatable.")] = None,
    source: checks.Source = None,
    fail_on: checks.FailOn = None,
    exclude: checks.Exclude = None,
    accepted: checks.Accepted = None,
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
        columns, shown = list(COLUMNS), found
    if shown or format is not Format.table:
        print_rows(Rows(columns, [tuple(map(each.get, columns)) for each in shown]), format)
    _summarize(release.label, found)
    if release.source in _BLIND_SPOTS:
        say(_BLIND_SPOTS[release.source])
    checks.warn_of_unread(context.obj, release)
    checks.warn_of_unused([each for each in entries if not each.change], everything)
    checks.exit_if_failed(threshold, found)


def _summarize(label: str, found: "list[Finding]") -> None:
    from sigmart.api.auditing import rules

    counts = Counter(each["rule"] for each in found if not each["accepted"])
    total = counts.total()
    accepted = f", and {len(found) - total} accepted" if len(found) > total else ""
    say(f"{label}: {total} finding{'s' * (total != 1)}{accepted}.")
    for rule, count in counts.items():
        say(f"{count:5} {rule}: {rules()[rule].fields['remedy']}")


COMMANDS = [audit]
