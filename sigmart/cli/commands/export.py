"""sigmart export"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import say


def export(
    context: typer.Context,
    library: options.Library,
    version: Annotated[
        str | None,
        typer.Argument(
            metavar="[VERSION]", help="A loaded version or a snapshot id. Default: the newest."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to write. Default: standard output."
        ),
    ] = None,
    source: options.Source = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The table to write as csv or parquet. Default: api."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="<catalog|csv|parquet|dataset|dbt>",
            help="What to write. Default: by the file's extension, else a JSON signature catalog. "
            "A dataset is a folder of Hive-partitioned Parquet with every loaded snapshot of "
            "LIBRARY, which may be all. dbt describes all tables as dbt sources.",
        ),
    ] = None,
) -> None:
    """Write a snapshot as a catalog, or a table as CSV or Parquet.

    Example: sigmart export sklearn 1.5.2 -o sklearn.json
    """
    from sigmart.api.export import write_export

    target = output or sys.stdout.buffer
    exported = write_export(context.obj, library, version, target, source, table, format)
    say(f"Exported {exported}" + (f" to {output}" if output else ""))


COMMANDS = [export]
