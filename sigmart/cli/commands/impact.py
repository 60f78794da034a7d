"""sigmart impact, sigmart usage"""

import sys
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, progress_bar, say, warn

if TYPE_CHECKING:
    from sigmart.workflows.upgrade.impact import Assessment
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
    paths: options.Paths,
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
            help="Check the versions that changed since this git branch, tag or commit.",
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
        typer.Option("--diff", help="Print the edits that keep today's behaviour, as a patch."),
    ] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Apply those edits, and list the findings that remain.")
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
    from sigmart.cli.checks import AcceptedFile, exit_if_failed
    from sigmart.workflows.upgrade.impact import assess
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.analysis.diff import change_kinds
    from sigmart_warehouse.analysis.findings import DEPRECATIONS, IMPACT_CHANGES, LIKELY
    from sigmart_warehouse.analysis.policy import Threshold

    if diff + fix + unresolved > 1:
        raise typer.BadParameter("Pass only one of --diff, --fix and --unresolved.")
    if update_accepted and (diff or fix or unresolved):
        raise typer.BadParameter("Pass --update-accepted without --diff, --fix or --unresolved.")
    if unresolved and format in (ImpactFormat.sarif, ImpactFormat.github):
        raise typer.BadParameter("--unresolved is printed as table, csv, json or markdown.")
    threshold = Threshold.parse(fail_on, [*change_kinds(), *IMPACT_CHANGES, LIKELY])
    if LIKELY in threshold.kinds:
        threshold = replace(threshold, severities=threshold.severities | {"breaking"})
    if "deprecated" in threshold.kinds:
        threshold = replace(threshold, kinds=threshold.kinds.union(DEPRECATIONS))
    accepted_file = AcceptedFile.from_options(accepted, update_accepted, reason)
    entries, home = accepted_file.entries, configured_home(context.obj.root)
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
    summary = _summary(result, all, deprecated)
    libraries = result.describe_libraries()
    if diff or fix:
        remaining = _edit(result, paths, summary, writes=fix)
        found = remaining if fix else found
    shown = list(filter(is_shown, remaining))
    if summary_file:
        _append(summary_file, _to_comment(shown, libraries + summary, result))
    if unresolved:
        print_rows(result.unresolved_calls(), Format(format))
    else:
        with redirect_stdout(sys.stderr if diff else sys.stdout):  # the patch must stand alone
            _print(shown, format, libraries, summary, result)
    # The lines for the libraries already say which were not checked.
    repeated = {line.replace(": not checked:", " was not checked:", 1) for line in libraries}
    warn(
        [line for line in result.problems if line not in repeated], "--format sarif lists them all"
    )
    for line in [*libraries * (unresolved or format is not ImpactFormat.table), *summary]:
        say(line)
    if result.plan.failures and not (result.plan.has_checked or found):
        raise typer.Exit(2)
    exit_if_failed(threshold, found)
    if result.plan.failures:
        raise typer.Exit(1)


def _edit(
    result: "Assessment", paths: list[str], summary: list[str], *, writes: bool
) -> "list[ImpactFinding]":
    """Print or apply the edits, add them to the summary, and return the findings that remain."""
    plan = result.plan_fixes(paths)
    if writes:
        plan.write()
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


def _print(
    found: "list[ImpactFinding]",
    format: ImpactFormat,
    libraries: list[str],
    summary: list[str],
    result: "Assessment",
) -> None:
    from sigmart.cli.output import impact_reports, sarif
    from sigmart.workflows.upgrade.impact import COLUMNS
    from sigmart_warehouse.analysis.findings import to_rows

    open_findings = [finding for finding in found if not finding.accepted]
    if format is ImpactFormat.table:
        print(impact_reports.to_text(open_findings, libraries), end="")
    elif format is ImpactFormat.markdown:
        print(_to_comment(found, libraries + summary, result), end="")
    elif format is ImpactFormat.github:
        print(impact_reports.to_annotations(open_findings), end="")
        warn(impact_reports.hidden_annotations(open_findings))
    elif format is ImpactFormat.sarif:
        problems = [*result.problems, *result.plan.unknown_imports]
        print(sarif.to_sarif(open_findings, problems, not result.plan.failures))
    else:
        print_rows(to_rows(found, COLUMNS), Format(format))


def _to_comment(found: "list[ImpactFinding]", notes: list[str], result: "Assessment") -> str:
    from sigmart.cli.output.impact_reports import to_comment

    open_findings = [finding for finding in found if not finding.accepted]
    return to_comment(open_findings, notes, result.problems)


def _append(path: Path, text: str) -> None:
    from sigmart_warehouse.core.errors import SigmartError

    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        cause = f"cannot be written ({error.strerror})"
        raise SigmartError(path, cause, "Give --summary another file.") from error


def _summary(result: "Assessment", shows_info: bool, shows_deprecated: bool) -> list[str]:
    from sigmart.cli.output.impact_reports import merge_causes
    from sigmart_warehouse.analysis.findings import DEPRECATIONS

    plan, calls, found = result.plan, result.scan.calls, result.findings
    lines = [f"Compared {upgrade.old.label} with {upgrade.new.label}." for upgrade in plan.upgrades]
    if plan.libraries:
        lines = []  # each has its own line
    if plan.unused:
        lines.append(f"Upgraded, but not used in this code: {', '.join(plan.unused)}.")
    if not plan.upgrades and not found:
        if plan.failures:
            return lines or ["No library was checked."] * (not plan.has_checked)
        if plan.is_discovered and not plan.libraries:
            return ["The code imports nothing but itself and the standard library."]
        return lines or ["No library changes its version."]
    libraries = ", ".join(dict.fromkeys(upgrade.old.library for upgrade in plan.upgrades))
    if plan.upgrades:
        lines.append(_coverage(result.scan.files, libraries, {str(k): n for k, n in calls.items()}))
    unaccepted = merge_causes([finding for finding in found if not finding.accepted])
    counts = Counter(finding.section for finding in unaccepted)
    parts = [f"{counts['breaking']} breaking"]
    parts += [f"{counts['likely']} likely to break"] * bool(counts["likely"])
    parts.append(f"{counts['silent']} silent")
    warned = {
        finding.finding
        for finding in found
        if finding.change in DEPRECATIONS and not finding.accepted
    }
    parts += [f"{len(warned)} deprecated"] * shows_deprecated
    accepted = sum(bool(finding.accepted) for finding in found)
    parts += [f"{accepted} accepted"] * bool(accepted)
    parts += [f"{result.ignored} ignored by a comment"] * bool(result.ignored)
    lines.append(f"{', '.join(parts)}.")
    if doubtful := sum(bool(finding.doubt) and finding.section == "info" for finding in unaccepted):
        hint = "" if shows_info else "; --all lists them"
        lines[-1] += f" {doubtful} more could not be proven, or may not matter{hint}."
    return lines


def _coverage(files: int, libraries: str, calls: dict[str, int]) -> str:
    resolved, other, unresolved = (
        calls.get(outcome, 0) for outcome in ("library", "other", "unresolved")
    )
    return (
        f"Scanned {pluralize(files, 'file')}. Calls: {resolved:,} resolved to {libraries}, "
        f"{other:,} to other code, {unresolved:,} not resolved."
    )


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
    from sigmart.workflows.usage import load_usage
    from sigmart_pipelines.config.settings import configured_home

    home = configured_home(context.obj.root)
    with progress_bar() as progress:
        totals, warnings = load_usage(home, paths, *against, progress, keep_strings)
    warn(warnings)
    [row] = totals.rows(home).records()
    calls = {kind: row[f"{kind}_calls"] for kind in ("library", "other", "unresolved")}
    say(f"Loaded {row['project']} against {row['library']} {row['version']}.")
    say(_coverage(row["files"], row["library"], calls))
    say(f"Next: sigmart sql param_usage library={row['library']}")


COMMANDS = [impact, usage]
