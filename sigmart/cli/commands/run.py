"""sigmart run, sigmart init, sigmart serve"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import print_rows, progress_bar, say, warn
from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    from sigmart_pipelines.load.summary import RunSummary

_COLUMNS = ["outcome", "library", "version", "source", "callables", "params", "defaults", "origin"]


def run(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="A file, folder, archive or lock file; a requirement to fetch; or another home's "
            "lake, as a folder or an address. Default: the inputs in sigmart.toml.",
        ),
    ] = None,
    library: options.OnlyLibrary = None,
    version: Annotated[
        str | None,
        typer.Option("--version", metavar="VERSION", help="Version to record for the input."),
    ] = None,
    released: Annotated[
        list[str] | None,
        typer.Option(
            "--released",
            metavar="[VERSION=]DATE",
            help="Release date to record for the input, such as 2024-09-11. Repeatable.",
        ),
    ] = None,
    releases: Annotated[
        Literal["minor", "all"] | None,
        typer.Option(
            help="Which releases of a range to load: the newest patch of each minor release, or "
            "all. A bare name stands for the newest release, unless this is all."
        ),
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="List what would be fetched and read, and load nothing."),
    ] = False,
    sample: Annotated[bool, typer.Option("--sample", help="Load the bundled sample.")] = False,
    workers: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Number of parallel processes. Default: one for each core."
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Parse the inputs on the Dask cluster with this scheduler."
        ),
    ] = None,
) -> None:
    """Load releases, wheels, folders, dumps or a shared lake.

    Example: sigmart run scikit-learn==1.5.2 'pandas>=2.0' requirements.txt .mypy_cache
    """
    from sigmart.api.run import load, outcome_rows
    from sigmart_pipelines.config.input_specs import is_bare_word

    with progress_bar() as progress:
        summary = load(
            context.obj.root,
            inputs or (),
            library=library,
            version=version,
            released=released or (),
            releases=releases,
            dry_run=dry_run,
            sample=sample,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    for word in filter(is_bare_word, inputs or ()):
        say(f"{word}: there is no such file or folder, so it was taken for a package.")
    _summarize(summary, outcome_rows(summary))
    if dry_run:
        _print_plan(summary)
    elif summary.changes:
        say(f"Published {context.obj.database}")
    elif summary.is_published:
        say("Nothing changed in the lake; the warehouse was brought up to date with it.")
    elif summary.admissions:
        say(
            "Nothing changed."
            if summary.problems
            else "Nothing changed: the warehouse is up to date."
        )
    if summary.rejected:
        raise typer.Exit(1 if summary.admissions or summary.planned else 2)


def _summarize(summary: "RunSummary", outcomes: Rows) -> None:
    from sigmart_warehouse.lake.manifest import format_problems

    if summary.changes:
        rows = outcomes.records()
        for row in rows:
            row.update(version=row["version"] or "-", origin=_shortest(row["origin"]))
        values = [tuple(row[name] for name in _COLUMNS) for row in rows]
        print_rows(Rows(_COLUMNS, values), file=sys.stderr)
    for admission in summary.changes:
        if admission.outcome == "superseded" and admission.replaced:
            say(
                f"{admission.replaced.label} is superseded by the new content. It stays in the "
                "lake until pruned."
            )
    warn(format_problems(summary.warnings), "`sigmart sql diagnostics` lists them all")
    for rejection in format_problems(summary.rejected):
        say(f"error: {rejection}")


def _print_plan(summary: "RunSummary") -> None:
    values = [
        (
            read.action,
            _shortest(read.input),
            read.file or "",
            "unknown" if read.bytes is None else f"{read.bytes / 1e6:.2f}",
        )
        for read in summary.planned
    ]
    if values:
        print_rows(Rows(["action", "input", "file", "MB"], values))
    totals = []
    for action in ("fetch", "read", "copy"):
        sizes = [read.bytes for read in summary.planned if read.action == action]
        megabytes = f"{'over ' * (None in sizes)}{sum(filter(None, sizes)) / 1e6:.1f} MB"
        totals.append(f"{len(sizes)} ({megabytes})")
    copies = f"To copy from a lake: {totals[2]}. " * any(row[0] == "copy" for row in values)
    say(
        f"Nothing was loaded. To fetch and read: {totals[0]}. To read from this machine: "
        f"{totals[1]}. {copies}Snapshots that are up to date: {len(summary.admissions)}."
    )


def _shortest(path: str) -> str:
    return path.removeprefix(os.getcwd() + "/")


def init() -> None:
    """Write a commented sigmart.toml in this folder."""
    from sigmart_pipelines.config.settings import FILE_NAME, write_template

    write_template(Path(FILE_NAME))
    say(f"Wrote {FILE_NAME}. List your inputs in it, then: sigmart run, or sigmart serve")


def serve(context: typer.Context, port: options.Port = 3000) -> None:
    """Run Dagster to keep the inputs in sigmart.toml loaded.

    Starts Dagster's UI and daemon. A sensor watches files, and a schedule looks for new releases.
    """
    from sigmart_pipelines.config.settings import Settings, configured_home

    home = configured_home(context.obj.root)
    settings = Settings.find(home)
    if not settings.path:
        warn(["there is no sigmart.toml, so nothing is watched. `sigmart init` writes one."])
    from sigmart_pipelines.defs.serve import serve_dagster

    serve_dagster(home, settings, "sigmart.definitions", port, say)


COMMANDS = [run, init, serve]
