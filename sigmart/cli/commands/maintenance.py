"""sigmart verify, rebuild, remove, prune"""

from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, pluralize, print_rows, say, warn
from sigmart_warehouse.core.formats import Rows, printable


def verify(context: typer.Context, format: options.RowFormat = Format.table) -> None:
    """Check that the lake, its manifest and the warehouse agree.

    Changes nothing, and exits with status 1 if it finds an error.
    """
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.repair.verify import HomeProblem, verify_home

    problems = verify_home(configured_home(context.obj.root), say)
    if format is Format.table:  # as lines, since a remedy must not be cut off
        for severity, file, problem, remedy in problems:
            print(printable(f"{severity}: {file}: {problem}. {remedy}"))
    else:
        print_rows(Rows([*HomeProblem._fields], [*problems]), format)
    if any(problem.severity == "error" for problem in problems):
        raise typer.Exit(1)
    say("The lake, its manifest and the warehouse agree.")


def rebuild(context: typer.Context) -> None:
    """Build the warehouse again from the lake.

    Your own tables stay. Files that the lake has lost are first restored from the old warehouse.
    """
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.lake.manifest import format_problems
    from sigmart_warehouse.repair.rebuild import rebuild_warehouse

    home = configured_home(context.obj.root)
    result = rebuild_warehouse(home, say)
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
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.lake.manifest import format_problems
    from sigmart_warehouse.repair import maintenance

    selection = maintenance.Selection(library, source, all)
    removed, problems = maintenance.remove(configured_home(context.obj.root), selection, say)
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
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.repair import maintenance

    home = configured_home(context.obj.root)
    prunable = maintenance.prune(home, dry_run=dry_run, report_status=say)
    if prunable or format is not Format.table:
        print_rows(Rows([*maintenance.PrunableFolder._fields], [*prunable]), format)
    megabytes = sum(folder.bytes or 0 for folder in prunable) / 1e6
    done = f"{'Would delete' if dry_run else 'Deleted'} {pluralize(len(prunable), 'folder')}"
    say(f"{done} ({megabytes:.2f} MB)." if prunable else "Nothing to prune.")


COMMANDS = [verify, rebuild, remove, prune]
