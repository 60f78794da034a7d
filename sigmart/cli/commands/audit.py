"""sigmart audit"""

from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, progress_bar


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
    from sigmart.api.audit import run_audit
    from sigmart.cli import checks
    from sigmart.cli.output.audit_reports import print_audit
    from sigmart_warehouse.analysis.policy import Threshold

    accepted_file = checks.AcceptedFile.from_options(accepted, update_accepted, reason)
    entries = accepted_file.entries
    with progress_bar() as progress:
        found = run_audit(
            context.obj.root, library, version, rule, source, exclude, entries, progress
        )
    threshold = Threshold.parse(fail_on, found.rules, allow_incomplete=allow_incomplete)
    everything = accepted_file.update(found.findings, lambda one: one.rule in found.selected)
    findings = [finding for finding in everything if finding.rule in found.selected]
    print_audit(found, findings, format)
    checks.warn_of_unused([entry for entry in entries if not entry.change], everything)
    checks.exit_if_failed(threshold, findings, found.unchecked)


COMMANDS = [audit]
