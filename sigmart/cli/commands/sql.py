"""sigmart sql, sigmart status"""

import sys
from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, print_rows, say, warn
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home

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
    from sigmart.workflows.sql import analysis_query, explain, is_analysis, per_library, text_query
    from sigmart_warehouse.query.connection import one_connection

    if query is None:
        print_rows(_analyses(context.obj), format)
        say(f"SCOPE is any of: {' '.join(f'{argument}=' for argument in _SCOPE)}")
        say(f"FILTER is any of: {' '.join(f'{argument}=' for argument in _FILTER)}")
        return
    named: dict[str, list[str]] = {}
    for name, equals, value in (argument.partition("=") for argument in arguments or ()):
        if not equals:
            raise SigmartError(name, "not NAME=VALUE", "If it is part of a query, quote the query.")
        named.setdefault(name, []).append(value)
    text = sys.stdin.read().removeprefix("\ufeff") if query == "-" else query
    rows = Rows([], [])
    warnings: list[str] = []
    notes: list[str] = []
    for one_library in per_library(named):
        with one_connection():
            if is_analysis(text):
                part = analysis_query(context.obj, text, one_library).rows(context.obj)
            else:
                part = text_query(text, (), one_library, allow_files).rows(context.obj)
            place = part.columns.index("library") if "library" in part.columns else None
            answered = [None if place is None else row[place] for row in part.values]
            scope = explain(context.obj, text, one_library, answered)
        rows = Rows(part.columns, [*rows.values, *part.values])
        warnings += scope.warnings
        notes += scope.notes
    if rows.columns:
        print_rows(rows, format)
    warn(list(dict.fromkeys(warnings)))
    for note in notes:
        say(note)


def status(context: typer.Context, format: options.RowFormat = Format.table) -> None:
    """List the loaded snapshots."""
    from sigmart_warehouse.query.query import Query

    print_rows(Query.named("status").rows(context.obj), format)


def _analyses(home: Home) -> Rows:
    from sigmart_warehouse.query.user_sql import user_sql
    from sigmart_warehouse.schema.sql_catalog import in_folder

    values = []
    own = [file for file in user_sql(home).files.values() if file.folder == "analyses"]
    for file in [*in_folder("analyses"), *own]:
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
