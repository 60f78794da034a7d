"""sigmart impact, sigmart usage"""

import os
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, progress_bar, say, warn

if TYPE_CHECKING:
    from sigmart_impact.assessment import Assessment
    from sigmart_impact.fixes.planning import FixPlan
    from sigmart_warehouse.analysis.findings import ImpactFinding


class ImpactFormat(StrEnum):
    """The output formats of `impact`."""

    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    sarif = "sarif"
    github = "github"


def impact(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH...", help="Python files, notebooks or folders. Default: ."),
    ] = None,
    upgrade: Annotated[
        list[Any] | None,
        typer.Option(
            metavar="LIBRARY OLD NEW",
            help="The library, its old version and its new version. Repeatable.",
        ),
    ] = None,
    lock: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="OLD_FILE NEW_FILE",
            help="Two lock or requirements files: check every library whose version differs. "
            "One may be a pipe, or - for standard input.",
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="REF",
            help="Check the versions that changed since the code branched off from this git "
            "branch, tag or commit.",
        ),
    ] = None,
    deprecated: Annotated[
        bool,
        typer.Option(
            "--deprecated",
            help="List the uses of what is deprecated: in the releases in use, or in the target "
            "of --upgrade, --lock or --base.",
        ),
    ] = False,
    exclude: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Leave out files (tests, '*_pb2.py') or a library's names (torch, "
            "'pandas.io*'). Repeatable.",
        ),
    ] = None,
    all: Annotated[
        bool,
        typer.Option(
            "--all",
            help="Also list the info findings: deprecations, and what is unlikely to matter.",
        ),
    ] = False,
    accepted: options.Accepted = None,
    update_accepted: options.UpdateAccepted = False,
    reason: options.Reason = None,
    fail_on: options.FailOn = None,
    allow_incomplete: options.AllowIncomplete = False,
    format: Annotated[
        ImpactFormat, typer.Option(help="How to print the rows.")
    ] = ImpactFormat.table,
    summary_file: Annotated[
        Path | None,
        typer.Option(
            "--summary", metavar="FILE", help="Also append the report to this file, as Markdown."
        ),
    ] = None,
    diff: Annotated[
        bool,
        typer.Option("--diff", help="Print the edits that are proven to be needed, as a patch."),
    ] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Apply those edits, and list the findings that remain.")
    ] = False,
    unsafe_fixes: Annotated[
        bool,
        typer.Option(
            "--unsafe-fixes",
            help="With --fix or --diff, also make the edits that are not proven to be needed and "
            "right.",
        ),
    ] = False,
    unresolved: Annotated[
        bool,
        typer.Option("--unresolved", help="List the calls that could not be resolved instead."),
    ] = False,
) -> None:
    """List your lines that an upgrade breaks or silently changes.

    With only a path, it compares each library that the code imports with its latest release.

    Example: sigmart impact src --upgrade pandas 1.5.3 2.2.3
    """
    from sigmart.api.impact import assess
    from sigmart.cli.checks import AcceptedFile, exit_if_failed
    from sigmart.cli.output import impact_reports
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.analysis.diff import change_kinds
    from sigmart_warehouse.analysis.findings import DEPRECATIONS, IMPACT_CHANGES, LIKELY
    from sigmart_warehouse.analysis.policy import Threshold

    if diff + fix + unresolved > 1:
        raise typer.BadParameter("Pass only one of --diff, --fix and --unresolved.")
    if unsafe_fixes and not (diff or fix):
        raise typer.BadParameter("Pass --unsafe-fixes together with --fix or --diff.")
    if update_accepted and (diff or fix or unresolved):
        raise typer.BadParameter("Pass --update-accepted without --diff, --fix or --unresolved.")
    if unresolved and format in (ImpactFormat.sarif, ImpactFormat.github):
        raise typer.BadParameter("--unresolved is printed as table, csv, json or markdown.")
    threshold = Threshold.parse(
        fail_on, [*change_kinds(), *IMPACT_CHANGES, LIKELY], allow_incomplete=allow_incomplete
    )
    if LIKELY in threshold.kinds:
        threshold = replace(threshold, severities=threshold.severities | {"breaking"})
    if "deprecated" in threshold.kinds:
        threshold = replace(threshold, kinds=threshold.kinds.union(DEPRECATIONS))
    accepted_file = AcceptedFile.from_options(accepted, update_accepted, reason)
    entries, home = accepted_file.entries, configured_home(context.obj.root)
    paths = paths or ["."]
    if base == "HEAD" and "PRE_COMMIT_FROM_REF" in os.environ:
        # Before a push the bump is already committed, and pre-commit names the pushed range.
        base = f"{os.environ['PRE_COMMIT_FROM_REF']}...{os.environ.get('PRE_COMMIT_TO_REF', '')}"
    with progress_bar() as progress:
        result = assess(
            home,
            paths,
            upgrade,
            lock,
            entries,
            progress,
            base=base,
            deprecated=deprecated,
            exclude=exclude,
        )

    def is_shown(finding: "ImpactFinding") -> bool:
        return finding.is_shown(all, deprecated) or threshold.is_met_by(finding)

    found = remaining = result.findings = accepted_file.update(result.findings, is_shown)
    summary = impact_reports.summarize(result, all, deprecated)
    libraries, unchecked = result.describe_entries(), result.unchecked
    problems = [*(f"not checked: {part}" for part in unchecked), *result.warnings]
    if diff or fix:
        remaining = _edit(result, result.plan_fixes(paths, unsafe=unsafe_fixes), summary, fix)
        found = remaining if fix else found
    report = impact_reports.Report(list(filter(is_shown, remaining)), libraries, summary, problems)
    if summary_file:
        report.append_to(summary_file)
    if unresolved:
        print_rows(result.unresolved_calls(), Format(format))
    else:
        with redirect_stdout(sys.stderr if diff else sys.stdout):  # the patch must stand alone
            report.show(format)
    warn(result.warnings, "--format sarif lists them all")
    for line in [*libraries * (unresolved or format is not ImpactFormat.table), *summary]:
        say(line)
    has_failures = bool(result.plan.failures) and not allow_incomplete
    if has_failures and not (result.plan.has_checked or found):
        warn([f"not checked: {part}" for part in unchecked])
        raise typer.Exit(2)
    exit_if_failed(threshold, found, unchecked)
    if has_failures:
        raise typer.Exit(1)


def _edit(
    result: "Assessment", plan: "FixPlan", summary: list[str], writes: bool
) -> "list[ImpactFinding]":
    """Print or apply the edits, add them to the summary, and return the findings that remain."""
    if writes:
        notice = "was edited in place, and git has no copy of its earlier text."
        warn([f"{file} {notice}" for file in plan.write()])
    else:
        sys.stdout.buffer.write(b"".join(change.diff() for change, _ in plan.changes))
        sys.stdout.buffer.flush()
    fixed, refusals = plan.fixed, plan.refusals
    summary.append(
        f"{'Fixed' if writes else 'The patch fixes'} {pluralize(len(fixed), 'finding')} in "
        f"{pluralize(len(plan.changes), 'file')}. Left for you: {len(refusals):,}."
    )
    return [
        replace(finding, message=f"{finding.message} Not fixed: {refusals[finding.finding]}.")
        if finding.finding in refusals and finding.section != "info"
        else finding
        for finding in result.findings
        if finding.finding not in fixed or finding.section == "info" or finding.accepted
    ]


def usage(
    context: typer.Context,
    paths: options.Paths,
    against: Annotated[
        tuple[str, str],
        typer.Option(metavar="LIBRARY VERSION", help="The release that the code uses."),
    ],
    keep_strings: Annotated[
        bool,
        typer.Option(
            "--keep-strings",
            help="Also store string arguments that are neither a default nor an accepted value. "
            "They may be passwords or keys.",
        ),
    ] = False,
) -> None:
    """Load your calls to a library, to see which defaults they set.

    Example: sigmart usage src --against torch 2.6.0
    """
    from sigmart.api.usage import load_usage
    from sigmart.cli.output.impact_reports import describe_calls
    from sigmart_pipelines.config.settings import configured_home

    home = configured_home(context.obj.root)
    with progress_bar() as progress:
        totals, warnings = load_usage(home, paths, *against, progress, keep_strings)
    warn(warnings)
    [row] = totals.to_dicts()
    calls = [row[f"{kind}_calls"] for kind in ("library", "other", "unresolved")]
    say(f"Loaded {row['project']} against {row['library']} {row['version']}.")
    say(f"Found {pluralize(row['files'], 'file')}. {describe_calls(row['library'], *calls)}")
    say(f"Next: sigmart sql param_usage library={row['library']}")


COMMANDS = [impact, usage]
