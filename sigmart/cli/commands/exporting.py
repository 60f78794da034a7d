"""sigmart export"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sigmart.cli.terminal import say
from sigmart_warehouse.errors import SigmartError


def export(
    context: typer.Context,
    library: Annotated[str, typer.Argument(help="Import or distribution name.")],
    version: Annotated[
        str | None, typer.Argument(help="A release or a snapshot id. Default: the newest.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: standard output.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="catalog, csv or parquet. Default: by the file's ending, else catalog."),
    ] = None,
    table: Annotated[str | None, typer.Option(help="For csv and parquet. Default: api.")] = None,
    source: Annotated[str | None, typer.Option(help="source, griffe, mypy or catalog.")] = None,
) -> None:
    """Write a snapshot as a JSON signature catalog, or one of its tables as CSV or Parquet.

    Example: sigmart export sklearn 1.5.2 -o sklearn.json
    """
    from sigmart.api import exporting, outputs

    format = exporting.format_for(output, format, table)
    if format == "parquet" and not output and sys.stdout.isatty():
        raise SigmartError("export", "Parquet is not for a terminal", "Name a file with -o.")
    release = exporting.choose(context.obj, library, version, source)
    data = exporting.render(context.obj, release, format, table)
    if output:
        outputs.save(context.obj, output, data)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    say(f"Exported {release.label}" + (f" to {output}" if output else ""))


COMMANDS = [export]
