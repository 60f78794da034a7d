"""sigmart impact, sigmart usage"""

from collections import Counter
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli.checks import Accepted, FailOn, exit_if_failed
from sigmart.cli.terminal import Format, print_rows, progress_bar, say
from sigmart_warehouse.formats import Rows

if TYPE_CHECKING:
    from sigmart.api.impact import Assessment
    from sigmart_warehouse.findings import Finding

_MAX_WARNINGS = 20
Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Python files, notebooks or folders.")
]


class ImpactFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    sarif = "sarif"
    github = "github"


def impact(
    context: typer.Context,
    paths: Paths,
    upgrade: Annotated[
        tuple[str, str, str] | None,
        typer.Option(metavar="LIBRARY OLD NEW", help="The library and its two releases."),
    ] = None,
    lock: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="OLD NEW", help="Two lock or requirements files: check every bumped library."
        ),
    ] = None,
    all: Annotated[
        bool, typer.Option("--all", help="Add what is not certain, and deprecations.")
    ] = False,
    accepted: Accepted = None,
    fail_on: FailOn = None,
    format: Annotated[
        ImpactFormat, typer.Option("--format", help="How to print the findings.")
    ] = ImpactFormat.table,
) -> None:
    """List the lines of your code that an upgrade breaks or silently changes.

    Example: sigmart impact src --upgrade pandas 1.5.3 2.2.3
    """
    from sigmart.api.impact import assess
    from sigmart_warehouse import findings
    from sigmart_warehouse.changes import change_kinds

    threshold = findings.Threshold.parse(fail_on or (), findings.CHANGE_SEVERITIES, change_kinds())
    entries = findings.read_accepted(accepted) if accepted else []
    with progress_bar() as progress:
        result = assess(context.obj, paths, upgrade, lock, progress)
    found = findings.mark_accepted(result.findings, entries)
    failing = threshold.failures(found)
    shown = [each for each in found if all or each["severity"] != "info" or each in failing]
    summary = _summary(result, found, all)
    problems = [*result.plan.failures, *result.plan.warnings, *map(str, result.scan.skipped)]
    _print(shown, format, summary, problems, bool(accepted))
    _warn(problems)
    for line in summary:
        say(line)
    if result.plan.failures and not (result.plan.upgrades or result.plan.unused):
        raise typer.Exit(2)
    exit_if_failed(threshold, found)
    if result.plan.failures:
        raise typer.Exit(1)


def _print(
    found: "list[Finding]",
    format: ImpactFormat,
    summary: list[str],
    problems: list[str],
    has_accepted: bool,
) -> None:
    from sigmart.api.impact import COLUMNS
    from sigmart.cli import impact_reports, sarif

    open_findings = [each for each in found if not each["accepted"]]
    if format is ImpactFormat.table:
        print(impact_reports.to_text(open_findings), end="")
    elif format is ImpactFormat.markdown:
        print(impact_reports.to_comment(open_findings, summary, problems), end="")
    elif format is ImpactFormat.github:
        print(impact_reports.to_annotations(open_findings), end="")
    elif format is ImpactFormat.sarif:
        print(sarif.to_sarif(open_findings, problems))
    else:
        columns = [*COLUMNS, *["accepted"] * has_accepted]
        print_rows(Rows(columns, [tuple(map(e.get, columns)) for e in found]), Format(format))


def _summary(result: "Assessment", found: "list[Finding]", shows_info: bool) -> list[str]:
    plan, calls = result.plan, result.scan.calls
    lines = [f"Compared {each.old.label} with {each.new.label}." for each in plan.upgrades]
    if plan.unused:
        lines.append(f"Bumped, but not used in this code: {', '.join(plan.unused)}.")
    if not plan.upgrades:
        return lines or ["No library was checked." if plan.failures else "No library is bumped."]
    libraries = ", ".join(each.old.library for each in plan.upgrades)
    lines.append(_coverage(result.scan.files, libraries, {str(k): n for k, n in calls.items()}))
    counts = Counter("accepted" if each["accepted"] else each["severity"] for each in found)
    parts = [f"{counts['breaking']} breaking", f"{counts['silent']} silent"]
    parts += [f"{counts['accepted']} accepted"] * bool(counts["accepted"])
    parts += [f"{result.ignored} ignored by a comment"] * bool(result.ignored)
    lines.append(f"{', '.join(parts)}.")
    if doubtful := sum(bool(each["doubt"]) and not each["accepted"] for each in found):
        hint = "" if shows_info else "; --all lists them"
        lines[-1] += f" {doubtful} more could not be proven and should be checked{hint}."
    return lines


def _coverage(files: int, libraries: str, calls: dict[str, int]) -> str:
    resolved, other, unresolved = (calls.get(e, 0) for e in ("library", "other", "unresolved"))
    return (
        f"Scanned {files:,} file{'s' * (files != 1)}. Calls: {resolved:,} resolved to {libraries}, "
        f"{other:,} to other code, {unresolved:,} not resolved."
    )


def _warn(problems: list[str]) -> None:
    for problem in problems[:_MAX_WARNINGS]:
        say(f"warning: {problem}")
    if len(problems) > _MAX_WARNINGS:
        say(f"warning: and {len(problems) - _MAX_WARNINGS} more; --format sarif lists them all.")


def usage(
    context: typer.Context,
    paths: Paths,
    against: Annotated[
        tuple[str, str], typer.Option(metavar="LIBRARY VERSION", help="The release that it uses.")
    ],
) -> None:
    """Load your code's calls to a library, to see what is set and what is left at its default.

    Example: sigmart usage src --against torch 2.6.0
    """
    from sigmart.api.usage import load_usage

    with progress_bar() as progress:
        totals, warnings = load_usage(context.obj, paths, *against, progress)
    _warn(warnings)
    [row] = totals.rows(context.obj).records()
    calls = {kind: row[f"{kind}_calls"] for kind in ("library", "other", "unresolved")}
    say(f"Loaded {row['project']} against {row['library']} {row['version']}.")
    say(_coverage(row["files"], row["library"], calls))
    say(f"Next: sigmart sql param_usage library={row['library']}")


COMMANDS = [impact, usage]
