"""Arguments and options that several commands take, so that each reads the same everywhere."""

from pathlib import Path
from typing import Annotated

import typer

from sigmart.cli.output.terminal import Format

RELEASE_HELP = "A version, latest, git:REF, a snapshot id, or the path of a checkout or wheel."

Library = Annotated[str, typer.Argument(metavar="LIBRARY", help="Import or distribution name.")]
Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Python files, notebooks or folders.")
]
OnlyLibrary = Annotated[
    str | None, typer.Option("--library", metavar="LIBRARY", help="Include only this library.")
]
Source = Annotated[
    str | None,
    typer.Option(
        "--source",
        metavar="SOURCE",
        help="Use only this kind of input: source (Python code), griffe, mypy or catalog.",
    ),
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATTERN", help="Leave out modules that match, such as shop.beta*. Repeatable."
    ),
]
Accepted = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="TOML file that lists the findings you have accepted."),
]
UpdateAccepted = Annotated[
    bool,
    typer.Option(
        "--update-accepted",
        help="Add the findings that would be listed to the --accepted file, or create it.",
    ),
]
Reason = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="The reason that --update-accepted gives each new entry."),
]
FailOn = Annotated[
    list[str] | None,
    typer.Option(
        metavar="SEVERITY",
        help="Exit with status 1 if a finding has this severity (breaking, silent or info) or a "
        "higher one, or this rule name, or if something could not be checked. Repeatable.",
    ),
]
AllowIncomplete = Annotated[
    bool,
    typer.Option(
        "--allow-incomplete", help="Let --fail-on pass although something could not be checked."
    ),
]
RowFormat = Annotated[Format, typer.Option(help="How to print the rows.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]
Port = Annotated[
    int, typer.Option(metavar="N", min=1, max=65535, help="Port to listen on, at 127.0.0.1.")
]
