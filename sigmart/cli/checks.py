"""The ending that `diff`, `audit` and `impact` share as checks in CI."""

from collections.abc import Sequence

import typer

from sigmart.cli.terminal import say, warn
from sigmart_warehouse.findings import Acceptance, Finding, Threshold, unused
from sigmart_warehouse.home import Home
from sigmart_warehouse.query import Query, literal
from sigmart_warehouse.releases import Release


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


def exit_if_failed(threshold: Threshold, findings: Sequence[Finding]) -> None:
    if failures := threshold.failures(findings):
        say(f"Failed: --fail-on is met by {len(failures)} of the findings.")
        raise typer.Exit(1)
