"""sigmart sql, sigmart status"""

from typing import Annotated

import typer

from sigmart.cli.terminal import Format, FormatOption, print_rows
from sigmart_warehouse.errors import SigmartError
from sigmart_warehouse.formats import Rows


def sql(
    context: typer.Context,
    query: Annotated[
        str | None, typer.Argument(help="SQL, a .sql file or an analysis. Default: list them.")
    ] = None,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="For an analysis.")
    ] = None,
    format: FormatOption = Format.table,
    allow_files: Annotated[
        bool, typer.Option("--allow-files", help="Let the query read and write files.")
    ] = False,
) -> None:
    """Run a read-only query or a shipped analysis.

    Example: sigmart sql param_defaults param=eps
    """
    from sigmart.api.querying import user_query

    if query is None:
        print_rows(_analyses(), format)
        return
    pairs = [each.partition("=") for each in arguments or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise SigmartError(name, "not NAME=VALUE", "If it is part of a query, quote the query.")
    named = {name: value for name, _, value in pairs}
    print_rows(user_query(query, named, allow_files).rows(context.obj), format)


def status(context: typer.Context, format: FormatOption = Format.table) -> None:
    """List the loaded snapshots."""
    from sigmart_warehouse.query import Query

    print_rows(Query.named("status").rows(context.obj), format)


def _analyses() -> Rows:
    from sigmart_warehouse.sql_files import in_folder

    values = []
    for file in in_folder("analyses"):
        required = file.required_arguments
        usage = " ".join(f"{e}=" if e in required else f"[{e}=]" for e in file.plain_arguments)
        values.append((file.name, usage, file.summary))
    return Rows(["analysis", "arguments", "answers"], values)


COMMANDS = [sql, status]
