"""sigmart sql, sigmart status"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, print_rows, say, warn
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows

if TYPE_CHECKING:
    from sigmart_warehouse.schema.sql_catalog import SqlFile

_SCOPE = ("library", "version", "source", "module", "snapshot")
_FILTER = ("subclass_of", "api_only")


def sql(
    context: typer.Context,
    query: Annotated[
        str | None,
        typer.Argument(
            metavar="[QUERY]",
            help="SQL, a .sql file, - for standard input, or the name of an analysis. "
            "Without it, the analyses are listed.",
        ),
    ] = None,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=VALUE]...",
            help="The arguments of an analysis, of which library= is repeatable, or the value "
            "for each $NAME in the SQL.",
        ),
    ] = None,
    allow_files: Annotated[
        bool, typer.Option("--allow-files", help="Let the query read and write files.")
    ] = False,
    format: options.RowFormat = Format.table,
) -> None:
    """Run a read-only query or an analysis.

    Example: sigmart sql param_defaults param=eps
    """
    from sigmart.api.sql import list_analyses, run_query
    from sigmart_warehouse.query.query import Query

    if query is None:
        print_rows(_describe(list_analyses(context.obj)), format)
        say(f"SCOPE is any of: {' '.join(f'{argument}=' for argument in _SCOPE)}")
        say(f"FILTER is any of: {' '.join(f'{argument}=' for argument in _FILTER)}")
        return
    given: dict[str, list[str]] = {}
    for name, equals, value in (argument.partition("=") for argument in arguments or ()):
        if not equals:
            raise SigmartError(name, "not NAME=VALUE", "If it is part of a query, quote the query.")
        given.setdefault(name, []).append(value)
    named = {name: values if values[1:] else values[0] for name, values in given.items()}
    text = sys.stdin.read().removeprefix("\ufeff") if query == "-" else query
    parts, scope = run_query(Query.rows, context.obj, text, (), named, allow_files)
    if columns := parts[0].columns:
        print_rows(Rows(columns, [row for part in parts for row in part.values]), format)
    warn(scope.warnings)
    for note in scope.notes:
        say(note)


def status(context: typer.Context, format: options.RowFormat = Format.table) -> None:
    """List the loaded snapshots."""
    sql(context, "status", format=format)


def _describe(analyses: "list[SqlFile]") -> Rows:
    values = []
    for file in analyses:
        required = file.required_arguments
        usage = " ".join(
            f"{argument}=" if argument in required else f"[{argument}=]"
            for argument in file.plain_arguments
        )
        for label, group in (("[SCOPE]", _SCOPE), ("[FILTER]", _FILTER)):
            usage = usage.replace(" ".join(f"[{argument}=]" for argument in group), label)
        answers = file.summary.partition(". ")[0].removesuffix(".")
        values.append((file.name, "[COLUMN=]" if file.arguments is None else usage, answers))
    return Rows(["analysis", "arguments", "answers"], values)


COMMANDS = [sql, status]
