"""sigmart export"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import say
from sigmart_warehouse.core.errors import SigmartError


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
            metavar="<catalog|csv|parquet|dataset>",
            help="What to write. Default: by the file's extension, else a JSON signature catalog. "
            "A dataset is a folder of Hive-partitioned Parquet with every loaded snapshot of "
            "LIBRARY, which may be all.",
        ),
    ] = None,
) -> None:
    """Write a snapshot as a catalog, or a table as CSV or Parquet.

    Example: sigmart export sklearn 1.5.2 -o sklearn.json
    """
    from sigmart.workflows import output_files
    from sigmart.workflows.export import choose_format, choose_snapshot, export_dataset, render

    format = choose_format(output, format, table)
    if format == "dataset":
        if not output:
            raise SigmartError("export", "a dataset is a folder", "Name the folder with -o.")
        say(f"Exported to {export_dataset(context.obj, output, library, version, source, table)}")
        return
    if format == "parquet" and not output and sys.stdout.isatty():
        raise SigmartError(
            "export", "Parquet cannot be printed to a terminal", "Name a file with -o."
        )
    release = choose_snapshot(context.obj, library, version, source)
    data = render(context.obj, release, format, table)
    if output:
        output_files.save(context.obj, output, data)
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    say(f"Exported {release.label}" + (f" to {output}" if output else ""))


COMMANDS = [export]
