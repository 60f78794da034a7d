"""sigmart verify, rebuild, remove, prune"""

from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli.terminal import Format, FormatOption, print_rows, say
from sigmart_warehouse.formats import printable

if TYPE_CHECKING:
    from sigmart_warehouse.manifest import Problem


def verify(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Check the lake's files, its manifest and the warehouse against each other.

    Changes nothing, and exits with status 1 if it finds an error.
    """
    from sigmart.api.housekeeping import configured, finding_rows
    from sigmart_warehouse import verifying

    findings = verifying.verify(configured(context.obj), say)
    if format is Format.table:  # as lines, since a remedy must not be cut off
        for each in findings:
            print(printable(f"{each.severity}: {each.file}: {each.problem}. {each.remedy}"))
    else:
        print_rows(finding_rows(findings), format)
    if any(each.severity == "error" for each in findings):
        raise typer.Exit(1)
    say("The lake, its manifest and the warehouse agree.")


def rebuild(context: typer.Context) -> None:
    """Build the warehouse again from the lake, keeping your own tables.

    Files that the lake has lost are first restored from the old warehouse.
    """
    from sigmart.api.housekeeping import configured
    from sigmart_warehouse import rebuilding

    result = rebuilding.rebuild(configured(context.obj), say)
    for each in result.restored:
        say(f"Restored {each.label} in the lake, from the warehouse's rows.")
    _warn(result.warnings)
    say(
        f"Rebuilt {context.obj.database} with {_count(len(result.manifest.snapshots), 'snapshot')}."
    )


def remove(
    context: typer.Context,
    what: Annotated[
        list[str],
        typer.Argument(
            metavar="LIBRARY [VERSION]", help="Or an origin, or snapshot ids, as status lists them."
        ),
    ],
    source: Annotated[str | None, typer.Option(help="Only the snapshots of this source.")] = None,
    every_release: Annotated[bool, typer.Option("--all", help="Every release.")] = False,
) -> None:
    """Take snapshots out of the warehouse. They stay out until you load them by name.

    Example: sigmart remove sklearn 1.5.2 --source catalog
    """
    from sigmart.api.housekeeping import configured
    from sigmart_warehouse import retiring

    selection = retiring.Selection(what, source, every_release)
    removed, warnings = retiring.remove(configured(context.obj), selection, say)
    _warn(warnings)
    for each in removed:
        say(f"Removed {each.label}.")
    say("The files stay in the lake until `sigmart prune`.")


def prune(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Delete the files of removed and superseded snapshots from the lake."""
    from sigmart.api.housekeeping import configured, waste_rows
    from sigmart_warehouse import retiring

    waste = retiring.prune(configured(context.obj), dry_run=dry_run, tell=say)
    if waste or format is not Format.table:
        print_rows(waste_rows(waste), format)
    megabytes = sum(each.size or 0 for each in waste) / 1e6
    done = f"{'Would delete' if dry_run else 'Deleted'} {_count(len(waste), 'folder')}"
    say(f"{done} ({megabytes:.2f} MB)." if waste else "Nothing to prune.")


def _warn(problems: "list[Problem]") -> None:
    for each in problems:
        say(f"warning: {each.origin}: {each.message}")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


COMMANDS = [verify, rebuild, remove, prune]
