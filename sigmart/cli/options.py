"""Arguments and options that several commands take, so that each reads the same everywhere."""

from pathlib import Path
from typing import Annotated

import typer

from sigmart.cli.output.terminal import Format

RELEASE_HELP = "A version, latest, a snapshot id, or the path of a checkout or wheel."

Library = Annotated[str, typer.Argument(metavar="LIBRARY", help="Import or distribution name.")]
Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Python files, notebooks or folders.")
]
OnlyLibrary = Annotated[
    str | None, typer.Option("--library", metavar="LIBRARY", help="Only this library.")
]
Source = Annotated[
    str | None,
    typer.Option(
        "--source", metavar="SOURCE", help="Only snapshots from source, griffe, mypy or catalog."
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Leave out a module, as in shop.beta*. Repeatable."),
]
Accepted = Annotated[
    Path | None, typer.Option(metavar="FILE", help="TOML file of findings that are accepted.")
]
FailOn = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SEVERITY",
        help="Exit with 1 on breaking, silent or info findings and worse, or on a kind by its "
        "name. For diff and audit, unreadable_module is such a kind. Repeatable.",
    ),
]
RowFormat = Annotated[Format, typer.Option(help="How to print the rows.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]
Port = Annotated[int, typer.Option(metavar="N", min=1, max=65535, help="Port on 127.0.0.1.")]
