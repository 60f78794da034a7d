"""sigmart verify, rebuild, remove, prune"""

from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, counted, print_rows, say, warn
from sigmart_warehouse.core.formats import printable


def verify(context: typer.Context, format: options.RowFormat = Format.table) -> None:
    """Check that the lake, its manifest and the warehouse agree.

    Changes nothing, and exits with status 1 if it finds an error.
    """
    from sigmart.workflows.maintenance import finding_rows
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.publish.verify import verify_home

    findings = verify_home(configured_home(context.obj.root), say)
    if format is Format.table:  # as lines, since a remedy must not be cut off
        for each in findings:
            print(printable(f"{each.severity}: {each.file}: {each.problem}. {each.remedy}"))
    else:
        print_rows(finding_rows(findings), format)
    if any(each.severity == "error" for each in findings):
        raise typer.Exit(1)
    say("The lake, its manifest and the warehouse agree.")


def rebuild(context: typer.Context) -> None:
    """Build the warehouse again from the lake.

    Your own tables stay. Files that the lake has lost are first restored from the old warehouse.
    """
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.lake.manifest import format_problems
    from sigmart_warehouse.publish.rebuild import rebuild_warehouse

    home = configured_home(context.obj.root)
    result = rebuild_warehouse(home, say)
    for each in result.restored:
        say(f"Restored {each.label} in the lake, from the warehouse's rows.")
    warn(format_problems(result.warnings))
    say(f"Rebuilt {home.database} with {counted(len(result.manifest.snapshots), 'snapshot')}.")


def remove(
    context: typer.Context,
    library: Annotated[
        list[str],
        typer.Argument(
            metavar="LIBRARY [VERSION]",
            help="A library and perhaps a version; or an origin or snapshot ids from status.",
        ),
    ],
    source: Annotated[
        str | None,
        typer.Option(
            "--source",
            metavar="SOURCE",
            help="Only snapshots from this source; usage for scanned code.",
        ),
    ] = None,
    all: Annotated[
        bool, typer.Option("--all", help="Remove every release of the library.")
    ] = False,
) -> None:
    """Take snapshots out of the warehouse. They stay out until you load them by name.

    Example: sigmart remove sklearn 1.5.2 --source catalog
    """
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.lake.manifest import format_problems
    from sigmart_warehouse.publish import maintenance

    selection = maintenance.Selection(library, source, all)
    removed, problems = maintenance.remove(configured_home(context.obj.root), selection, say)
    warn(format_problems(problems))
    for each in removed:
        say(f"Removed {each.label}.")
    say("The files stay in the lake until `sigmart prune`.")


def prune(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    format: options.RowFormat = Format.table,
) -> None:
    """Delete the files of removed and superseded snapshots."""
    from sigmart.workflows.maintenance import waste_rows
    from sigmart_pipelines.config.settings import configured_home
    from sigmart_warehouse.publish import maintenance

    waste = maintenance.prune(configured_home(context.obj.root), dry_run=dry_run, tell=say)
    if waste or format is not Format.table:
        print_rows(waste_rows(waste), format)
    megabytes = sum(each.size or 0 for each in waste) / 1e6
    done = f"{'Would delete' if dry_run else 'Deleted'} {counted(len(waste), 'folder')}"
    say(f"{done} ({megabytes:.2f} MB)." if waste else "Nothing to prune.")


COMMANDS = [verify, rebuild, remove, prune]
