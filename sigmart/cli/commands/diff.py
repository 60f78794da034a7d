"""sigmart diff"""

from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, progress_bar, say

if TYPE_CHECKING:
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
    from sigmart.api.diff import compare
    from sigmart.cli import checks
    from sigmart.cli.output.diff_reports import print_changes, summarize
    from sigmart_warehouse.analysis.diff import change_kinds
    from sigmart_warehouse.analysis.policy import Threshold

    threshold = Threshold.parse(fail_on, change_kinds(), allow_incomplete=allow_incomplete)
    accepted_file = checks.AcceptedFile.from_options(accepted, update_accepted, reason)
    entries, home = accepted_file.entries, context.obj.root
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
    print_changes(shown, comparison, format, group=group)
    summarize(comparison, all)
    checks.warn_of_unused([entry for entry in entries if not entry.rule], comparison.changes)
    checks.exit_if_failed(threshold, comparison.changes, comparison.unchecked)


COMMANDS = [diff]
