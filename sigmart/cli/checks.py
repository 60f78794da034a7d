"""The ending that `diff`, `audit` and `impact` share as checks in CI."""

from collections.abc import Sequence

import typer

from sigmart.api.checks import Words, excluded
from sigmart.cli.output.terminal import counted, say, warn
from sigmart_warehouse.analysis.policy import Acceptance, Finding, Threshold, is_within, unused
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.query.query import Query, literal
from sigmart_warehouse.query.selection import Release

UNREADABLE = "unreadable_module"  # a word for --fail-on, beside the kinds of finding


def warn_of_unused(accepted: Sequence[Acceptance], findings: Sequence[Finding]) -> None:
    for entry in unused(accepted, findings):
        what = " ".join(filter(None, [entry.name, entry.param, entry.change or entry.rule]))
        warn([f"the accepted entry for {what} matches nothing."])


def warn_of_unread(home: Home, *releases: Release) -> None:
    """A check says little of a file that could not be read, so a checkout's are named."""
    for release in releases:
        if release.source == "source" and release.version is None:
            problems = Query(
                "SELECT origin || ': ' || message FROM diagnostics WHERE severity = 'warning' "
                f"AND snapshot_id = {literal(release.snapshot_id)} ORDER BY origin"
            )
            messages = [message for (message,) in problems.rows(home).values]
            warn(messages, "`sigmart sql diagnostics` lists them all")


def unread_modules(home: Home, *releases: Release) -> list[str]:
    ids = ", ".join(literal(each.snapshot_id) for each in releases)
    unread = Query(
        "SELECT DISTINCT module FROM diagnostics JOIN modules USING (snapshot_id, module) "
        f"WHERE code = 'unreadable_module' AND NOT is_read AND snapshot_id IN ({ids}) "
        "ORDER BY module"
    )
    return [module for (module,) in unread.rows(home).values]


def exit_if_unread(home: Home, threshold: Threshold, release: Release, exclude: Words) -> None:
    if UNREADABLE in threshold.kinds:
        patterns = excluded(home, exclude)
        if unread := [e for e in unread_modules(home, release) if not is_within(e, patterns)]:
            say(f"Failed: {counted(len(unread), 'module')} could not be read.")
            raise typer.Exit(1)


def exit_if_failed(threshold: Threshold, findings: Sequence[Finding]) -> None:
    if failures := threshold.failures(findings):
        say(f"Failed: --fail-on is met by {len(failures)} of the findings.")
        raise typer.Exit(1)
