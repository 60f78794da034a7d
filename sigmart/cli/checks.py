"""The options and the ending that `diff`, `audit` and `impact` share as checks in CI."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli.terminal import say

if TYPE_CHECKING:
    from sigmart_warehouse.findings import Acceptance, Finding, Threshold
    from sigmart_warehouse.home import Home
    from sigmart_warehouse.releases import Release

FailOn = Annotated[
    list[str] | None,
    typer.Option(
        "--fail-on",
        metavar="SEVERITY",
        help="Exit with 1 on breaking, silent or info findings and worse, or on a kind by its "
        "name. Repeatable.",
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(
        "--exclude", metavar="PATTERN", help="Leave out a module, as in shop.beta*. Repeatable."
    ),
]
Accepted = Annotated[
    Path | None,
    typer.Option("--accepted", metavar="FILE", help="TOML file of findings that are accepted."),
]
Source = Annotated[
    str | None,
    typer.Option(
        "--source", metavar="S", help="Use only source, griffe, mypy or catalog snapshots."
    ),
]


def warn_of_unused(accepted: Sequence["Acceptance"], findings: Sequence["Finding"]) -> None:
    from sigmart_warehouse.findings import unused

    for entry in unused(accepted, findings):
        what = " ".join(filter(None, [entry.name, entry.param, entry.change or entry.rule]))
        say(f"warning: the accepted entry for {what} matches nothing.")


def warn_of_unread(home: "Home", *releases: "Release") -> None:
    """A check says little of a file that could not be read, so a checkout's are named."""
    from sigmart_warehouse.query import Query, literal

    for release in releases:
        if release.source == "source" and release.version is None:
            problems = Query(
                "SELECT origin, message FROM diagnostics WHERE severity = 'warning' "
                f"AND snapshot_id = {literal(release.snapshot_id)} ORDER BY origin",
                max_rows=10,
            )
            for origin, message in problems.rows(home).values:
                say(f"warning: {origin}: {message}")


def exit_if_failed(threshold: "Threshold", findings: Sequence["Finding"]) -> None:
    if failures := threshold.failures(findings):
        say(f"Failed: --fail-on is met by {len(failures)} of the findings.")
        raise typer.Exit(1)
