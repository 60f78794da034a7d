"""sigmart verify, rebuild, remove, prune"""

from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, say, warn
from sigmart_warehouse.core.formats import printable


def verify(context: typer.Context, format: options.RowFormat = Format.table) -> None:
    """Check that the lake, its manifest and the warehouse agree.

    Changes nothing, and exits with status 1 if it finds an error.
    """
    from sigmart.api.maintenance import check_home

    problems = check_home(context.obj.root, say)
    if format is Format.table:  # as lines, since a remedy must not be cut off
        for severity, file, problem, remedy in problems.values:
            print(printable(f"{severity}: {file}: {problem}. {remedy}"))
    else:
        print_rows(problems, format)
    if any(problem["severity"] == "error" for problem in problems.records()):
        raise typer.Exit(1)
    say("The lake, its manifest and the warehouse agree.")


def rebuild(context: typer.Context) -> None:
    """Build the warehouse again from the lake.

    Your own tables stay. Files that the lake has lost are first restored from the old warehouse.
    """
    from sigmart.api.maintenance import rebuild_home
    from sigmart_warehouse.lake.manifest import format_problems

    home = context.obj
    result = rebuild_home(home.root, say)
    for snapshot in result.restored:
        say(f"Restored {snapshot.label} in the lake, from the warehouse's rows.")
    warn(format_problems(result.warnings))
    say(f"Rebuilt {home.database} with {pluralize(len(result.manifest.snapshots), 'snapshot')}.")


def remove(
    context: typer.Context,
    library: Annotated[
        list[str],
        typer.Argument(
            metavar="LIBRARY [VERSION]",
            help="A library with an optional version. An origin or snapshot ids, as `sigmart "
            "status` lists them, work too.",
        ),
    ],
    source: Annotated[
        str | None,
        typer.Option(
            "--source",
            metavar="SOURCE",
            help="Remove only snapshots from this source. Scanned projects have the source usage.",
        ),
    ] = None,
    all: Annotated[
        bool, typer.Option("--all", help="Remove every release of the library.")
    ] = False,
) -> None:
    """Remove snapshots from the warehouse.

    The inputs in sigmart.toml do not bring them back; naming them in `sigmart run` does.

    Example: sigmart remove sklearn 1.5.2 --source catalog
    """
    from sigmart.api.maintenance import remove_snapshots
    from sigmart_warehouse.lake.manifest import format_problems

    removed, problems = remove_snapshots(context.obj.root, library, source, all, say)
    warn(format_problems(problems))
    for snapshot in removed:
        say(f"Removed {snapshot.label}.")
    say("The files stay in the lake until `sigmart prune`.")


def prune(
    context: typer.Context,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the folders without deleting them.")
    ] = False,
    format: options.RowFormat = Format.table,
) -> None:
    """Delete the files of removed and superseded snapshots."""
    from sigmart.api.maintenance import prune_lake

    rows = prune_lake(context.obj.root, dry_run, say)
    if (prunable := rows.records()) or format is not Format.table:
        print_rows(rows, format)
    megabytes = sum(folder["bytes"] or 0 for folder in prunable) / 1e6
    done = f"{'Would delete' if dry_run else 'Deleted'} {pluralize(len(prunable), 'folder')}"
    say(f"{done} ({megabytes:.2f} MB)." if prunable else "Nothing to prune.")


COMMANDS = [verify, rebuild, remove, prune]
