"""sigmart audit"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, counted, print_rows, progress_bar, say
from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    from sigmart_warehouse.analysis.policy import Finding

_BLIND_SPOTS = {
    "mypy": "A mypy cache does not tell the values of defaults, so most rules cannot apply.",
    "catalog": "A catalog does not tell annotations, kinds or classes, so some rules cannot apply.",
}


def audit(
    context: typer.Context,
    library: options.Library,
    version: Annotated[
        str | None,
        typer.Argument(
            metavar="[VERSION]",
            help=f"{options.RELEASE_HELP} Default: the newest that is loaded, or else latest.",
        ),
    ] = None,
    rule: Annotated[
        list[str] | None, typer.Option("--rule", metavar="RULE", help="Only this rule. Repeatable.")
    ] = None,
    source: options.Source = None,
    exclude: options.Exclude = None,
    accepted: options.Accepted = None,
    fail_on: options.FailOn = None,
    format: options.RowFormat = Format.table,
) -> None:
    """List the inconsistencies within a release, best first.

    Example: sigmart audit scikit-learn 1.5.2
    """
    from sigmart.api import auditing
    from sigmart.cli import checks
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.analysis.policy import Threshold, mark_accepted, read_accepted

    chosen = auditing.chosen_rules(rule)
    threshold = Threshold.parse(fail_on, [*auditing.rules(), checks.UNREADABLE])
    entries, home = read_accepted(accepted), configured_home(context.obj.root)
    with progress_bar() as progress:
        release = auditing.audited_release(home, library, version, source, progress)
    auditing.require_rules(home, rule)
    everything = mark_accepted(auditing.findings_of(home, release, exclude), entries)
    found = [each for each in everything if each["rule"] in chosen]

    if format in (Format.table, Format.markdown):
        columns = list(auditing.COLUMNS[:5])
        shown = [{**e, "param": e["param"] or ""} for e in found if not e["accepted"]]
    else:
        columns, shown = list(auditing.COLUMNS), found
    if shown or format is not Format.table:
        print_rows(Rows(columns, [tuple(map(each.get, columns)) for each in shown]), format)
    _summarize(release.label, found)
    if release.source in _BLIND_SPOTS:
        say(_BLIND_SPOTS[release.source])
    checks.warn_of_unread(home, release)
    checks.warn_of_unused([each for each in entries if not each.change], everything)
    checks.exit_if_failed(threshold, found)
    checks.exit_if_unread(home, threshold, release, exclude)


def _summarize(label: str, found: "list[Finding]") -> None:
    from sigmart.api.auditing import rules

    counts = Counter(each["rule"] for each in found if not each["accepted"])
    total = counts.total()
    accepted = f", and {len(found) - total} accepted" if len(found) > total else ""
    say(f"{label}: {counted(total, 'finding')}{accepted}.")
    for rule, count in counts.items():
        say(f"{count:5} {rule}: {rules()[rule].fields['remedy']}")


COMMANDS = [audit]
