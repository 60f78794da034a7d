"""sigmart diff"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, progress_bar, say
from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    from sigmart.workflows.diff import Comparison
    from sigmart_warehouse.analysis.findings import Change

_TABLE_COLUMNS = ["severity", "change", "name", "param", "old", "new", "note"]


def diff(
    context: typer.Context,
    library: options.Library,
    old: Annotated[
        str, typer.Argument(metavar="OLD", help=f"The older release. {options.RELEASE_HELP}")
    ],
    new: Annotated[
        str,
        typer.Argument(
            metavar="NEW", help="The newer release, in any of the forms that OLD takes."
        ),
    ],
    all: Annotated[
        bool,
        typer.Option("--all", help="Also list the changes of severity info, and accepted ones."),
    ] = False,
    source: options.Source = None,
    exclude: options.Exclude = None,
    accepted: options.Accepted = None,
    fail_on: options.FailOn = None,
    format: options.RowFormat = Format.table,
) -> None:
    """List what changed between two releases.

    Example: sigmart diff scikit-learn 1.3.2 1.5.2
    """
    from sigmart.cli import checks
    from sigmart.workflows.diff import COLUMNS, compare
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.analysis.diagnostics import unreadable_modules
    from sigmart_warehouse.analysis.diff import change_kinds
    from sigmart_warehouse.analysis.findings import to_rows
    from sigmart_warehouse.analysis.policy import Threshold, read_accepted

    threshold = Threshold.parse(fail_on, [*change_kinds(), checks.UNREADABLE])
    entries, home = read_accepted(accepted), configured_home(context.obj.root)
    with progress_bar() as progress:
        comparison = compare(home, library, old, new, source, exclude, entries, progress)
    if comparison.old == comparison.new:
        say(f"Both sides have the content of {comparison.old.label}")
    else:
        say(f"Comparing {comparison.old.label} with {comparison.new.label}")
    # A row that fails the check is shown, whatever its severity.
    shown = [
        change
        for change in comparison.changes
        if all or change.is_shown_by_default or threshold.is_met_by(change)
    ]
    if format in (Format.csv, Format.json):
        print_rows(to_rows(shown, COLUMNS), format)
    elif shown:
        print_rows(Rows(_TABLE_COLUMNS, [_table_row(finding) for finding in shown]), format)
    unread = unreadable_modules(home, [comparison.old.snapshot_id, comparison.new.snapshot_id])
    _summarize(comparison, all, unread)
    checks.warn_of_unread(home, comparison.old, comparison.new)
    checks.warn_of_unused([entry for entry in entries if not entry.rule], comparison.changes)
    checks.exit_if_failed(threshold, comparison.changes)
    checks.exit_if_unread(home, threshold, comparison.new, exclude)


def _table_row(finding: "Change") -> tuple[str, ...]:
    others = len(finding.names) - 1
    notes = [
        finding.note,
        pluralize(others, "more name") if others else None,
        finding.accepted and f"accepted: {finding.accepted}",
    ]
    cells = {**vars(finding), "note": "; ".join(filter(None, notes))}
    return tuple(cells[key] or "" for key in _TABLE_COLUMNS)


def _summarize(comparison: "Comparison", everything: bool, unread: list[str]) -> None:
    old, new, findings = comparison
    open_findings = [finding for finding in findings if not finding.accepted]
    counts = Counter(finding.severity for finding in open_findings)
    counts["accepted"] = len(findings) - len(open_findings)
    parts = [f"{counts[severity]} {severity}" for severity in ("breaking", "silent", "info")]
    parts += [f"{counts['accepted']} accepted"] * bool(counts["accepted"])
    has_hidden = not everything and any(not change.is_shown_by_default for change in findings)
    hint = " --all shows every row." if has_hidden else ""
    nothing = "No changes in the modules that were compared." if unread else "No changes."
    say(f"{', '.join(parts)}.{hint}" if findings else nothing)
    if unread:
        more = f" and {len(unread) - 5} more" * (len(unread) > 5)
        say(
            f"Not compared, as they could not be read: {', '.join(unread[:5])}{more}. "
            "Only --fail-on unreadable_module fails on that."
        )
    if unproven := sum(not finding.is_proven for finding in open_findings):
        say(f"To check by hand: {unproven} of the info rows, which are not proven.")
    if "mypy" in (old.source, new.source):
        say("A mypy cache does not contain default values, so they were not compared.")
    if old.source != new.source:
        say("The sources differ, so annotations and deprecations were not compared.")


COMMANDS = [diff]
