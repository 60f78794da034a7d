"""sigmart run"""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli.terminal import print_rows, progress_bar, say
from sigmart_warehouse.formats import Rows

if TYPE_CHECKING:
    from sigmart_pipelines.summary import Summary

_MAX_WARNINGS = 10
_COLUMNS = ["outcome", "library", "version", "source", "callables", "params", "defaults", "origin"]


def run(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Default: the inputs in sigmart.toml."),
    ] = None,
    library: Annotated[str | None, typer.Option(help="Keep only this library.")] = None,
    version: Annotated[str | None, typer.Option(help="The release that the input shows.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Load the bundled sample.")] = False,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: all cores.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask scheduler's cluster.")
    ] = None,
) -> None:
    """Load releases, dumps, wheels, folders or the pins of a lock file into the warehouse.

    Example: sigmart run scikit-learn==1.5.2 'pandas>=2.0' requirements.txt .mypy_cache
    """
    from sigmart.api.loading import load

    with progress_bar() as progress:
        summary = load(
            context.obj, tuple(inputs or ()), library, version, sample, workers, progress, scheduler
        )
    report(summary)
    if summary.changes:
        say(f"Published {context.obj.database}")
    elif summary.is_published:
        say("Nothing changed in the lake; the warehouse was brought up to date with it.")
    elif summary.admissions:
        say("Nothing changed: the warehouse is up to date.")
    if summary.rejected:
        raise typer.Exit(1 if summary.admissions else 2)


def report(summary: "Summary") -> None:
    """The closing summary of a run."""
    from sigmart.api.loading import outcome_rows

    if summary.changes:
        rows = outcome_rows(summary).records()
        for row in rows:
            row.update(version=row["version"] or "-", origin=_shortest(row["origin"]))
        values = [tuple(row[name] for name in _COLUMNS) for row in rows]
        print_rows(Rows(_COLUMNS, values), file=sys.stderr)
    for each in summary.changes:
        if each.outcome == "superseded" and each.replaced:
            say(f"{each.replaced.label} is superseded. It stays in the lake until pruned.")
    warnings = [each for each in summary.problems if each.severity == "warning"]
    for problem in warnings[:_MAX_WARNINGS] + summary.rejected:
        say(f"{problem.severity}: {problem.origin}: {problem.message}")
    if len(warnings) > _MAX_WARNINGS:
        say(f"{len(warnings) - _MAX_WARNINGS} more warnings are in the diagnostics table.")


def _shortest(path: str) -> str:
    return path.removeprefix(os.getcwd() + "/")


COMMANDS = [run]
