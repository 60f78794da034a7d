"""sigmart diff"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, print_rows, progress_bar, say

if TYPE_CHECKING:
    from sigmart.workflows.diff import Comparison
    from sigmart_warehouse.analysis.findings import Change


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
    group: Annotated[
        bool,
        typer.Option(help="In a table or Markdown, show the changes with one cause as one row."),
    ] = True,
    source: options.Source = None,
    exclude: options.Exclude = None,
    accepted: options.Accepted = None,
    update_accepted: options.UpdateAccepted = False,
    reason: options.Reason = None,
    fail_on: options.FailOn = None,
    allow_incomplete: options.AllowIncomplete = False,
    format: options.RowFormat = Format.table,
) -> None:
    """List what changed between two releases.

    Example: sigmart diff scikit-learn 1.3.2 1.5.2
    """
    from sigmart.cli import checks
    from sigmart.cli.output.diff_reports import to_table_rows
    from sigmart.workflows.arguments import exclude_patterns
    from sigmart.workflows.diff import COLUMNS, compare
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.analysis.diagnostics import unread_parts
    from sigmart_warehouse.analysis.diff import change_kinds
    from sigmart_warehouse.analysis.findings import to_rows
    from sigmart_warehouse.analysis.policy import Threshold
    from sigmart_warehouse.analysis.release_advice import group_by_cause

    threshold = Threshold.parse(fail_on, change_kinds(), allow_incomplete=allow_incomplete)
    accepted_file = checks.AcceptedFile.from_options(accepted, update_accepted, reason)
    entries, home = accepted_file.entries, configured_home(context.obj.root)
    with progress_bar() as progress:
        comparison = compare(home, library, old, new, source, exclude, entries, progress)
    before, after = comparison.old.snapshot, comparison.new.snapshot
    if before == after:
        say(f"Both sides have the content of {comparison.old.label}")
    else:
        say(f"Comparing {comparison.old.label} with {comparison.new.label}")

    def is_shown(change: "Change") -> bool:
        # A row that fails the check is shown, whatever its severity.
        return all or change.is_shown_by_default or threshold.is_met_by(change)

    comparison = comparison._replace(changes=accepted_file.update(comparison.changes, is_shown))
    shown = list(filter(is_shown, comparison.changes))
    if format in (Format.csv, Format.json):
        print_rows(to_rows(shown, COLUMNS), format)
    elif shown:
        groups = group_by_cause(shown) if group else [[change] for change in shown]
        print_rows(to_table_rows(groups, comparison), format)
        if len(groups) < len(shown):
            say(f"{len(shown)} changes are grouped by cause. --no-group lists each with its line.")
    unread = unread_parts(home, [before, after], exclude_patterns(home, exclude))
    _summarize(comparison, all, unread)
    checks.warn_of_unused([entry for entry in entries if not entry.rule], comparison.changes)
    checks.exit_if_failed(threshold, comparison.changes, unread)


def _summarize(comparison: "Comparison", everything: bool, unread: list[str]) -> None:
    from sigmart.cli.output.diff_reports import describe_bump, describe_removals

    old, new, findings = comparison.old.snapshot, comparison.new.snapshot, comparison.changes
    open_findings = [finding for finding in findings if not finding.accepted]
    counts = Counter(finding.severity for finding in open_findings)
    counts["accepted"] = len(findings) - len(open_findings)
    parts = [f"{counts[severity]} {severity}" for severity in ("breaking", "silent", "info")]
    parts += [f"{counts['accepted']} accepted"] * bool(counts["accepted"])
    has_hidden = not everything and any(not change.is_shown_by_default for change in findings)
    hint = " --all shows every row." if has_hidden else ""
    nothing = "No changes in the modules that were compared." if unread else "No changes."
    say(f"{', '.join(parts)}.{hint}" if findings else nothing)
    if unproven := sum(not finding.is_proven for finding in open_findings):
        say(f"To check by hand: {unproven} of the info rows, which are not proven.")
    if "mypy" in (old.source, new.source):
        say("A mypy cache does not contain default values, so they were not compared.")
    if old.source != new.source:
        say("The sources differ, so annotations and deprecations were not compared.")
    if removals := describe_removals(findings, comparison.old):
        say(removals)
    if findings or unread:
        say(describe_bump(comparison, unread))


COMMANDS = [diff]
